"""Telling the stages of a game apart by all the facts that seldom change, taken together.

A key is a common sight once the first floor is solved, and so is the second floor. A key on the second floor
is still progress, and only the two together show it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

from .facts import family
from .games import Position, Route

_STEPS_BETWEEN_CHANGES = 80
_MOST_VALUES = 16
_MOST_PATHS = 8
_MOST_STAGES = 2000
_WAYS_A_STAGE = 4
_FIRST_REVIEW = 1000
_GROWTH_BETWEEN_REVIEWS = 1.5

_Facts = frozenset[str]


class _Way(NamedTuple):
    position: Position
    facts: _Facts


class Stages:
    def __init__(self) -> None:
        self._changes: Counter[str] = Counter()
        """How often each fact has begun to hold."""
        self._slow_paths: set[str] = set()
        self._slow_facts: _Facts = frozenset()
        self._steps: Counter[_Facts] = Counter()
        self._ways: dict[_Facts, Sequence[_Way]] = {}
        """For each stage, the shortest way into it and then the latest."""
        self._total = 0
        self._due: float = _FIRST_REVIEW

    def fork(self) -> Self:
        """A copy that goes its own way."""
        fork = copy(self)
        fork._changes, fork._steps, fork._ways = self._changes.copy(), self._steps.copy(), {**self._ways}
        return fork

    def note(self, route: Route, begun: Sequence[str], before: _Facts, after: _Facts) -> None:
        """Take in a route's last step."""
        self._total += 1
        for fact in begun:
            if fact not in self._changes and family(fact) in self._slow_paths:
                self._slow_facts |= {fact}
        self._changes.update(begun)
        stage = self._slow_facts & after
        if stage in self._ways or len(self._ways) < _MOST_STAGES:
            self._steps[stage] += 1
            if stage not in self._ways or stage != self._slow_facts & before:
                self._file(stage, _Way(Position(route, len(route.commands), ()), after))

    def shelves(self) -> Iterator[tuple[Sequence[Position], float]]:
        """The ways into each stage, with a weight that falls as the stage is explored."""
        for stage, ways in self._ways.items():
            yield [way.position for way in ways], 1 / (self._steps[stage] + 20)

    def review(self) -> None:
        """Decide again which facts seldom change, as more is known, and file the ways to match."""
        if self._total < self._due:
            return
        self._due = self._total * _GROWTH_BETWEEN_REVIEWS
        changes, values = Counter[str](), Counter(map(family, self._changes))
        for fact, count in self._changes.items():
            changes[family(fact)] += count
        rare = self._total / _STEPS_BETWEEN_CHANGES
        slow = [path for path, count in changes.items() if count <= rare and values[path] <= _MOST_VALUES]
        self._slow_paths = {*sorted(slow, key=changes.__getitem__)[:_MOST_PATHS]}
        self._slow_facts = frozenset(fact for fact in self._changes if family(fact) in self._slow_paths)
        old_ways, old_steps, self._ways, self._steps = self._ways, self._steps, {}, Counter()
        for old, ways in old_ways.items():
            for way in ways:
                self._file(stage := self._slow_facts & way.facts, way)
                self._steps[stage] += old_steps[old] // len(ways)

    def _file(self, stage: _Facts, way: _Way) -> None:
        ways = [*self._ways.get(stage, ()), way]
        shortest = min(ways, key=lambda one: one.position.length)
        others = [
            one
            for one in ways
            if one is not shortest and not one.position.is_a_detour_beside(shortest.position)
        ]
        self._ways[stage] = [shortest, *others[1 - _WAYS_A_STAGE :]]
