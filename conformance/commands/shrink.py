"""The `shrink` command makes a failing case small, with more effort than `certify` and `fuzz` can spare."""

from collections import Counter
from dataclasses import replace
from functools import partial

from ..core.cases import Case
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.report import Report
from ..execution.tally import Tally
from ..session.loop import RunLoop
from ..session.saving import saved
from ..session.session import Session
from ..session.verdict import suite_report
from ..triage.explaining import explained
from ..triage.reproducer import Reproducer
from ..triage.shrinking import shrink as shrink_failure
from ..triage.suspects import with_suspects

_EFFORT = 20
"""Times the effort of `certify`. The user asked for this one case, and can stop without losing the best."""


def shrink(session: Session, case: Case, loop: RunLoop, seconds: float | None = None) -> Report:
    """Shrink the case for each subject that fails it. Stopped early, it reports the best so far."""
    [suite] = session.suites
    names = [name for name in session.subjects_of(suite) if name in session.participants(suite)]
    names = [name for name in names if not case.resume or session.can(name, suite, "restore")]
    best: dict[str, Failure] = {}
    for name in names:
        loop.progress(f"running the case on {name}")
        with Reproducer(session, suite, name) as reproducer:
            if failure := reproducer.examine(case, fresh=True, in_full=True):
                best.setdefault(failure.implementation, failure)
    if not best:
        tried = ", ".join(names) or "any implementation"
        raise InputError(f"the case does not fail on {tried}, so there is nothing to shrink")

    def keep(name: str, failure: Failure) -> None:
        assert failure.case
        best[name] = failure
        loop.progress(
            f"shrinking for {name}: {len(failure.case.commands):,} of {len(case.commands):,} commands"
        )

    with loop.stage("shrinking"):
        for name in best:
            with (
                Reproducer(session, suite, name) as reproducer,
                loop.limited_to(seconds and seconds / len(best)),
            ):
                # A case that needs earlier ones fails only in a process that has run nothing else.
                fresh = bool(case.before) or not reproducer.examine(best[name].case or case)
                small = shrink_failure(
                    reproducer, best[name], loop, effort=_EFFORT, fresh=fresh, improved=partial(keep, name)
                )
                best[name] = explained(reproducer, small)
        best = dict(zip(best, with_suspects(session, suite, list(best.values())), strict=True))
    failures = [replace(failure, shrunk_from=len(case.commands)) for failure in best.values()]
    tally = Tally(cases=1, commands=len(case.commands), ran=Counter(names))
    report = session.report("shrink", [suite_report(session, suite, tally, failures)])
    return saved(session, replace(report, interrupted=loop.interrupted))
