"""Reads a suite's hand-written cases, and checks its vectors against the values that they expect."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..comparison.outcomes import agree, divergence, frames
from ..core.cases import Case, Outcome
from ..core.differences import differences_at
from ..core.errors import InputError, unknown_name, within
from ..core.failure import Baseline, Failure
from ..core.files import read_back, read_json, shown
from ..core.schemas import format_schema
from ..core.values import ABSENT, Difference, Json, fingerprint, lookup, same
from ..project.strays import case_files
from ..project.suite import Suite
from .store import GENERATED, REGENERATE, Vector, lacks_generated, read_vectors

REGRESSIONS = "regressions"


@dataclass(frozen=True)
class Expectation:
    """Values that a hand-written case must have at a step. `state` is keyed by JSON Pointer."""

    step: int
    state: Mapping[str, Json]
    digest: str | None


@dataclass(frozen=True)
class CaseDefinition:
    """The input of one vector, and whatever is expected of it."""

    id: str
    catches: str
    case: Case
    deep: bool = False
    expectations: Sequence[Expectation] = ()
    error: str | None = None
    detail: Json = None
    differs_from: str | None = None

    @property
    def group(self) -> str:
        """The name of the file that holds the case."""
        return self.id.partition("/")[0]


def read_definitions(suite: Suite, unwritten: Mapping[Path, str] | None = None) -> list[CaseDefinition]:
    """All of a suite's hand-written cases. `unwritten` has the new texts of files about to change."""
    unwritten = unwritten or {}
    paths = sorted({*case_files(suite.folder), *unwritten})
    return [source for path in paths for source in read_definition_file(suite, path, unwritten.get(path))]


def read_definition_file(suite: Suite, path: Path, text: str | None = None) -> list[CaseDefinition]:
    """The cases in one file, or in `text` if that is about to be written there."""
    if path.stem.lower() == GENERATED:
        raise InputError(f"{shown(path)}: that name is kept for the drawn vectors", "Rename the file.")
    fields = read_json(path) if text is None else read_back(path, text)
    format_schema("cases").require(fields, shown(path), "docs/suites.md describes this file.")
    ids = [entry["id"] for entry in fields["cases"]]
    defaults = {"seed": suite.only_seed, "config": ABSENT} | fields
    sources = []
    for entry in fields["cases"]:
        with within(f"{shown(path)}: case {entry['id']!r}"):
            if ids.count(entry["id"]) > 1:
                raise InputError("another case has the same id")
            if entry.get("differsFrom", ids[0]) not in ids:
                raise unknown_name("case", entry["differsFrom"], ids)
            sources.append(_source(suite, path.stem, defaults | entry))
    return sources


def _source(suite: Suite, group: str, entry: Json) -> CaseDefinition:
    for name in ("config", "seed"):
        if entry[name] is ABSENT:
            raise InputError(f"it has no {name}", "Give one in the case, or at the top of the file.")
    steps = len(entry["commands"])
    expectations = [
        Expectation(int(expected.get("step", steps)), expected.get("state", {}), expected.get("digest"))
        for expected in entry.get("expect", ())
    ]
    if any(expected.step > steps for expected in expectations):
        raise InputError(f"it expects a step after its last, {steps}")
    if expectations and "error" in entry:
        raise InputError("it expects both states and an error", "A refused case has no states.")
    return CaseDefinition(
        f"{group}/{entry['id']}",
        entry["catches"],
        Case(suite.name, entry["config"], entry["seed"], entry["commands"]),
        entry.get("deep", False),
        expectations,
        entry.get("error"),
        entry.get("detail"),
        f"{group}/{entry['differsFrom']}" if "differsFrom" in entry else None,
    )


