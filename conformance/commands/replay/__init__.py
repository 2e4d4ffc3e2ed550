"""`replay`: plays one case step by step, alone or beside the reference."""

from collections import Counter
from collections.abc import Generator, Iterator
from dataclasses import replace

from ...core.cases import Case, Outcome
from ...core.errors import InputError
from ...core.failure import Baseline, Failure
from ...core.report import Report
from ...corpus.store import Vector
from ...execution.comparator import Comparator
from ...execution.isolation import failure_of
from ...execution.playback import Playback
from ...execution.tally import Tally
from ...execution.tracing import cut, measure, trace
from ...execution.vectors import check_every_step, check_untraced
from ...session.omissions import missing_locale, sampled_digests
from ...session.session import Session
from ...session.verdict import suite_report
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault, windows
from ...triage.explaining import explained
from ...triage.reproducer import Reproducer
from ...triage.sightings import Found


def judge(
    session: Session, case: Case, found: Found = lambda _: None, vector: Vector | None = None
) -> Report:
    """Compare the session's one subject with the reference, each in a fresh process, and with any `vector`.

    `found` is told of a failure before the search for its cause, which takes far longer.
    """
    [suite], [name] = session.suites, session.subjects
    failure: Failure | None = None
    tally, omissions = Tally(), list(missing_locale(case))
    if session.participants(suite):
        if case.resume and not session.can(name, suite, "restore"):
            raise InputError(f"the case resumes from a saved state, and {name} does not offer `restore`")
        tally = Tally(cases=1, commands=len(case.commands), ran=Counter([name]))
        session.start_ahead(suite.reference)  # One process measures the case, and a fresh one plays it.
        with Reproducer(session, suite, name) as reproducer:
            failure = reproducer.examine(case, fresh=True, in_full=True)
            tally.forgiven.take(reproducer.forgiven)
            omissions += [sampled_digests(suite, name)] * reproducer.sampled
            if failure:
                found(failure)
            if failure is None or failure.kind == "divergence" or failure.against is Baseline.TRACED:
                # One run of a port that does not repeat itself may agree, or suggest another cause.
                failure = reproducer.varies(replace(case, resume=None)) or failure
            if failure:
                failure = explained(reproducer, failure)
        if vector and not failure:
            failure = _departure(session, vector)
    report = session.report("replay", [suite_report(session, suite, tally, [failure] if failure else [])])
    return report.leaving_out(*omissions)


def _departure(session: Session, vector: Vector) -> Failure | None:
    """Where a subject that agrees with the reference leaves a vector, as it does when both have changed."""
    [suite], [name] = session.suites, session.subjects
    with session.connect(name) as connection:
        comparator = Comparator(suite, {name: connection})
        passed, _ = check_every_step(comparator, vector)
        check_untraced(comparator, vector, passed, prefixes=True)
    if not comparator.mismatches:
        return None
    failure = comparator.mismatches[0].unconfirmed()
    hint = "The reference has left the vector. If the rules have changed, run `conformance vectors`."
    return replace(failure, hint=failure.hint or hint)


def steps(
    session: Session, name: str, case: Case, start: int = 0
) -> Generator[tuple[int, Outcome] | Failure, None, None]:
    """An implementation's states in batches, each with its first step. A crash or a hang ends them."""
    with session.connect(name, case.locale) as connection:
        try:
            for earlier in case.before:
                connection.run(earlier)
            if case.resume:
                yield from _resumed(session, connection, case, start)
            else:
                yield from trace(connection, case, start)
        except AdapterFault as fault:
            yield failure_of(fault, name, case.suite, case)


def _resumed(
    session: Session, connection: Connection, case: Case, start: int
) -> Iterator[tuple[int, Outcome]]:
    """The saver's steps before the save, and then the subject's, in a process that played none of those."""
    assert case.resume
    step = case.resume.step
    with session.connect(case.resume.saved_by) as saver:
        saved, state_bytes = measure(saver, cut(case, step))
        if saved.error is not None:
            yield 0, saved
            return
        yield from trace(saver, cut(case, step - 1), start) if start < step else ()
    playback, start = Playback(connection, case, saved=saved.states[0]), max(start, step)
    for first, last in windows(len(case.commands) - start, state_bytes):
        yield start + first, playback.states(start + first, start + last)
