"""The file `SUITE.memory`, in which the search of `vectors` keeps what it learnt for later runs."""

from pathlib import Path
from typing import Annotated

import msgspec

from ..core.errors import InputError
from ..core.files import read_text, shown
from ..core.values import Json
from ..project.suite import DEFAULT_CASES, Suite
from .store import REGENERATE, generated_file

FORMAT = 1

_Index = Annotated[int, msgspec.Meta(ge=0)]
_Count = Annotated[int, msgspec.Meta(ge=1)]


class Counts(msgspec.Struct, frozen=True):
    """How much to play. It is stored so that a verdict is the same on a slower machine."""

    search: _Count
    """The commands that `vectors` searches for."""
    cases: _Count
    """The games that `certify` plays."""


class StoredRoute(msgspec.Struct, frozen=True, array_like=True):
    """A game of the search. Its config, commands and parent are indices into the lists of `Memory`."""

    parent: _Index | None
    start: _Index
    config: _Index
    seed: Json
    commands: list[_Index]


class StoredCell(msgspec.Struct, frozen=True, array_like=True):
    """A situation that the search reached, how often, and where in which games."""

    name: str
    visits: _Index
    positions: list[tuple[_Index, _Index, float]]
    """Each is the index of a route, a step of it, and its fitness."""


class Memory(msgspec.Struct, frozen=True):
    """The contents of the file. It holds no expected value, so a stale one only steers less well."""

    format: int
    schemas: str
    """The hash of the schemas that its configs and commands keep to."""
    counts: Counts
    profile: Json
    configs: list[Json]
    commands: list[Json]
    routes: list[StoredRoute]
    """Parents come first."""
    cells: dict[str, list[StoredCell]]
    """By feedback."""
    lessons: list[tuple[Json, Json]]
    """States, each with a command that worked there, for a suite that does not list its moves."""


def memory_file(suite: Suite) -> Path:
    """The path of a suite's memory."""
    return suite.vector_folder.with_name(f"{suite.name}.memory")


def rendered(memory: Memory) -> str:
    """The text of the file: JSON, with a line for each field."""
    fields = msgspec.structs.asdict(memory).items()
    lines = (f'"{name}": {msgspec.json.encode(value).decode()}' for name, value in fields)
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_memory(suite: Suite) -> Memory | None:
    """A suite's memory, or `None` if it has no such file or no generated vectors."""
    if not ((path := memory_file(suite)).exists() and generated_file(suite).exists()):
        return None
    hint = "Restore the file from version control, or delete it and run `conformance vectors --redraw`."
    try:
        memory = msgspec.json.decode(read_text(path), type=Memory)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{shown(path)}: is damaged: {error}", hint) from None
    if memory.format != FORMAT:
        raise InputError(
            f"{shown(path)}: has format {memory.format}, newer than this harness", "Upgrade conformance."
        )
    if not _is_whole(memory):
        raise InputError(f"{shown(path)}: is damaged: it refers to something that it does not hold", hint)
    return memory


def current_memory(suite: Suite) -> Memory | None:
    """The suite's memory, which must have been made from its present schemas."""
    memory = read_memory(suite)
    if memory and memory.schemas != suite.hash:
        message = f"{shown(memory_file(suite))}: was made from other schemas than {shown(suite.folder)} has"
        raise InputError(message, REGENERATE)
    return memory


def cases_to_certify(suite: Suite, memory: Memory | None) -> int:
    """How many games `certify` plays: as the suite says, or else as `vectors` chose."""
    return suite.settings.cases or (memory.counts.cases if memory else DEFAULT_CASES)


def _is_whole(memory: Memory) -> bool:
    ends = [route.start + len(route.commands) for route in memory.routes]
    routes_fit = all(
        route.config < len(memory.configs)
        and max(route.commands, default=-1) < len(memory.commands)
        and (
            route.start == 0
            if route.parent is None
            else route.parent < index and route.start <= ends[route.parent]
        )
        for index, route in enumerate(memory.routes)
    )
    positions = (one for cells in memory.cells.values() for cell in cells for one in cell.positions)
    return routes_fit and all(route < len(ends) and length <= ends[route] for route, length, _ in positions)
