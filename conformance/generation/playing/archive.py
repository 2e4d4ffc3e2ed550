"""What the search has seen, and positions from which to go on."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from heapq import nsmallest
from math import log, sqrt
from random import Random
from typing import Self

from .games import Feature, Route

_FIRST_FEW = 3
_POSITIONS_A_FEATURE = 8
_RAREST_FACTS = 4
_CONTENDERS = 3
_GOAL_WEIGHT = 0.03
_MAX_FEATURES = 20_000
_MAX_PAIRS = 400_000


@dataclass(frozen=True, eq=False)
class Position:
    route: Route
    length: int
    facts: tuple[str, ...]


class Archive:
    """Counts facts and events, and files each step that shows something new under what is rarest about it.

    A step is new if it shows a feature for one of the first few times, or its rarest event for the first time
    beside some fact. The pairs are what make a potion drunk at full health differ from any other potion.
    """

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.finds = 0
        """How many features and pairs there are."""
        self._beside: dict[str, set[str]] = {}
        self._positions: dict[str, tuple[Position, ...]] = {}
        """For each feature, the shortest way to it and then the latest."""
        self._goals: dict[str, tuple[float, tuple[Position, ...]]] = {}
        self._uses: dict[Position, int] = {}

    def fork(self) -> Self:
        """A copy that goes its own way."""
        fork = copy(self)
        fork.counts, fork._positions, fork._goals = {**self.counts}, {**self._positions}, {**self._goals}
        fork._beside = {event: {*facts} for event, facts in self._beside.items()}
        fork._uses = {**self._uses}
        return fork

    def weight(self, feature: Feature) -> float:
        """How much a feature is worth reaching: the more, the less it has been seen."""
        if isinstance(feature, tuple):
            return 0.3 * self.weight(feature[0]) * sqrt(self.weight(feature[1]))
        return 1 / sqrt(self.counts.get(feature, 0) + 1)

    def note(
        self,
        route: Route,
        events: Sequence[str],
        begun: Sequence[str],
        before: Sequence[str],
        after: Sequence[str],
    ) -> bool:
        """Take in a route's last step, given the facts that held before and after it. True if it is new."""
        counts, length = self.counts, len(route.commands)
        notable = []
        for feature in (*events, *begun):
            count = counts.get(feature, 0)
            if not count and len(counts) >= _MAX_FEATURES:
                continue
            counts[feature] = count + 1
            if count < _FIRST_FEW:
                self.finds += not count
                route.finds.append((length, feature))
                notable.append(feature)
            elif length < self._positions[feature][0].length * 0.9:
                notable.append(feature)
        known = [event for event in events if event in counts]
        if known and self.note_pairs(route, rarest := min(known, key=counts.__getitem__), before):
            notable.append(rarest)
        if notable:
            position = Position(route, length, tuple(after))
            rare_facts = nsmallest(
                _RAREST_FACTS, (fact for fact in after if fact in counts), key=counts.__getitem__
            )
            for feature in dict.fromkeys([*notable, *rare_facts]):
                self._positions[feature] = _with(self._positions.get(feature, ()), position)
        return bool(notable)

    def note_pairs(self, route: Route, event: str, facts: Sequence[str]) -> bool:
        """Whether an event has not yet been seen beside one of these facts."""
        seen = self._beside.setdefault(event, set())
        if self.finds >= _MAX_PAIRS or seen.issuperset(facts):
            return False
        new = [fact for fact in facts if fact not in seen]
        seen.update(new)
        self.finds += len(new)
        rare = nsmallest(_RAREST_FACTS, new, key=lambda fact: self.counts.get(fact, 0))
        route.finds += [(len(route.commands), (event, fact)) for fact in rare]
        return True

    def note_goal(self, route: Route, goal: str, distance: float, facts: Sequence[str]) -> None:
        """Keep the positions that have come closest to a goal."""
        closest, positions = self._goals.get(goal, (distance, ()))
        if distance <= closest:
            position = Position(route, len(route.commands), tuple(facts))
            self._goals[goal] = distance, _with(positions if distance == closest else (), position)

    def dwell(self, facts: Sequence[str]) -> None:
        """Count time spent among these facts, so that a place stops being rare once it has been explored."""
        counts = self.counts
        for fact in facts:
            if counts.get(fact, 0) >= _FIRST_FEW:
                counts[fact] += 1

    def choose(self, random: Random, count: int) -> list[Position]:
        """Up to `count` positions with one config, each at a rare feature or close to a goal."""
        shelves = list(self._positions.values())
        if not shelves:
            return []
        weights = [1 / (self.counts[feature] + 4) for feature in self._positions]
        total = sum(weights)
        for distance, positions in self._goals.values():
            shelves.append(positions)
            weights.append(total * (_GOAL_WEIGHT if distance == 0 else 0.5 / len(self._goals)))
        chosen: list[Position] = []
        for shelf in random.choices(shelves, weights, k=count * 12):
            if fitting := [p for p in shelf if not chosen or p.route.config is chosen[0].route.config]:
                position = max(random.choices(fitting, k=_CONTENDERS), key=self._promise)
                self._uses[position] = self._uses.get(position, 0) + 1
                chosen.append(position)
                if len(chosen) == count:
                    break
        if len(self._uses) > _MAX_FEATURES:
            self._uses.clear()
        return [chosen[index % len(chosen)] for index in range(count)]

    def _promise(self, position: Position) -> float:
        """High where several rare facts hold at once, and lower each time that the position is used."""
        counts = self.counts
        rarest = nsmallest(12, (counts.get(fact, 1) for fact in position.facts))
        return -sum(map(log, rarest)) / max(len(rarest), 1) - 0.3 * log(1 + self._uses.get(position, 0))


def _with(positions: tuple[Position, ...], position: Position) -> tuple[Position, ...]:
    if not positions or position.length < positions[0].length:
        return position, *positions[1:]
    return positions[0], *positions[1:][2 - _POSITIONS_A_FEATURE :], position
