"""A difference or a breakdown as it was first seen, before triage has confirmed and shrunk it."""

from dataclasses import dataclass, replace

from ..core.cases import Case
from ..core.failure import Failure


@dataclass(frozen=True)
class Mismatch:
    """A suspected failure. Its process had run other cases, so it may not show again with this one alone.

    Only triage and `unconfirmed` lead from here into a report.
    """

    symptom: Failure
    """How it looked. Its case holds every circumstance that might matter, most of which will not."""
    origin: str
    """The vector's id, or the check that saw it."""

    @property
    def implementation(self) -> str:
        """The name of the one that seems wrong."""
        return self.symptom.implementation

    @property
    def case(self) -> Case | None:
        """The case without those that the process ran before it."""
        return self.symptom.case and replace(self.symptom.case, before=())

    def unconfirmed(self) -> Failure:
        """For a run that cannot look into it, and must not lose it.

        A breakdown has earlier cases only if it needs them. Nothing shows that a divergence does.
        """
        case = self.case if self.symptom.kind == "divergence" else self.symptom.case
        return replace(self.symptom, case=case, origin=self.origin)
