"""Learns where in a state one argument of a command comes from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ...core.values import Json, Keys
from .sources import Path, Source, explanations
from .traits import Traits

_BEST_SOURCES = 8
"""How many sources are drawn from.

Weights go by the cube of the evidence, so later ones would hardly count.
"""
_LESSONS_FOR_A_TIE = 8
"""How many commands in a row a source must explain before it is relied on, since a few may be chance."""
_EVIDENCE_FOR_A_TIE = 0.5
"""Such a source also needs this share of the best one's evidence, since a wide range explains anything."""
_WEIGHT_OF_A_LIKE_NAME = 2
"""A source that is named like the argument wins a close contest, but not one against clear evidence."""
_WEIGHT_OF_AN_INEXACT_SOURCE = 0.6
"""A number near or below a value is more often a coincidence than the value itself is."""


@dataclass
class Argument:
    """Ranks the sources of the argument at `keys`, by how well each predicts the commands that worked."""

    keys: Keys
    sources: Sequence[Source] = ()
    """The best, with their weights added up in `cumulative`."""
    cumulative: Sequence[float] = ()
    tied: Source | None = None
    """A good source that has never failed to hold it, as a list of units holds every unit's id."""
    traits: dict[Source, Traits] = field(default_factory=dict)
    _lessons: int = 0
    _explained: Counter[Source] = field(default_factory=Counter)
    _odds: dict[Source, float] = field(default_factory=dict)

    def learn(self, value: Json, state: Json, held: dict[Path, list[Json]]) -> None:
        """Learn from a `value` that worked in `state`, whose `contents` are `held`."""
        self._lessons += 1
        for source, odds in explanations(value, held):
            self._explained[source] += 1
            self._odds[source] = self._odds.get(source, 0) + odds * self._plausibility(source)
        evidence = {
            source: odds * (self._explained[source] / self._lessons) ** 2
            for source, odds in self._odds.items()
        }
        self.sources = sorted(evidence, key=evidence.__getitem__, reverse=True)[:_BEST_SOURCES]
        self.cumulative = list(accumulate(evidence[source] ** 3 for source in self.sources))
        ties = (
            source
            for source in self.sources
            if self._explained[source] == self._lessons >= _LESSONS_FOR_A_TIE
            and evidence[source] >= _EVIDENCE_FOR_A_TIE * evidence[self.sources[0]]
        )
        self.tied = next(ties, None)
        for source in dict.fromkeys(filter(None, [self.tied, *self.sources[:2]])):
            if choice := source.choice(state, value):
                self.traits.setdefault(source, Traits()).learn(*choice, state)

    def _plausibility(self, source: Source) -> float:
        """Small numbers are everywhere, so names settle what chance cannot: `item` is in `/items/*/id`."""
        own = next((_stem(key) for key in reversed(self.keys) if type(key) is str), None)
        names = [_stem(key) for key in source.path if type(key) is str]
        named = own in names[-2:] or (names[-1:] == [""] and source.way == "value")
        exact = source.way in ("value", "key")
        return (_WEIGHT_OF_A_LIKE_NAME if named else 1) * (1 if exact else _WEIGHT_OF_AN_INEXACT_SOURCE)


def _stem(name: str) -> str:
    """`unitId`, `unit_id` and `units` have one stem, and `id` has none."""
    return name.lower().removesuffix("s").removesuffix("id").removesuffix("index").rstrip("_")
