"""Reads and writes vector files, which hold the state at step 0 and then each step's changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from ..core.cases import Case, Outcome
from ..core.draws import Draws
from ..core.errors import InputError
from ..core.files import read_back, read_json, shown
from ..core.schemas import format_schema
from ..core.values import Json, compact, keys_of, replaced, sorted_line
from ..project.suite import Suite

FORMAT = 1  # Raised only for a change that an older harness would misread.
GENERATED = "generated"
REGENERATE = "Run `conformance vectors`, and review what changes."


@dataclass(frozen=True)
class Vector:
    """A case, stored with the reference's answer: an error, or the first state and each step's changes."""

    id: str
    catches: str
    case: Case
    deep: bool = False
    error: str | None = None
    detail: Json = None
    state: Json = None
    changes: Sequence[Mapping[str, Json]] = ()
    digests: Mapping[int, str] = field(default_factory=dict)
    moves: Mapping[int, list[Json]] = field(default_factory=dict)
    """By step, the legal commands. There are none unless the reference lists them all."""
    draws: Draws = ()
    """What the reference drew, even in a case that it then refused."""

    @cached_property
    def states(self) -> list[Json]:
        """Every step's state. They share their unchanged parts, so this is little larger than the file."""
        states = [] if self.error else [self.state]
        for changes in self.changes:
            state = states[-1]
            for path, value in changes.items():
                state = replaced(state, keys_of(path), value)
            states.append(state)
        return states

    def outcome(self, first: int, last: int) -> Outcome:
        """The expected outcome of the case when it is cut off at step `last` and traced from `first`."""
        if self.error:
            return Outcome(error=self.error, detail=self.detail)
        return Outcome(self.states[first : last + 1], self.digests.get(last), moves=self.moves.get(last))


def render(suite: Suite, vectors: Iterable[Vector]) -> str:
    """The text of a vector file, with one step on each line."""
    fields = {"format": FORMAT, "suite": suite.name, "schemas": suite.hash}
    head = "{\n" + "".join(f'"{name}": {sorted_line(value)},\n' for name, value in fields.items())
    blocks = ("{\n" + ",\n".join(_fields(vector)) + "\n}" for vector in vectors)
    return head + '"vectors": [\n' + ",\n".join(blocks) + "\n]\n}\n"


def _fields(vector: Vector) -> Iterator[str]:
    case = vector.case
    # Inputs keep their key order and spelling, since a case may be there to test just that.
    inputs = {"id": vector.id, "catches": vector.catches, "config": case.config, "seed": case.seed}
    inputs |= {"deep": True} if vector.deep else {}
    for name, value in (inputs | {"commands": case.commands}).items():
        yield f'  "{name}": {compact(value)}'
    if vector.draws:
        rows = (f'"{step}": {sorted_line(some)}' for step, some in enumerate(vector.draws) if some)
        yield '  "draws": {' + _rows(rows) + "}"
    if vector.error:
        yield f'  "error": {sorted_line(vector.error)}'
        if vector.detail is not None:
            yield f'  "detail": {sorted_line(vector.detail)}'
        return
    yield f'  "state": {sorted_line(vector.state)}'
    yield '  "changes": [' + _rows(map(sorted_line, vector.changes)) + "]"
    if vector.digests:
        rows = (f'"{step}": {sorted_line(digest)}' for step, digest in sorted(vector.digests.items()))
        yield '  "digests": {' + _rows(rows) + "}"
    if vector.moves:
        yield '  "moves": [' + _rows(move_rows(vector.moves)) + "]"


def move_rows(moves: Mapping[int, list[Json]]) -> list[str]:
    """A line for each list of legal moves, with all the steps that have that list."""
    steps: dict[str, list[int]] = {}
    for step, legal in sorted(moves.items()):
        steps.setdefault(",".join(sorted(set(map(sorted_line, legal)))), []).append(step)
    return [f'{{"steps":{sorted_line(some)},"legal":[{legal}]}}' for legal, some in steps.items()]


def _rows(rows: Iterable[str]) -> str:
    text = ",\n".join(f"    {row}" for row in rows)
    return f"\n{text}\n  " if text else ""


def read_vector_file(path: Path) -> tuple[str, list[Vector]]:
    """The hash of the schemas that a file was made from, and its vectors."""
    return _vectors_in(read_json(path), path)


def require_readable(path: Path, text: str) -> None:
    """Refuse a file before it is written, if it would stop every later run."""
    try:
        _vectors_in(read_back(path, text), path)
    except InputError as error:
        hint = "Nothing was written. Shorten the cases, spread them over more files, or ignore bulky fields."
        raise InputError(f"the new vectors could not be read back: {error.message}", hint) from None


def _vectors_in(fields: Json, path: Path) -> tuple[str, list[Vector]]:
    source = shown(path)
    hint = "Restore the file from version control, or delete it and run `conformance vectors`."
    if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise InputError(
            f"{source}: has format {fields['format']}, newer than this harness", "Upgrade conformance."
        )
    format_schema("vectors").require(fields, source, hint)
    vectors = [_vector(fields["suite"], entry) for entry in fields["vectors"]]
    for index, vector in enumerate(vectors):
        steps = len(vector.case.commands)
        try:
            whole = vector.error or (
                len(vector.states) == steps + 1 and max([0, *vector.digests, *vector.moves]) <= steps
            )
        except (LookupError, ValueError, TypeError, AttributeError):
            whole = False
        if not whole or any(int(step) > steps for step in fields["vectors"][index].get("draws", ())):
            raise InputError(
                f"{source}: at /vectors/{index}: the steps of {vector.id} do not fit its commands", hint
            )
    return fields["schemas"], vectors


def _vector(suite: str, entry: Json) -> Vector:
    return Vector(
        entry["id"],
        entry["catches"],
        Case(suite, entry["config"], entry["seed"], entry["commands"]),
        entry.get("deep", False),
        entry.get("error"),
        entry.get("detail"),
        entry.get("state"),
        entry.get("changes", ()),
        {int(step): digest for step, digest in entry.get("digests", {}).items()},
        {int(step): row["legal"] for row in entry.get("moves", ()) for step in row["steps"]},
        _draws(entry),
    )


def _draws(entry: Json) -> Draws:
    by_step = entry.get("draws")
    return [by_step.get(str(step), []) for step in range(len(entry["commands"]) + 1)] if by_step else ()


def generated_file(suite: Suite) -> Path:
    """The path of the vectors that the search chose."""
    return suite.vector_folder / f"{GENERATED}.json"


def lacks_generated(suite: Suite) -> bool:
    """Whether a suite should have generated vectors and has none."""
    return suite.settings.generated > 0 and not generated_file(suite).exists()


def vector_files(suite: Suite) -> list[Path]:
    """The paths of a suite's vector files."""
    return sorted(path for path in suite.vector_folder.glob("*.json") if not path.name.startswith("."))


def read_vectors(suite: Suite) -> list[Vector]:
    """All of a suite's vectors, which must have been made from its present schemas."""
    vectors = []
    for path in vector_files(suite):
        schemas, found = read_vector_file(path)
        if schemas != suite.hash or any(vector.case.suite != suite.name for vector in found):
            raise InputError(
                f"{shown(path)}: was made from other schemas than {shown(suite.folder)} has", REGENERATE
            )
        vectors += found
    return vectors
