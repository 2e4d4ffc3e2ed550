"""What a diagnosis starts from."""

from collections.abc import Callable
from dataclasses import dataclass

from ...core.cases import Case, Outcome
from ...core.failure import Failure
from ...project.suite import Suite


@dataclass(frozen=True)
class Evidence:
    """A failure, and the means to test a guess about it."""

    suite: Suite
    failure: Failure
    run: Callable[[Case], tuple[Outcome, Outcome] | None]
    """Runs a valid case, traced, on the reference and on the implementation; `None` if either breaks down."""