def contradictions(
    suite: Suite, sources: Sequence[CaseDefinition], vectors: Sequence[Vector]
) -> Iterator[Failure]:
    """Where recorded vectors go against what their hand-written cases expect."""
    recorded = {vector.id: vector for vector in vectors}
    for source in sources:
        if source.group != GENERATED and source.id in recorded:
            for failure in _contradictions(suite, source, recorded):
                yield replace(failure, origin=source.id, against=Baseline.HAND_WRITTEN)


def _contradictions(
    suite: Suite, source: CaseDefinition, recorded: Mapping[str, Vector]
) -> Iterator[Failure]:
    vector, case = recorded[source.id], source.case
    if source.error or vector.error:
        expected = Outcome(error=source.error, detail=source.detail)
        actual = Outcome(error=vector.error, detail=vector.detail)
        if not agree(suite, expected, actual):
            yield divergence(suite, suite.reference, case, expected, actual)
        return

    failure = Failure(suite.reference, suite.name, "divergence", "", case=case, rules=suite.settings.rules)
    for expected_at in source.expectations:
        step, state = expected_at.step, vector.states[expected_at.step]
        failure = replace(
            failure,
            message=f"contradicts a hand-written value at step {step}",
            step=step,
            frames=frames(case, (), vector.states[: step + 1]),
        )
        wrong = tuple(
            place
            for path, value in expected_at.state.items()
            for place in differences_at(path, value, lookup(state, path), suite.settings.rules)
        )
        if wrong:
            yield replace(failure, aspect="state", differences=wrong)
            return
        if expected_at.digest not in (None, digest := vector.digests.get(step, ABSENT)):
            yield replace(failure, aspect="digest", differences=(Difference("", expected_at.digest, digest),))
            return
    other = recorded.get(source.differs_from or "")
    if other and suite.settings.rules.equal(ending(vector), ending(other)):
        yield Failure(
            suite.reference, suite.name, "invariant", f"ends as {other.id} does, and must not", case=case
        )


def ending(vector: Vector) -> Json:
    """The last digest or, where there is none, the last state or the error."""
    return vector.error or vector.digests.get(len(vector.changes), vector.states[-1])


def current_vectors(suite: Suite) -> list[Vector]:
    """A suite's vectors, which must exist and be up to date with its hand-written cases."""
    vectors, sources = read_vectors(suite), read_definitions(suite)
    if not vectors:
        raise InputError(f"{shown(suite.vector_folder)}: the suite {suite.name} has no vectors", REGENERATE)
    if lacks_generated(suite):
        raise InputError(f"{shown(suite.vector_folder)}: has no {GENERATED}.json", REGENERATE)
    recorded = {vector.id: vector for vector in vectors}
    for source in sources:
        if source.id not in recorded or not same(source.case.to_json(), recorded[source.id].case.to_json()):
            raise InputError(
                f"{shown(suite.vector_folder)}: has no vector for the case {source.id}", REGENERATE
            )
    for failure in contradictions(suite, sources, vectors):
        raise InputError(
            f"{shown(suite.vector_folder)}: the vector {failure.origin} {failure.message}", REGENERATE
        )
    return vectors


def with_regressions(suite: Suite, additions: Sequence[tuple[Case, str, str | None]]) -> dict[Path, str]:
    """The new text of the suite's regressions, given cases with what each catches and its error, if any."""
    path = suite.folder / "cases" / f"{REGRESSIONS}.json"
    fields: dict[str, Json] = {"cases": []}
    if path.exists():
        read_definition_file(suite, path)
        fields = read_json(path)
    before = len(fields["cases"])
    for case, catches, error in additions:
        inputs = {"config": case.config, "seed": case.seed, "commands": case.commands}
        name = fingerprint(inputs)[:8]
        if all(entry["id"] != name for entry in fields["cases"]):
            fields["cases"].append(
                {"id": name, "catches": catches, **inputs} | ({"error": error} if error else {})
            )
    if len(fields["cases"]) == before:
        return {}
    return {path: json.dumps(fields, ensure_ascii=False, indent=2) + "\n"}
