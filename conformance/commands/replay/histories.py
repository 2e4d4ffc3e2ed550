"""Plays a case again for an HTML report, which shows far more steps than a failure keeps."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from itertools import chain, repeat

from ...core.cases import Case
from ...core.errors import InputError
from ...core.failure import Failure, Frame
from ...core.history import MAX_BYTES, MAX_STEPS, History
from ...core.report import Report
from ...core.values import ABSENT, Json, encoded
from ...execution.tracing import cut
from ...project.project import Project
from ...session.opening import open_session
from ...session.session import Selection, Session
from . import steps

_MOST_FAILURES = 5  # Each one is played again in fresh processes, and can add megabytes to the page.


def history_of(session: Session, case: Case, sample: Json, stop: int | None = None) -> History:
    """The subject's steps beside the reference's, up to the end or around a failure at the step `stop`.

    `sample` is a late state, whose size tells how many steps will fit.
    """
    history, end = History(), len(case.commands)
    last = end if stop is None else stop
    fitting = min(MAX_STEPS, max(1, MAX_BYTES // len(encoded(sample))))
    for frame in _frames(session, cut(case, last), max(0, last + 1 - fitting)):
        history.add(frame)
    if last < end:
        # These are read apart, since a port that has gone wrong may then refuse the whole case.
        history.mark_failure()
        for frame in _frames(session, cut(case, last + MAX_STEPS // 2), last + 1):
            history.add(frame)
            if history.is_full:
                break
    return history


def with_histories(project: Project, selection: Selection, report: Report) -> Report:
    """The report with a history for each of its first failures whose frames do not cover its case."""

    def with_history(failure: Failure) -> Failure:
        case, frames = failure.case, failure.frames
        if failure.kind != "divergence" or not case or not frames or len(frames) > len(case.commands):
            return failure
        named = [] if selection.adapter else [failure.implementation]
        own = replace(selection, suites=[case.suite], implementations=named, builds=False)
        # The longer replay is a convenience, so nothing that stops it may cost the report.
        with suppress(InputError, KeyboardInterrupt), open_session(project, own, also=case.savers) as session:
            if session.subjects == [failure.implementation] and _shows(session, failure):
                return replace(failure, history=history_of(session, case, frames[-1].actual, frames[-1].step))
        return failure

    first, rest = report.failures[:_MOST_FAILURES], report.failures[_MOST_FAILURES:]
    return replace(report, failures=(*map(with_history, first), *rest))


def _shows(session: Session, failure: Failure) -> bool:
    """Whether playing it again gives what was reported, as it does not where the reference left a vector."""
    assert failure.case
    seen = failure.frames[-1]
    again = list(_frames(session, cut(failure.case, seen.step), seen.step))
    rules = failure.rules
    return any(
        rules.equal(seen.expected, one.expected) and rules.equal(seen.actual, one.actual) for one in again
    )


def _frames(session: Session, case: Case, start: int) -> Iterator[Frame]:
    """From a step on, for as long as both sides play."""
    [suite], [name] = session.suites, session.subjects
    alone = name == suite.reference and not case.resume
    plain = Case(case.suite, case.config, case.seed, case.commands)
    sides = (None if alone else suite.reference, plain), (name, case)
    for step, pair in enumerate(side_by_side(session, sides, start), start):
        yield Frame(step, case.commands[step - 1] if step else ABSENT, *pair)


def side_by_side(
    session: Session, sides: Iterable[tuple[str | None, Case]], start: int
) -> Iterator[tuple[Json, ...]]:
    """Each side's states from a step on, for as long as all play. A side without a name has `ABSENT`."""

    def states(name: str, case: Case) -> Iterator[Json]:
        windows = stack.enter_context(closing(steps(session, name, case, start)))
        return chain.from_iterable(one[1].states for one in windows if not isinstance(one, Failure))

    with ExitStack() as stack:
        yield from zip(
            *(states(name, case) if name else repeat(ABSENT) for name, case in sides), strict=False
        )
