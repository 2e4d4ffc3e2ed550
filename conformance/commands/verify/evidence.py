"""Whether a recording has enough digests and states to show how its match went."""

from collections import Counter
from dataclasses import dataclass, field

from ...corpus.recordings import Stretch


@dataclass
class Evidence:
    """Counts a recording's digests and states, and the gaps between them."""

    ticks: int = 0
    has_states: bool = False
    _digests: Counter[str] = field(default_factory=Counter)
    """The recorded ones, until two have differed."""
    _bare_ticks: int = 0
    """How many ticks with commands have come since the last digest or state."""
    _sightings: int = 0
    """How many ticks after the first command have one."""
    _longest_wait: int = 0
    """The most that there have been from one digest or state to the next."""

    def take(self, stretch: Stretch) -> None:
        """Count those of the next stretch."""
        self.ticks += len(stretch.ticks)
        self.has_states |= bool(stretch.states)
        if len(self._digests) < 2:
            self._digests.update(filter(None, stretch.digests))
        previous = stretch.first
        for index, (step, digest) in enumerate(zip(stretch.steps, stretch.digests, strict=True)):
            self._bare_ticks += step > previous
            if digest or index in stretch.states:
                self._sightings += step > 0
                self._longest_wait, self._bare_ticks = max(self._longest_wait, self._bare_ticks), 0
            previous = step

    @property
    def has_digests(self) -> bool:
        """Whether any tick has one."""
        return bool(self._digests)

    @property
    def is_telling(self) -> bool:
        """Whether it says anything of how the match went. A digest that stands still does not."""
        changes = len(self._digests) > 1 or self._digests.total() == 1
        return self._longest_wait > 0 and (self.has_states or changes)

    @property
    def is_a_glimpse(self) -> bool:
        """Whether it shows one tick in the middle, and so no rhythm by which the rest is rightly bare."""
        return self._sightings == 1 and self._bare_ticks > 0

    @property
    def shortfall(self) -> str | None:
        """What it fails to show, to follow a file's name. It may stop as far from the end as its own gaps."""
        if not (self.has_digests or self.has_states):
            return "has no digest and no state"
        if not self._longest_wait:
            return "has no digest and no state after its first command"
        if not self.is_telling:
            return "has no state and no digest that changes"
        if self._bare_ticks > self._longest_wait:
            return f"has no digest and no state for the last {self._bare_ticks:,} ticks of the match"
        return None
