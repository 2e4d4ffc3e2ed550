"""The milestones of a failing case: what it did and had before it failed, which a shorter game may need."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from random import Random

from ...core.values import Json, Keys, at, pointer, walk
from ...search.facts import Facts

_INDEX = re.compile(r"/\d+")

_WEIGHT_WHERE_IT_DIFFERS, _WEIGHT_IN_THE_LAST_STEP = 4, 2
"""The fields that differ, and those that the failing step changes on either side, are likelier to matter."""
_WEIGHT_OF_A_USED_FACT = 4
"""A fact that the failing step ends, such as having the item that it uses up, is most likely needed."""
_ROUTINE_SHARE = 1 / 6
"""An event in more of the steps than this, such as walking east, says nothing of progress."""
_MOST_REPEATS = 32
"""Each repeat of an event is a milestone, and more of them would only slow the ranking."""
_MOST_REPEATS_OF_A_RARITY = 6
"""An event that happens once on each of a few levels, such as taking its key, still counts as rare."""
_RECENT_STEPS = 4
"""A fact that ceased to hold this long before the failure counts for half."""
_MOST_NUMBERS = 24
"""The shallowest are taken, since those deep in lists seldom mean the same in another game."""
_MILESTONES_A_NUMBER = 6
"""Enough to show the way to its value, and too few for each point of health to count."""
_LARGEST_NUMBER = 2**20
"""Anything larger is more likely a generator's state than a quantity to come close to."""
_RANKING_LENGTHS = (4, 8, 16, 32, 64)
"""Games are compared by a random list of milestones. Long lists favour the best game, and short ones vary."""


class Milestones:
    """The events, facts and numbers of a case, each as a bit, so that a set of them is an integer.

    An event is a change in one step, such as a door opening, and stays passed. A fact, such as the floor
    being 3, counts only while it holds. `search/facts.py` spells both: `=` or `~` before a value, `#` before
    a count, and `+` or `-` after a fact that begins or ends.
    """

    def __init__(self, states: Sequence[Json], endings: Sequence[Json], differing: Sequence[str]) -> None:
        """`states` lead up to the failing step, and each side's `endings` follow it and are `differing`."""
        self._weights: list[float] = []
        self._differing = tuple(_INDEX.sub("/*", path) for path in differing)
        facts, steps = Facts(states[0]), []
        ages: dict[str, int] = {}
        for step, state in enumerate(states):
            steps.append(facts.follow(state)[0])
            ages |= dict.fromkeys(_held(facts), len(states) - 1 - step)
        self._touched = {event.rstrip("+-") for end in endings for event in facts.fork().follow(end)[0]}
        self._events = {
            event: [self._add(event, 1 / count) for _ in range(min(count, _MOST_REPEATS))]
            for event, count in Counter(chain(*_not_undone(steps))).items()
            if count <= max(3, _ROUTINE_SHARE * len(steps))
        }
        self.rare = sum(sum(bits) for bits in self._events.values() if len(bits) <= _MOST_REPEATS_OF_A_RARITY)
        """The events that the case had only a few times."""
        self._facts = {
            fact: self._add(
                fact, (_WEIGHT_OF_A_USED_FACT if fact in self._touched else 1) / (1 + age / _RECENT_STEPS)
            )
            for fact, age in ages.items()
            if "#" not in fact
        }
        self._numbers = [
            (
                keys,
                goal,
                distance,
                [self._add(pointer(keys), 1) for _ in range(int(min(distance, _MILESTONES_A_NUMBER)))],
            )
            for keys, goal, distance in _changed_numbers(states[0], states[-1])
        ]

    def after(self, passed: int, events: Iterable[str]) -> int:
        """The events that a game has passed, given those before a step and the events of that step."""
        for event in self._events.keys() & events:
            passed |= next((bit for bit in self._events[event] if not passed & bit), 0)
        return passed

    def held(self, facts: Facts) -> int:
        """The facts that a state has, and the parts of the way that its numbers have come."""
        total = sum(map(self._facts.__getitem__, self._facts.keys() & _held(facts)))
        for keys, goal, distance, parts in self._numbers:
            if (
                type(number := at(facts.state, keys)) in (int, float)
                and (gap := abs(number - goal)) < distance
            ):
                total += sum(parts[: int(len(parts) * (distance - gap) / distance)])
        return total

    def rankings(self, among: int, random: Random) -> Iterator[list[int]]:
        """Random lists of some of these milestones, in which the weightier tend to come first."""
        bits = {1 << index: weight for index, weight in enumerate(self._weights) if among >> index & 1}
        population, totals = [*bits], [*accumulate(bits.values())]
        while True:
            length = random.choice(_RANKING_LENGTHS)
            yield random.choices(population, cum_weights=totals, k=length) if bits else []

    def _add(self, name: str, weight: float) -> int:
        name = _INDEX.sub("/*", name)
        weight *= _WEIGHT_WHERE_IT_DIFFERS if name.startswith(self._differing) else 1
        weight *= _WEIGHT_IN_THE_LAST_STEP if name.rstrip("+-") in self._touched else 1
        self._weights.append(weight)
        return 1 << (len(self._weights) - 1)


def _held(facts: Facts) -> list[str]:
    """Each fact both with and without its count."""
    return [*facts.held, *facts.held.values()]


def _not_undone(steps: Sequence[list[str]]) -> Iterable[list[str]]:
    """The events of each step, without pairs of steps that cancel out, such as a drop and a pick-up."""
    kept = dict(enumerate(steps))
    standing: dict[tuple[frozenset[str], ...], int] = {}
    for index, events in enumerate(steps):
        of_facts = [event for event in events if "=" in event or "~" in event]
        change = tuple(frozenset(one[:-1] for one in of_facts if one.endswith(sign)) for sign in "+-")
        if (earlier := standing.pop(change[::-1], None)) is not None:
            del kept[earlier], kept[index]
        elif of_facts:
            standing[change] = index
    return kept.values()


def _changed_numbers(first: Json, last: Json) -> list[tuple[Keys, float, float]]:
    """The keys of each number that has changed, its last value, and how far that is from its first."""
    numbers = [
        (keys, part, distance)
        for keys, part in walk(last)
        if type(part) in (int, float)
        and type(start := at(first, keys)) in (int, float)
        and 0 < (distance := abs(part - start)) < _LARGEST_NUMBER
    ]
    return sorted(numbers, key=lambda number: len(number[0]))[:_MOST_NUMBERS]
