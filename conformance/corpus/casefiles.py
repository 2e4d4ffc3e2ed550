"""Reads the case that a user names: a case file, or one of a file of vectors or hand-written cases."""

from dataclasses import replace
from pathlib import Path

from ..core.cases import Case
from ..core.errors import InputError, unknown_name, within
from ..core.files import read_json, shown
from ..core.schemas import format_schema
from ..core.values import ABSENT, Json, normalised, same
from ..project.project import Project
from ..project.suite import Suite
from .handwritten import read_definition_file, read_definitions
from .reports import read_report
from .store import Vector, read_vector_file

_CASE_HINT = 'A case is {"suite", "config", "seed", "commands"}.'


def read_case(project: Project, path: Path, case_id: str | None = None) -> Case:
    """A case file, or the case with this id in a file of vectors or of hand-written cases."""
    fields, source = read_json(path), shown(path)
    if _holds_several(fields):
        if "vectors" in fields:
            cases = {vector.id: vector.case for vector in read_vector_file(path)[1]}
        else:
            suite = project.suite(path.resolve().parent.parent.name)
            cases = {entry.id: entry.case for entry in read_definition_file(suite, path)}
        return _chosen({name.partition("/")[2]: case for name, case in cases.items()}, case_id, source)

    if not (isinstance(fields, dict) and isinstance(fields.get("suite"), str)):
        format_schema("case").require(fields, source, _CASE_HINT)
    with within(source):
        suite = project.suite(fields["suite"])
    if evidence := sorted(key for key in ("digest", "state") if fields.get(key) is not None):
        hint = f"Check it with `conformance verify {source}`, or take that field out."
        raise InputError(f"{source}: has a `{evidence[0]}`, so it is a recording and not a case", hint)
    return case_from(suite, fields, source)


def stored_vector(project: Project, path: Path, case_id: str | None) -> Vector | None:
    """The vector of the case that `read_case` gives, if that is a vector or a hand-written case with one."""
    if read_report(path) or not _holds_several(fields := read_json(path)):
        return None
    case = read_case(project, path, case_id)
    file = path if "vectors" in fields else project.suite(case.suite).vector_folder / path.name
    vectors = read_vector_file(file)[1] if file.exists() else []
    named = (one for one in vectors if case_id is None or _name(one.id) == _name(case_id))
    return next((one for one in named if same(one.case.to_json(), case.to_json())), None)


def _holds_several(fields: Json) -> bool:
    """Whether a file is one of vectors or of hand-written cases."""
    return (
        isinstance(fields, dict) and "commands" not in fields and bool(fields.keys() & {"vectors", "cases"})
    )


def _name(case_id: str) -> str:
    return case_id.rpartition("/")[2]


def case_from(suite: Suite, fields: dict[str, Json], source: str) -> Case:
    """The case that the contents of a case file describe."""
    fields = fields if suite.only_seed is ABSENT else {"seed": suite.only_seed} | fields
    format_schema("case").require(fields, source, _CASE_HINT)
    case = Case.from_json(fields)
    if case.resume and case.resume.step > len(case.commands):
        raise InputError(f"{source}: at /resume/step: the case has only {len(case.commands)} commands")
    if suite.settings.fractions:
        return case
    # A spreadsheet or a Lua game writes 3.0 for 3, and a strict port would refuse it.
    return replace(
        case, seed=normalised(case.seed), config=normalised(case.config), commands=normalised(case.commands)
    )


def _chosen(cases: dict[str, Case], case_id: str | None, source: str) -> Case:
    if case_id is None:
        if len(cases) == 1:
            return next(iter(cases.values()))
        raise InputError(
            f"{source}: holds {len(cases)} cases", f"Choose one with --case: {', '.join(cases)}."
        )
    name = _name(case_id)
    if name not in cases:
        raise unknown_name("case", name, cases)
    return cases[name]


def require_sendable(suite: Suite, case: Case, source: str) -> None:
    """Refuse input outside the schemas unless the suite lists it, since a port need not survive it."""
    suite.require_valid(case, source, [entry.case for entry in read_definitions(suite) if entry.error])
