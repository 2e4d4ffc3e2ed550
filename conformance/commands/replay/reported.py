"""Finds the cases to replay in a stored report, in any checkout of its project."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.account import Omission
from ...core.cases import Case
from ...core.errors import InputError
from ...core.failure import Baseline, Failure
from ...core.report import Report
from ...corpus.casefiles import case_from
from ...project.project import Project
from ...session.session import Selection

_AT_A_REVISION = re.compile(r"(.+)@([0-9a-f]{4,40})")
_STORED = (Baseline.VECTOR, Baseline.HAND_WRITTEN, Baseline.RECORDING)


@dataclass(frozen=True)
class Reported:
    """The cases to replay, each with its implementations, and an omission for failures without a case."""

    cases: Sequence[tuple[Selection, Case]]
    omissions: tuple[Omission, ...] = ()


def reported_cases(
    project: Project, selection: Selection, report: Report, source: str, number: str | None = None
) -> Reported:
    """The case of every failure that has one or, with `number`, of that failure, counted from 1."""
    numbered = {str(index): failure for index, failure in enumerate(report.failures, 1)}
    if not numbered:
        raise InputError(f"{source}: is a report without a failure, so it holds no case")
    if number is not None and number not in numbered:
        raise InputError(
            f"{source}: has no failure {number}", f"Give --case a number from 1 to {len(numbered)}."
        )
    chosen = {
        index: failure
        for index, failure in numbered.items()
        if number in (None, index) and failure.suite in (selection.suites or [failure.suite])
    }
    cases, others = [], []
    for index, failure in chosen.items():
        if failure.case and not _is_beyond_a_replay(report, failure):
            place = f"{source}, failure {index}"
            case = case_from(project.suite(failure.case.suite), failure.case.to_json(), place)
            cases.append((_as_reported(project, selection, report, failure, place), case))
        else:
            others.append(failure)
    hint = next((f"The first is shown by: {one.reproduce}" for one in others if one.reproduce), "")
    if not cases:
        raise InputError(f"{source}: holds no such failure as one case can show", hint)
    problem = f"No one case shows {len(others):,} of its failures, so they were not replayed."
    remedy = f"{hint} To replay one of the others alone, give --case.".strip()
    return Reported(cases, (Omission("failures", source, problem, remedy),) if others else ())


def _is_beyond_a_replay(report: Report, failure: Failure) -> bool:
    """Whether a replay could pass wrongly, as it does if the reference also left the stored states."""
    reference = report.references.get(failure.suite, failure.implementation)
    strayed = {(one.implementation, one.suite) for one in report.failures if one.against in _STORED}
    shared = failure.against in _STORED and (reference, failure.suite) in strayed
    return shared or (failure.origin, failure.kind) == ("sensitivity", "invariant")


def _as_reported(
    project: Project, selection: Selection, report: Report, failure: Failure, place: str
) -> Selection:
    """The selection, completed from the report. Only names are taken from it, never a command to run."""
    usual = project.suite(failure.suite).reference
    reference = report.references.get(failure.suite, usual)
    selection = replace(selection, suites=[failure.suite])
    if reference != usual and not (selection.reference or selection.against):
        old = None if reference in project.implementations else _AT_A_REVISION.fullmatch(reference)
        selection = replace(
            selection, reference=old[1] if old else reference, against=old[2] if old else None
        )
    if selection.implementations or selection.adapter is not None:
        return selection
    # Where the reference was the one to go wrong, it takes the port to show it.
    by_a_port = failure.implementation == reference and failure.against in project.implementations
    name = failure.expected_side if by_a_port else failure.implementation
    if name not in project.implementations:
        hint = "Say what to replay it on, with --impl or --adapter."
        raise InputError(f"{place}: is of {name!r}, which is not an implementation of this project", hint)
    return replace(selection, implementations=[name])
