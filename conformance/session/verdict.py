"""Turns a run's counts and failures into its report, and refuses a pass that proved nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..core.account import Account
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.reach import Reach
from ..core.report import Report, Result, Status
from ..execution.comparator import MAX_FAULTS
from ..execution.tally import Tally
from ..project.suite import Suite
from .omissions import beyond_the_rules
from .reaching import judged_by_reach, require_play
from .saving import saved
from .session import Session
from .vacuity import refuse_vacuous_pass


def suite_report(
    session: Session,
    suite: Suite,
    tally: Tally,
    failures: Sequence[Failure],
    *,
    interrupted: bool = False,
    partial: Mapping[str, str] | None = None,
) -> Report:
    """One suite's part of the report. `partial` says why an implementation passed on less than all."""
    results, absent = session.absences(suite)
    partial = partial or {}
    failed = {failure.implementation for failure in failures}
    given_up = [name for name, faults in tally.faults.items() if faults >= MAX_FAULTS]
    for name in dict.fromkeys([*session.subjects_of(suite), *sorted(failed)]):
        status: Status = "partial" if name in partial or session.selection.is_narrowed else "passed"
        if name in failed:
            status = "failed"
        elif interrupted or not (tally.ran[name] or name in partial) or suite.reference in given_up:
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
        reach={} if tally.reach == Reach() else {suite.name: tally.reach},
        forgiven=tuple(
            replace(one, reason=suite.known_paths(one.implementation)[one.path])
            if one.rule == "known-difference"
            else one
            for one in tally.forgiven.entries
        ),
        account=Account(session.project.excuses),
        warnings=tuple(_refusal_warnings(suite, tally)),
    ).leaving_out(*beyond_the_rules(suite, session.project.reference, tally.forgiven.entries))


def _refusal_warnings(suite: Suite, tally: Tally) -> Iterator[str]:
    if tally.reasons.total() * 2 > tally.cases:
        reasons = "; ".join(reason for reason, _ in tally.reasons.most_common(3))
        yield (
            f"{suite.name}: the reference refused most generated configs and seeds, with {reasons}. Make the "
            "schemas say what the rules accept, give them `examples`, or add generators.py."
        )


def final_report(
    session: Session,
    command: str,
    parts: Sequence[Report],
    *,
    without_ports: str | None = "",
    whole: bool = True,
    needs_a_state: bool = True,
) -> Report:
    """The whole report, with its failures saved. A run that proved nothing must not look like a pass.

    `without_ports` says what the command checks of a reference that has nobody to be compared with. It is
    `None` for a command that needs no second implementation. A shard is not `whole`, so its reach is judged
    only once it is merged. That of a narrowed run is never judged.
    Without `needs_a_state`, `merge` also judges whether anything was played.
    """
    report = session.report(command, parts)
    if not report.interrupted and not report.failures:
        if needs_a_state:
            _require_a_state(report, parts)
            require_play(report, (suite.name for suite in session.suites if not suite.settings.setup_only))
        for suite in session.suites:
            refuse_vacuous_pass(session, suite)
    report = judged_by_reach(report) if whole and not session.selection.is_narrowed else report
    if without_ports is not None:
        report = _with_lone_references(session, report, without_ports)
    complete = report.complete and all(result.status != "incomplete" for result in report.results)
    return saved(session, replace(report, complete=complete))


def _require_a_state(report: Report, parts: Sequence[Report]) -> None:
    for part in parts:
        if part.cases and part.cases == part.refused:
            hint = (
                " ".join(part.warnings) or "Make its schemas say what the rules accept, or add generators.py."
            )
            raise InputError(f"the reference refused every case of {part.results[0].suite}", hint)
    if report.complete and report.cases == report.refused:
        hint = "Check that an adapter offers these suites, and that their rules accept some case."
        raise InputError("no case reached a state, so nothing was checked", hint)


def _with_lone_references(session: Session, report: Report, checked: str) -> Report:
    """The report with a lone reference's pass made partial, unless nobody else was meant to run."""
    ports = [r for r in report.results if r.implementation != report.references.get(r.suite)]
    compared = {result.suite for result in ports if result.cases or result.status in ("failed", "incomplete")}
    by_choice = report.references.keys() - {result.suite for result in ports}
    if not compared and not by_choice and report.verdict not in ("failed", "incomplete"):
        reasons = (f"{r.implementation} on {r.suite}: {r.note or 'not among its `suites`'}" for r in ports)
        hint = "\n".join([*reasons, "To check the reference by itself, name it with --impl."])
        raise InputError("there is nothing to compare the reference with", hint)
    so = f", so {checked}" if checked else ""
    results = (
        replace(result, status="partial", note=f"no other implementation ran it{so}")
        if result.status == "passed" and result.suite not in compared | by_choice
        else result
        for result in report.results
    )
    warnings = (
        f"{report.references[suite]} was compared with no other implementation on {suite}{so}."
        for suite in sorted(by_choice)
    )
    return replace(
        report, results=tuple(results), warnings=tuple(dict.fromkeys([*report.warnings, *warnings]))
    )
