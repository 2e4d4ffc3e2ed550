"""What a run has counted and seen so far."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..core.forgiveness import ForgivenCounts
from ..core.reach import Reach
from ..transport.protocol import Answers, Request
from .mismatch import Mismatch


@dataclass
class Tally:
    """The counts and mismatches of some cases. Those of batches and shards add up with `+`."""

    cases: int = 0
    refused: int = 0
    commands: int = 0
    ran: Counter[str] = field(default_factory=Counter)
    """The cases that each implementation answered."""
    faults: Counter[str] = field(default_factory=Counter)
    mismatches: list[Mismatch] = field(default_factory=list)
    reach: Reach = field(default_factory=Reach)
    reasons: Counter[str] = field(default_factory=Counter)
    """Why the reference refused generated set-ups, in its own words."""
    forgiven: ForgivenCounts = field(default_factory=ForgivenCounts)

    def count(self, request: Request, expected: Answers, answered: Mapping[str, int]) -> None:
        """Add a request, given the reference's reply and how many cases each implementation answered."""
        pairs = zip(request.cases, expected.outcomes, strict=True)
        lengths = [len(case["commands"]) for case, outcome in pairs if outcome and outcome.error is None]
        self.cases += expected.answered
        self.refused += expected.answered - len(lengths)
        self.commands += sum(lengths)
        self.ran.update(answered)

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.cases + other.cases,
            self.refused + other.refused,
            self.commands + other.commands,
            self.ran + other.ran,
            self.faults + other.faults,
            self.mismatches + other.mismatches,
            self.reach + other.reach,
            self.reasons + other.reasons,
            self.forgiven + other.forgiven,
        )
