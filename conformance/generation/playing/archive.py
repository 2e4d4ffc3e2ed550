"""What the search has seen, and positions from which to go on."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from math import log, sqrt
from random import Random
from typing import Self

from .facts import family
from .games import Feature, Position, Route
from .stages import Stages

_FIRST_FEW = 3
_RARE = 10
_POSITIONS_A_FEATURE = 8
_RAREST_FACTS = 4
_CONTENDERS = 3
_WEIGHT_OF_STALENESS = 0.4
_GOAL_WEIGHT = 0.03
_WEIGHT_OF_STAGES = 0.7
"""All of them together, beside all the features."""
_MAX_FEATURES = 20_000
_MAX_PAIRS = 400_000
_MAX_LEADS = 200


class Archive:
    """Counts facts and events, and files each step that shows something new under what is rarest about it.

    A step is new if it shows a feature for one of the first few times, or its rarest event for the first time
    beside some fact or other event. The pairs are what make a potion drunk at full health differ from any
    other potion.
    """

    def __init__(self) -> None:
        self.counts: dict[str, int] = {}
        self.finds = 0
        """How many features and pairs there are."""
        self.stages = Stages()
        self._families: Counter[str] = Counter()
        self._commonness: dict[str, float] = {}
        """The counts as they were at the start of the round, raised for a feature with many alternatives.

        An id or a coordinate has many values that are each rare, and must not outweigh the one that matters.
        """
        self._beside: dict[str, set[str]] = {}
        self._positions: dict[str, tuple[Position, ...]] = {}
        """For each feature, the shortest way to it and then those that look most fruitful."""
        self._leads: list[tuple[Feature, Position]] = []
        """Steps that showed a new pair, and have not been probed."""
        self._goals: dict[str, tuple[float, tuple[Position, ...]]] = {}
        self._uses: dict[Position, int] = {}
        self._starts: Counter[str | None] = Counter()
        """How many games have gone on from each feature. One that stays rare must not take them all."""

    def fork(self) -> Self:
        """A copy that goes its own way."""
        fork = copy(self)
        for name, value in vars(self).items():
            setattr(fork, name, copy(value))
        fork._beside = {event: {*facts} for event, facts in self._beside.items()}
        fork.stages = self.stages.fork()
        return fork

    def refresh(self) -> None:
        """Bring the weights up to date with the counts."""
        self.stages.review()
        crowds = {name: sqrt(size) for name, size in self._families.items()}
        self._commonness = {one: (count + 3) * crowds[family(one)] for one, count in self.counts.items()}

    def features(self) -> set[Feature]:
        return {*self.counts, *((event, other) for event, others in self._beside.items() for other in others)}

    def alternatives(self, feature: str) -> int:
        return max(self._families[family(feature)], 1)

    def weight(self, feature: Feature) -> float:
        """How much a feature is worth reaching: the more, the less it has been seen."""
        if isinstance(feature, str):
            return 1 / sqrt(self._commonness.get(feature, 1))
        event, other = feature
        return self.weight(event) * (0.5 if family(other) == family(event) else sqrt(self.weight(other)))

    def note(
        self,
        route: Route,
        events: Sequence[str],
        begun: Sequence[str],
        before: Sequence[str],
        after: Sequence[str],
    ) -> bool:
        """Take in a route's last step, given the facts that held before and after it. True if it is rare."""
        counts, length = self.counts, len(route.commands)
        notable, rare = [], False
        for feature in (*events, *begun):
            count = counts.get(feature, 0)
            if not count and not self._admit(feature):
                continue
            counts[feature] = count + 1
            rare = rare or count < _RARE
            if count < _FIRST_FEW or length < self._positions[feature][0].length * 0.9:
                route.finds.append((length, feature))
                notable.append(feature)
        known = [event for event in events if event in counts]
        rarest = min(known, key=counts.__getitem__, default=None)
        pair = rarest and self.note_pairs(route, rarest, [*before, *known])
        if rarest and pair:
            notable.append(rarest)
        if notable:
            position = Position(route, length, self._rarest(after, 3 * _RAREST_FACTS), rarest)
            for feature in dict.fromkeys([*notable, *position.rare_facts[:_RAREST_FACTS]]):
                self._positions[feature] = self._with(self._positions.get(feature, ()), position)
            if pair:
                self._leads.append((pair, position))
        return rare

    def note_pairs(self, route: Route, event: str, others: Sequence[str]) -> Feature | None:
        """The best pair that an event makes with these features, of those that have not been seen before."""
        seen = self._beside.setdefault(event, set())
        if self.finds >= _MAX_PAIRS or seen.issuperset(others):
            return None
        new = [other for other in others if other not in seen]
        seen.update(new)
        self.finds += len(new)
        pairs = sorted(((event, other) for other in new), key=self.weight, reverse=True)[: 2 * _RAREST_FACTS]
        route.finds += [(len(route.commands), pair) for pair in pairs]
        return pairs[0]

    def note_goal(self, route: Route, goal: str, distance: float, facts: Sequence[str]) -> None:
        """Keep the positions that have come closest to a goal."""
        closest, positions = self._goals.get(goal, (distance, ()))
        if distance <= closest:
            position = Position(route, len(route.commands), self._rarest(facts, 3 * _RAREST_FACTS))
            self._goals[goal] = distance, self._with(positions if distance == closest else (), position)

    def dwell(self, facts: Sequence[str]) -> None:
        """Count time spent among these facts, so that a place stops being rare once it has been explored."""
        counts = self.counts
        for fact in facts:
            if counts.get(fact, 0) >= _FIRST_FEW:
                counts[fact] += 1

    def choose(self, random: Random, count: int) -> list[Position]:
        """Up to `count` positions with one config, each at a rare feature or close to a goal."""
        features: list[str | None] = list(self._positions)
        shelves: list[Sequence[Position]] = list(self._positions.values())
        if not shelves:
            return []
        weights = [
            1 / self._commonness[one] / (1 + self._starts[one] / (self.counts[one] + 3))
            for one in self._positions
        ]
        total, stages = sum(weights), list(self.stages.shelves())
        scale = _WEIGHT_OF_STAGES * total / (sum(weight for _, weight in stages) or 1)
        for ways, weight in stages:
            shelves.append(ways)
            features.append(None)
            weights.append(weight * scale)
        for distance, positions in self._goals.values():
            shelves.append(positions)
            features.append(None)
            weights.append(total * (_GOAL_WEIGHT if distance == 0 else 0.5 / len(self._goals)))
        chosen: list[Position] = []
        for feature, shelf in random.choices([*zip(features, shelves, strict=True)], weights, k=count * 12):
            if fitting := [p for p in shelf if not chosen or p.route.config is chosen[0].route.config]:
                position = max(random.choices(fitting, k=_CONTENDERS), key=self._promise)
                self._uses[position] = self._uses.get(position, 0) + 1
                self._starts[feature] += 1
                chosen.append(position)
                if len(chosen) == count:
                    break
        if len(self._uses) > _MAX_FEATURES:
            self._uses.clear()
        return [chosen[index % len(chosen)] for index in range(count)]

    def take_leads(self, random: Random, count: int) -> list[Position]:
        """Up to `count` of the most unusual steps that have not been probed, with one config."""
        leads = sorted(
            self._leads, key=lambda lead: self.weight(lead[0]) * random.uniform(0.3, 1), reverse=True
        )
        del leads[_MAX_LEADS:]
        taken = [one for _, one in leads if one.route.config is leads[0][1].route.config][:count]
        self._leads = [lead for lead in leads if lead[1] not in taken]
        return taken

    def _admit(self, feature: str) -> bool:
        if len(self.counts) >= _MAX_FEATURES:
            return False
        self.finds += 1
        self._families[family(feature)] += 1
        self._commonness[feature] = 4 * sqrt(self._families[family(feature)])
        return True

    def _rarest(self, facts: Sequence[str], count: int) -> list[str]:
        commonness = self._commonness
        return sorted(filter(commonness.__contains__, facts), key=commonness.__getitem__)[:count]

    def _promise(self, position: Position) -> float:
        """High where several rare facts hold at once, and where the position is fresh."""
        rarest = [*map(self._commonness.__getitem__, position.rare_facts)]
        return -sum(map(log, rarest)) / max(len(rarest), 1) - _WEIGHT_OF_STALENESS * log(
            self._staleness(position)
        )

    def _staleness(self, position: Position) -> float:
        """Low just after a rare event, which is often progress, and higher each time the position is used."""
        return sqrt(self.counts.get(position.event or "", 1)) * (1 + self._uses.get(position, 0))

    def _with(self, positions: tuple[Position, ...], new: Position) -> tuple[Position, ...]:
        if not positions or new.length < positions[0].length:
            return new, *positions[1:]
        if new.is_a_detour_beside(positions[0]):
            return positions
        shortest, *others = *positions, new
        if len(others) >= _POSITIONS_A_FEATURE:
            others.remove(max(others, key=self._staleness))
        return shortest, *others
