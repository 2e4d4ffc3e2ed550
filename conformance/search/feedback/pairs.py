"""Tracks events that happen in new circumstances, since many faults show only where two rules meet."""

from collections import Counter
from collections.abc import Iterable

from ...project.suite import Suite
from ..budget import Shares
from ..steps import Step
from .feedback import Feedback

_MOST_PAIRS = 400_000
"""Bounds the memory."""


class Pairs(Feedback):
    """A step's rarest event is reported when it first happens beside some fact or other event.

    That is what makes a potion drunk at full health differ from any other potion.
    """

    name = "pairs"
    thorough = True
    policy = "careful"
    probed = True
    shares = Shares(0.7, 0.1)

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        self._counts: Counter[str] = Counter()
        self._beside: dict[str, set[str]] = {}
        self._pairs = 0

    def cells(self, step: Step) -> Iterable[str]:
        if not (step.kind and step.events) or self._pairs >= _MOST_PAIRS:
            return ()
        self._counts.update(step.events)
        rarest = min(step.events, key=self._counts.__getitem__)
        known = len(seen := self._beside.setdefault(rarest, set()))
        seen.update(step.facts_before, step.events)
        self._pairs += len(seen) - known
        return [rarest] if len(seen) > known else ()
