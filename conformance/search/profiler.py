"""Learns a game's `Profile`, by watching how its gauges change."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from .gauges import PLAYER, Gauges, Marks
from .profile import Profile, number_at

_MOST_GAUGES = 400
"""A state whose keys are ids would otherwise add gauges without end."""
_FIRST_REVIEW, _LONGEST_BETWEEN_REVIEWS = 40, 200
"""In observations. The profile is revised often at first, and then seldom enough to cost little."""
_SAMPLE = 200
"""Enough moves or jumps for their median to be steady."""
_ENOUGH_CHANGES = 4
"""A gauge that has changed less often is not judged."""

_MOST_VALUES = 40
"""A gauge with more is a quantity, such as money, and marks no progress."""
_SHORTEST_STAY = 35
"""The steps for which a gauge must keep a new value, on average, to mark progress and not a brief mode."""
_SHORTEST_SEQUEL = 3
"""A game must go on for this many steps after a change, on average, or the change is only how it ends."""
_FRAMES_A_TURN = 6
"""In real time, brief modes last this many times as many steps."""

_FALLS_OF_A_SCORE = 0.1
"""As a share of its changes. A score may be set back now and then, as on a new level."""
_CHANGES_OF_A_SCORE = 0.1
"""As a share of the observations. What rises more often is a timer."""
_BITS_ADDED_BY_A_SET = 0.7
"""A set of bits only adds bits in at least this share of its changes, and a counter in about half."""

_PLACES_ACROSS, _MOST_MOVES_A_PLACE = 12, 16
"""A room is cut into about so many places each way, but a long level into places that are soon crossed."""
_MOVES_A_JUMP = 12
"""A dash or a knock-back is shorter than this many usual moves, and a change of room is longer."""
_JUMPS_OF_A_NEW_AREA, _JUMPS_OF_AN_AREA = 0.8, 0.4
"""The share of an area's changes that come with a jump. A death may change the room and not the position."""
_RESIZING = 1.6
"""A new size gives every place a new name, so the old one stays until it is off by this factor."""
_MOVES_A_PLACE_IN_REAL_TIME = 2.5
"""On a grid, one move crosses a place."""
_STEADINESS_OF_A_CLOCK = 0.97
"""A clock may stand still in a few steps, such as those after the end."""

_TRIVIAL_DEPTH = 100
"""A mark of progress that is reached in fewer commands is worth little."""
_REMEMBERED_WORTHS = 2000
"""Bounds the memory of a cache."""

_AXIS = re.compile(
    r"(.*/)(?:(?:pos|position|tile|world|grid|player|hero|p)?_?[xyz]|row|col|column|[^/]*/[012])",
    re.IGNORECASE,
)
_CLOCK = re.compile(r"step|tick|frame|turn|time|clock", re.IGNORECASE)
_VITAL = re.compile(r".*/(?:hp|health|hearts|life|lives|hull|fuel|air|oxygen|food)", re.IGNORECASE)


