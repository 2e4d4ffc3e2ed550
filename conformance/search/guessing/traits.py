"""Learns which item of a list a command is likely to accept, such as a ripe plot or the nearest chest."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import exp, log
from random import Random

from ...core.values import Json, Keys, at

Trait = tuple[str, Keys | None, Json]
"""An item's field, and either its value or how it relates to the value at some keys of the state."""

_MOST_SCALARS = 40
"""How many of a state's numbers and words each item is compared with, which bounds a lesson's cost."""
_MOST_ITEMS = 24
"""How many items of a list are weighed, which bounds the cost of a lesson and of a choice."""
_TELLING_TRAITS = 5
"""How many traits guide a choice. Their odds are added as if independent, which many would exaggerate."""
_NEAR = 2
"""Two numbers are far from each other from this distance on, so that a neighbouring square is not."""
_LEAST_EVIDENCE = 0.5
"""The least log odds of a trait that guides a choice. Weaker ones are too likely to be noise."""
_LEAST_SHARE = 0.25
"""The odds of a trait that fewer items have rest on too few cases."""
_CERTAINTY = 5
"""A trait becomes a strict rule once this many items picked at random would have broken it, and none did."""


@dataclass
class Traits:
    """Finds what sets the items that working commands named apart from the other items of their list."""

    chosen: Counter[Trait] = field(default_factory=Counter)
    expected: dict[Trait, float] = field(default_factory=dict)
    """How often an item picked blindly would have had each trait."""
    lessons: int = 0
    """How many accepted commands it has learnt from."""
    telling: list[tuple[Trait, float]] = field(default_factory=list)
    """The traits that make the most difference, each with its log odds."""
    settled: dict[Trait, bool] = field(default_factory=dict)
    """Those of them that every accepted item had, or that none had."""

    def learn(self, item: Json, items: Sequence[Json], state: Json) -> None:
        """Learn from a command that worked on this one of the `items`."""
        scalars = _scalars(state)
        others = items[:_MOST_ITEMS]
        self.lessons += 1
        self.chosen.update(_traits(item, scalars))
        for other in others:
            for trait in _traits(other, scalars):
                self.expected[trait] = self.expected.get(trait, 0) + 1 / len(others)
        odds = {
            trait: _log_odds(self.chosen[trait], self.lessons) - _log_odds(expected, self.lessons)
            for trait, expected in self.expected.items()
            if max(expected, self.chosen[trait]) >= _LEAST_SHARE * self.lessons
        }
        best = sorted(odds, key=lambda trait: -abs(odds[trait]))[:_TELLING_TRAITS]
        self.telling = [(trait, odds[trait]) for trait in best if abs(odds[trait]) >= _LEAST_EVIDENCE]
        self.settled = {
            trait: self.chosen[trait] > 0
            for trait, _ in self.telling
            if self.chosen[trait] in (0, self.lessons)
            and abs(self.chosen[trait] - self.expected[trait]) >= _CERTAINTY
        }

    def pick(self, items: Sequence[Json], state: Json, random: Random, *, strictly: bool) -> int | None:
        """Choose the index of a likely item.

        `strictly`, it passes over those unlike any that was accepted.
        """
        count = len(items)
        indices = range(count) if count <= _MOST_ITEMS else random.sample(range(count), _MOST_ITEMS)
        scores = dict.fromkeys(indices, 0.0)
        for trait, odds in self.telling:
            key, keys, wanted = trait
            scalar = None if keys is None else at(state, keys)
            needed = self.settled.get(trait) if strictly else None
            for index in [*scores]:
                value = _fields(items[index]).get(key)
                has = (value if keys is None else _relation(value, scalar)) == wanted
                if needed is not None and needed != has:
                    del scores[index]
                elif has:
                    scores[index] += odds
        return random.choices([*scores], [*map(exp, scores.values())])[0] if scores else None


def _log_odds(count: float, total: int) -> float:
    """Half a count is added to each side (the Haldane correction), so that the result is always finite."""
    return log((count + 0.5) / (total - count + 0.5))


def _fields(item: Json) -> dict[str, Json]:
    return item if type(item) is dict else {"": item}


def _scalars(state: Json) -> list[tuple[Keys, Json]]:
    """The numbers and words of a state that are in no list, shallow ones first."""
    parts: list[tuple[Keys, Json]] = [((), state)]
    for keys, part in parts:
        if type(part) is dict and len(parts) < 4 * _MOST_SCALARS:
            parts += [((*keys, key), value) for key, value in part.items()]
    return [(keys, part) for keys, part in parts if keys and type(part) in (int, str)][:_MOST_SCALARS]


def _traits(item: Json, scalars: Sequence[tuple[Keys, Json]]) -> list[Trait]:
    traits: list[Trait] = []
    for key, value in _fields(item).items():
        if type(value) in (dict, list):
            continue
        traits.append((key, None, value))
        for keys, scalar in scalars:
            relation = _relation(value, scalar)
            # Being equal counts for any two fields, but being far apart only for two of one name, such as x.
            if relation == "same" or (relation and keys[-1] == key):
                traits.append((key, keys, relation))
    return traits


def _relation(value: Json, scalar: Json) -> str | None:
    if type(value) is not type(scalar):
        return None
    if value == scalar:
        return "same"
    return "far" if type(value) is int and abs(value - scalar) >= _NEAR else None
