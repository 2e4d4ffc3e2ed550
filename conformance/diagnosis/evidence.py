"""What a diagnosis starts from."""

from collections.abc import Callable
from dataclasses import dataclass

from ..cases import Case, Outcome
from ..report import Failure
from ..suite import Suite


@dataclass(frozen=True)
class Evidence:
    """A failure, and the means to test a guess about it."""

    suite: Suite
    failure: Failure
    run: Callable[[Case], tuple[Outcome, Outcome] | None]
    """Runs a valid case, traced, on the reference and on the implementation; `None` if either breaks down."""
