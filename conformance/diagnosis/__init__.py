"""Naming the cause of a failure, where the evidence shows one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..cases import Case, Outcome
from ..hooks import blame_hooks
from ..report import Cause, Failure
from ..suite import Suite


@dataclass(frozen=True)
class Evidence:
    suite: Suite
    failure: Failure
    run: Callable[[Case], tuple[Outcome, Outcome] | None]
    """Runs a valid case, traced, on the reference and on the implementation; `None` if either breaks down."""
    others: Sequence[Case]
    """Other cases that failed for this implementation, as they were before shrinking."""


def diagnose(evidence: Evidence) -> Cause | None:
    hook = evidence.suite.hook("causes", "diagnose")
    with blame_hooks(evidence.suite.folder):
        return hook(evidence) if hook else None
