"""Writes a first version of a new suite's schemas, from example cases and recorded matches."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown, write_together
from ...core.schemas import format_schema
from ...core.values import Json, number_problem
from ...corpus.recordings import Recording
from ...project.implementation import Implementation, unregistered_adapter
from ...project.project import PROJECT_FILE, find_project, project_root
from ...project.suite import SCHEMA_FILES
from ...transport.launcher import Timeouts
from .examples import open_examples, telling_commands
from .schemas import draft_schemas
from .states import played_states, recorded_states


@dataclass(frozen=True)
class Draft:
    """The files that were written, what they were drafted from, and what the user should do next."""

    files: list[Path]
    cases: int
    states: int
    advice: list[str]


def draft(
    paths: Sequence[Path], *, project: Path | None, suite: str | None, adapter: str | None, timeouts: Timeouts
) -> Draft:
    """Write a suite's three schemas from the examples at `paths`, or nothing if one exists."""
    root = _root(project)
    recordings = open_examples(paths, root / "spec", suite)
    folder = recordings[0].suite.folder
    for name in SCHEMA_FILES:
        if (folder / name).exists():
            raise InputError(f"{shown(folder / name)} exists", "To draft again, move the three schemas away.")
    commands = telling_commands(recordings)
    if not commands:
        raise InputError("no case has a command", "Give examples of every kind of command.")
    source = _reference(root) if adapter is None else unregistered_adapter(adapter)
    states = played_states(recordings, source, timeouts) if source else recorded_states(recordings)
    if not states:
        hint = f'Give --adapter "COMMAND", name a reference in {PROJECT_FILE}, or record states too.'
        raise InputError("there is no reference to take states from", hint)
    schemas = draft_schemas([recording.start.config for recording in recordings], commands, states)
    texts = {
        folder / name: json.dumps(schema, ensure_ascii=False, indent=2) + "\n"
        for name, schema in schemas.items()
    }
    write_together(texts)
    return Draft(list(texts), len(recordings), len(states), list(_advice(recordings, states)))


def _root(named: Path | None) -> Path:
    """The project's folder or, before there is a project, the current one."""
    if named:
        return named.parent if named.name == PROJECT_FILE else named
    with suppress(InputError):
        return project_root(None)
    return Path.cwd()


def _reference(root: Path) -> Implementation | None:
    if not (root / PROJECT_FILE).is_file():
        return None
    project = find_project(root)
    return project.implementation(project.reference) if project.reference else None


def _advice(recordings: Sequence[Recording], states: Sequence[Json]) -> Iterator[str]:
    suite = recordings[0].suite
    problems = (number_problem(state, fractions=suite.settings.fractions) for state in states)
    if problem := next(filter(None, problems), None):
        yield f"In a state, at {problem[0] or 'the top'}: {problem[1]}"
    if not all(format_schema("seed").admits(recording.start.seed) for recording in recordings):
        yield "Not every seed is an integer in 1..2147483646, so the suite needs a seed.schema.json too."
    yield "The fuzzer sends only what the schemas admit, so widen each enum and bound to fit the rules."
    yield f"Then run: conformance vectors --suite {suite.name}"
