"""Telling the user of a failure when it is first seen, since shrinking it may take minutes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ..comparison.outcomes import same_fault
from ..core.failure import Failure
from ..execution.mismatch import Mismatch
from ..session.saving import saved_failure
from ..session.session import Session
from .grouping import MAX_MISMATCHES

Found = Callable[[Failure], None]
"""A callback for each failure that is not yet confirmed, shrunk or explained."""


@dataclass
class FailureAnnouncer:
    """Saves and announces the first mismatch of each fault, up to as many as triage will follow."""

    session: Session
    found: Found
    _seen: list[Failure] = field(default_factory=list)

    def note(self, mismatches: Iterable[Mismatch]) -> None:
        """Save and announce each mismatch that looks like a new fault."""
        for mismatch in mismatches:
            failure = mismatch.symptom
            own = [one for one in self._seen if one.implementation == failure.implementation]
            if len(own) < MAX_MISMATCHES and not any(same_fault(failure, one) for one in own):
                self._seen.append(failure)
                self.found(saved_failure(self.session, mismatch.unconfirmed()))
