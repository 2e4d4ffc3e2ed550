"""Adds a likely cause to a failure, from experiments on cases like its own."""

import time
from dataclasses import replace

from ..core.cases import Case, Outcome
from ..core.failure import Failure
from ..execution.hurrying import may_be_hurried, short_limit
from .browser_math import browser_math
from .confirming import NOT_AGAIN
from .diagnosis import Evidence, diagnose
from .reproducer import Reproducer


def explained(reproducer: Reproducer, failure: Failure) -> Failure:
    """Return the failure with its likely cause, if one can be found."""
    if failure.message.endswith(NOT_AGAIN):
        return failure  # What cannot be shown a second time is evidence of nothing.
    usual, slowest = reproducer.subject.timeout, 0.0

    def run(case: Case) -> tuple[Outcome, Outcome] | None:
        """Run an experiment on both sides. A hang shows nothing, so the limit is kept short."""
        nonlocal slowest
        began = time.monotonic()
        if (outcomes := reproducer.outcomes(case)) and may_be_hurried(reproducer.subject):
            slowest = max(slowest, time.monotonic() - began)
            reproducer.subject.timeout = min(usual, short_limit(slowest))
        return outcomes

    try:
        cause = failure.cause or diagnose(Evidence(reproducer.suite, failure, run))
    finally:
        reproducer.subject.timeout = usual
    if cause is None or cause.id == "last-bits":
        cause = browser_math(reproducer.session, reproducer.suite.reference, failure) or cause
    return replace(failure, cause=cause)