@dataclass(slots=True)
class _Record:
    """How one gauge has behaved."""

    changes: int = 0
    steps_away: int = 0
    """Those spent at another value than the game began with."""
    stays_ended: int = 0
    """The changes from such a value. A key that is still carried when a game is cut off has not been lost."""
    values: set[object] = field(default_factory=set)
    low: float = math.inf
    high: float = -math.inf
    moves: int = 0
    """The changes that were seen from one step to the very next."""
    distances: list[float] = field(default_factory=list)
    """Of the first of those."""
    steady: Counter[float] = field(default_factory=Counter)
    """How often it moved by each of the first few amounts."""
    falls: int = 0
    bits_added: int = 0
    """The changes that only set further bits beside some that were set."""
    rises: list[float] = field(default_factory=list)
    """The first few."""
    jumps: int = 0
    """The moves with which the player jumped."""

    @property
    def usual_move(self) -> float:
        return sorted(self.distances)[len(self.distances) // 2]

    def note(self, old: object, new: object, *, single: bool) -> None:
        self.changes += 1
        self.moves += single
        if len(self.values) <= _MOST_VALUES:
            self.values.add(new)
        if isinstance(old, int | float) and isinstance(new, int | float) and type(new) is not bool:
            self.low, self.high = min(self.low, new, old), max(self.high, new, old)
            self.falls += new < old
            self.bits_added += type(old) is int and type(new) is int and old > 0 and not old & ~new
            if new > old and len(self.rises) < _SAMPLE:
                self.rises.append(new - old)
            if single and len(self.distances) < _SAMPLE:
                self.distances.append(abs(new - old))
            if single and (
                (amount := round(new - old, 9)) in self.steady or len(self.steady) < _ENOUGH_CHANGES
            ):
                self.steady[amount] += 1


class Profiler:
    """Watches the gauges of many games, and keeps a `Profile` up to date."""

    def __init__(self, settled: Profile | None = None) -> None:
        """One that is given a `settled` profile learns no more, so that stored cells keep their meaning."""
        self.profile = settled or Profile()
        self._learns = settled is None
        self._records: dict[str, _Record] = {}
        self._far: dict[str, float] = {}
        """For each axis, the distance past which a move is a jump."""
        self._jumps: Counter[tuple[str, ...]] = Counter()
        """What changed as the player jumped."""
        self._depths = dict(self.profile.depths)
        self._worths: dict[Marks, float] = {}
        self._surprises = 0
        self._observations = 0
        self._single_steps = 0
        self._due = _FIRST_REVIEW

    def wants_every_step(self, before: Gauges, after: Gauges) -> bool:
        """Whether a gauge has changed that might be an area, which only the very step of its change shows."""
        if not (self._learns and self.profile.axes):
            return False
        records = (self._records.get(path) for path, value in after.items() if value != before.get(path))
        return len(self._records) < _MOST_GAUGES and any(
            not one or one.moves < _ENOUGH_CHANGES for one in records
        )

    def observe(self, before: Gauges, after: Gauges, origin: Gauges, steps: int) -> None:
        """Take in some steps that changed the state."""
        if not self._learns:
            return
        records, single, changed = self._records, steps == 1, []
        for path, value in after.items():
            old = before.get(path)
            if value != old and (path in records or len(records) < _MOST_GAUGES):
                (records.get(path) or records.setdefault(path, _Record())).note(old, value, single=single)
                changed.append(path)
            if old != origin.get(path) and (record := records.get(path)):
                record.steps_away += steps
                record.stays_ended += value != old
        for path in before.keys() - after.keys():  # A word has left its list.
            if path not in origin and (record := records.get(path)):
                record.stays_ended += 1
        moved = (
            abs(number_at(after, path) - number_at(before, path)) > far for path, far in self._far.items()
        )
        if jumped := single and any(moved):
            for path in changed:
                records[path].jumps += 1
            if len(self._jumps) < _SAMPLE:
                self._jumps[tuple(changed)] += 1
        self._single_steps += single
        self._observations += 1
        # A wrong idea of the areas would give every place a wrong name, so that is put right at once.
        areas = self.profile.areas
        surprising = single and jumped == set(areas).isdisjoint(changed)
        if self._observations >= self._due or (surprising and self._surprises < _SAMPLE):
            self._surprises += surprising
            self._due = self._observations + min(self._observations, _LONGEST_BETWEEN_REVIEWS)
            self.profile = self._reviewed()

    def note_progress(self, marks: Iterable[str], length: int) -> None:
        """Take in that a game has reached these marks after so many commands."""
        for mark in marks:
            if length < self._depths.get(mark, math.inf):
                self._depths[mark] = length

    def depth(self, mark: str) -> int:
        """How hard a mark of progress is to reach. It is 0 for one that has turned out to be none."""
        return 0 if mark.partition("=")[0] in self.profile.restless else self._depths.get(mark, 0)

    def worth(self, marks: Marks) -> float:
        """How far a game has come that has all these."""
        if (worth := self._worths.get(marks)) is None:
            if len(self._worths) > _REMEMBERED_WORTHS:
                self._worths.clear()
            worth = math.fsum(math.log(1 + self.depth(mark) / _TRIVIAL_DEPTH) for mark in marks)
            self._worths[marks] = worth
        return worth

    def settled(self) -> Profile:
        """All that it has learnt."""
        depths = {mark: depth for mark in self._depths if (depth := self.depth(mark))}
        return msgspec.structs.replace(self.profile, depths=depths)

    def _reviewed(self) -> Profile:
        self._worths.clear()
        records, axes = self._records, self._axes()
        moves = {path: records[path].usual_move for path in axes}
        self._far = {
            path: max(size, _MOVES_A_JUMP * moves[path]) if size > moves[path] else 2 * size
            for path, size in axes.items()
        }
        real_time = any(size >= _MOVES_A_PLACE_IN_REAL_TIME * moves[path] for path, size in axes.items())
        vitals = {path: one.high for path, one in records.items() if one.high > 0 and _VITAL.fullmatch(path)}
        stay = _SHORTEST_STAY * (_FRAMES_A_TURN if real_time else 1)
        modes = {
            path
            for path, one in records.items()
            if one.changes >= _ENOUGH_CHANGES
            and one.steps_away < max(stay * one.stays_ended, _SHORTEST_SEQUEL * one.changes)
        }
        quantities = {path for path, one in records.items() if len(one.values) > _MOST_VALUES}
        areas = self._areas({*axes, *vitals})
        scores = self._scores({*axes, *vitals, *areas})
        restless = frozenset({*modes, *quantities, *axes, *vitals}.difference(areas))
        layout = self.profile.layout + ((axes, areas) != (self.profile.axes, self.profile.areas))
        return Profile(
            self._clocks(), axes, areas, layout, vitals, scores, restless, real_time=real_time, ready=True
        )

    def _scores(self, excluded: set[str]) -> dict[str, float]:
        """One that rises only as a game ends, as a flag for defeat does, is no score."""
        return {
            path: 0
            if one.bits_added > _BITS_ADDED_BY_A_SET * one.changes
            else sorted(one.rises)[len(one.rises) // 2]
            for path, one in self._records.items()
            if path not in excluded
            and len(one.rises) >= _ENOUGH_CHANGES
            and len(one.values) > 1
            and one.falls <= _FALLS_OF_A_SCORE * one.changes
            and one.changes
            <= min(_CHANGES_OF_A_SCORE * self._observations, one.steps_away / _SHORTEST_SEQUEL)
        }

    def _clocks(self) -> tuple[str, ...]:
        """Where nothing else ever changes, a counter may be the whole game. Then its name decides."""
        needed = max(_FIRST_REVIEW / 2, _STEADINESS_OF_A_CLOCK * self._single_steps)
        steady = [
            path for path, one in self._records.items() if max(one.steady.values(), default=0) >= needed
        ]
        return tuple(path for path in steady if len(steady) < len(self._records) or _CLOCK.search(path))

    def _axes(self) -> dict[str, float]:
        """The coordinates of whatever is named like a player, or else of what moves most often."""
        bodies: dict[str, dict[str, _Record]] = {}
        for path, record in self._records.items():
            if record.distances and (match := _AXIS.fullmatch(path)):
                bodies.setdefault(match[1], {})[path] = record

        def likelihood(owner: str) -> tuple[bool, int]:
            named = owner == "/" or bool(PLAYER.search(owner))
            return named, sum(one.changes for one in bodies[owner].values())

        sizes = {}
        for path, one in sorted(bodies[max(bodies, key=likelihood)].items()) if bodies else ():
            size = min(
                max((one.high - one.low) / _PLACES_ACROSS, one.usual_move),
                _MOST_MOVES_A_PLACE * one.usual_move,
            )
            old = self.profile.axes.get(path, 0)
            sizes[path] = old if size / _RESIZING < old < size * _RESIZING else size
        return sizes

    def _areas(self, excluded: set[str]) -> tuple[str, ...]:
        """The fewest gauges that account for the player's jumps, of those that seldom change without one."""
        records, areas, jumps = self._records, [], self._jumps
        shares = dict.fromkeys(records, _JUMPS_OF_A_NEW_AREA) | dict.fromkeys(
            self.profile.areas, _JUMPS_OF_AN_AREA
        )
        candidates = [
            path
            for path, one in records.items()
            if one.jumps >= shares[path] * one.moves > 0 and path not in excluded
        ]
        while counts := Counter(path for paths in jumps.elements() for path in paths if path in candidates):
            areas.append(
                max(counts, key=lambda path: (counts[path], path in self.profile.areas, -records[path].high))
            )
            jumps = Counter({paths: count for paths, count in jumps.items() if areas[-1] not in paths})
        return tuple(sorted(areas))
