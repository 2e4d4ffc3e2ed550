"""Judges how far a run's games went, since rules that were never played have not been checked."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..core.account import Omission
from ..core.errors import InputError
from ..core.reach import Reach
from ..core.report import Report

_REMEDY = (
    "If it needs a rare config or position, play more cases or other ones, give the reference a `moves` "
    "function, or add a hand-written case that leads there. Otherwise check its spelling in the "
    "command schema."
)


def require_play(report: Report, suites: Iterable[str]) -> None:
    """Refuse a run in which no command had an effect in some suite, since any engines would agree."""
    for suite in suites:
        reach = report.reach.get(suite)
        if reach is not None and not reach.effective.total():
            refusals = [f"The reference refuses {kind} with {why}." for kind, why in reach.refusals.items()]
            hint = (
                "Check that the command schema spells commands as the engine reads them, and that "
                "`ignore` leaves in what they change. Where few commands are legal, give the reference a "
                "`moves` function. For a suite that checks set-up alone, put setup-only = true at the top "
                "of its suite.toml."
            )
            raise InputError(
                f"no command changed any state of {suite}, in {reach.tried.total():,} tried, so its "
                "rules were not checked",
                "\n".join([*refusals[:3], hint]),
            )


def judged_by_reach(report: Report) -> Report:
    """The report of a whole run, with its reach's warnings. One that missed a required goal is not `ok`."""
    missed = {suite for suite, reach in report.reach.items() if reach.missed}
    results = (result.unfinished() if result.suite in missed else result for result in report.results)
    warnings = dict.fromkeys([*report.warnings, *reach_warnings(report.reach)])
    return replace(
        report, complete=report.complete and not missed, results=tuple(results), warnings=tuple(warnings)
    ).leaving_out(*(() if report.failures or report.interrupted else _unplayed_kinds(report.reach)))


def _unplayed_kinds(reaches: Mapping[str, Reach]) -> Iterator[Omission]:
    """An omission for each kind of command that never had an effect, since any engines agree on that."""
    for suite, reach in reaches.items():
        for kind, tried, effective in reach.idle_kinds() if reach.effective.total() else ():
            if not effective:
                refusal = f" It is refused with {reach.refusals[kind]}." if kind in reach.refusals else ""
                problem = f"{suite}: no `{kind}` command had an effect, in {tried:,} tries.{refusal}"
                yield Omission("commands", f"{suite}/{kind}", problem, _REMEDY, suite=suite)


def reach_warnings(reaches: Mapping[str, Reach]) -> Iterator[str]:
    """A sentence for each required goal that was missed, and for commands that almost never worked."""
    for suite, reach in reaches.items():
        for goal in reach.missed:
            yield (
                f"{suite}: the required goal {goal!r} was not reached. Run `conformance vectors "
                "--redraw`, which searches for it and checks its paths, or add a hand-written case."
            )
        idle = []
        for kind, tried, effective in (one for one in reach.idle_kinds() if one[2]):
            refusal = f", refused with {reach.refusals[kind]}" if kind in reach.refusals else ""
            idle.append(f"`{kind}` ({effective:,} of {tried:,} tries{refusal})")
        if idle:
            yield f"{suite}: these kinds of command almost never worked: {', '.join(idle)}."
