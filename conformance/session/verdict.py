"""From what was seen in one suite to its part of the report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..core.errors import InputError
from ..core.report import Failure, Report, Result, Status
from ..project.suite import Suite
from .comparator import MAX_FAULTS
from .saving import saved
from .session import Session
from .tally import Tally


def suite_report(
    session: Session,
    suite: Suite,
    tally: Tally,
    failures: Sequence[Failure],
    *,
    interrupted: bool = False,
    partial: Mapping[str, str] | None = None,
) -> Report:
    """`partial` says why an implementation passed on less than the whole suite."""
    results, absent = session.absences(suite)
    partial = partial or {}
    failed = {failure.implementation for failure in failures}
    given_up = [name for name, faults in tally.faults.items() if faults >= MAX_FAULTS]
    for name in dict.fromkeys([*session.subjects_of(suite), *sorted(failed)]):
        status: Status = "partial" if name in partial else "passed"
        if name in failed:
            status = "failed"
        elif interrupted or not tally.ran[name] or suite.reference in given_up:
            status = "incomplete"
        note = f"given up on after {MAX_FAULTS} breakdowns" if name in given_up else partial.get(name, "")
        results = [result for result in results if result.implementation != name]
        results.append(Result(name, suite.name, status, tally.ran[name], note))
    return Report(
        "",
        complete=not interrupted and not given_up,
        interrupted=interrupted,
        cases=tally.cases,
        refused=tally.refused,
        commands=tally.commands,
        results=tuple(results),
        failures=(*absent, *failures),
    )


def final_report(session: Session, command: str, parts: Sequence[Report]) -> Report:
    """The whole report, with its failures saved. A run that proved nothing must not look like a pass."""
    report = session.report(command, parts)
    if report.complete and not report.failures:
        if report.cases == report.refused:
            hint = "Check that an adapter offers these suites, and that their rules accept some case."
            raise InputError("no case reached a state, so nothing was checked", hint)
        for part in parts:
            if part.cases and part.cases == part.refused:
                hint = "Make its schemas say what the rules accept, or add generators.py."
                raise InputError(f"the reference refused every case of {part.results[0].suite}", hint)
    return saved(
        session,
        replace(report, complete=report.complete and all(r.status != "incomplete" for r in report.results)),
    )
