"""Turns a suite's mismatches into its failures: one for each fault, confirmed, shrunk and explained."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import inf

from ..comparison.outcomes import same_fault
from ..core.errors import RunAborted
from ..core.failure import Failure
from ..execution.mismatch import Mismatch
from ..project.suite import Suite
from ..session.session import Session
from .confirming import NOT_AGAIN, follow, unrepeatable_failure
from .explaining import explained
from .grouping import grouped, unconfirmed, worth_following
from .reproducer import Reproducer

_OUT_OF_TIME = "The time was up before it was shrunk. `conformance shrink` takes its case file."
_LOST = "The case is as it was first seen: an adapter that cannot be restarted was lost before it was shrunk."
_CLOCK_SLACK = 0.1
"""Seconds by which the timer may seem to fire early, since it does not go by the wall clock."""


def investigate(
    session: Session, suite: Suite, mismatches: Sequence[Mismatch], deadline: float | None = None
) -> list[Failure]:
    """Confirm, shrink and explain the mismatches, and return one failure for each fault.

    At the `deadline`, by the wall clock, all adapters are ended, and the rest are reported as they were seen.
    """
    failures: list[Failure] = []
    try:
        with _ending_at(session, deadline):
            for failure in _failures(session, suite, mismatches, failures, deadline):
                failures[:] = grouped([*failures, failure])
    except RunAborted:
        if deadline is None or time.time() < deadline - _CLOCK_SLACK:
            raise
        rest = (
            one for one in unconfirmed(mismatches) if not any(same_fault(one, other) for other in failures)
        )
        failures += [replace(one, hint=f"{one.hint} {_OUT_OF_TIME}".strip()) for one in rest]
    return [failure for failure in failures if not _was_only_hurried(failure, failures)]


@contextmanager
def _ending_at(session: Session, deadline: float | None) -> Iterator[None]:
    if deadline is None:
        yield
        return
    timer = threading.Timer(min(deadline - time.time(), threading.TIMEOUT_MAX), session.launcher.close)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _failures(
    session: Session,
    suite: Suite,
    mismatches: Sequence[Mismatch],
    known: Sequence[Failure],
    deadline: float | None,
) -> Iterator[Failure]:
    """Give the failure of each mismatch in turn. The caller adds it to `known` before asking for the next."""
    names = dict.fromkeys(mismatch.implementation for mismatch in mismatches)
    mismatches = worth_following(mismatches)
    for name in names:
        own = [mismatch for mismatch in mismatches if mismatch.implementation == name]
        with Reproducer(session, suite, name) as reproducer:
            if unrepeatable := unrepeatable_failure(reproducer, own):
                # Its other divergences can be neither trusted nor shrunk until this is mended.
                yield explained(reproducer, unrepeatable)
                own = [mismatch for mismatch in own if mismatch.symptom.kind != "divergence"]
            for mismatch in own:
                # Half of the time that is left stays for confirming and explaining, and for the next.
                seconds = inf if deadline is None else (deadline - time.time()) / 2
                failure = follow(reproducer, mismatch, known, seconds)
                if session.channel(name).lost or session.channel(suite.reference).lost:
                    seen = mismatch.unconfirmed()  # Every smaller case would fail once an adapter is gone.
                    yield replace(seen, hint=_LOST) if seen.case else seen
                elif failure:
                    try:
                        yield explained(reproducer, failure)
                    except RunAborted:
                        yield failure  # It is shrunk, which is worth keeping without its cause.
                        raise


def _was_only_hurried(failure: Failure, failures: Sequence[Failure]) -> bool:
    """Tell whether a hang may be only a slow reply, under the short limit that a failing port gets."""
    others = (one for one in failures if one.implementation == failure.implementation and not one.hung)
    return failure.hung and failure.message.endswith(NOT_AGAIN) and any(others)
