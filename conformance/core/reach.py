"""How far into a game a run's commands went."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Self

from .goals import Goal
from .values import Json

_MAX_KINDS = 100
"""Past this, the kinds are free text or numbers, and the rest are counted together."""
_ALMOST_NEVER, _OFTEN_ENOUGH = 0.01, 100
"""A kind that worked at most once in a hundred tries was hardly checked, unless it did so this often."""


@dataclass
class Finds:
    """The new situations that a search met, each with the number of games that it took to meet it.

    Batches search apart, and meet the same things. So each is kept by a hash, and parts add up exactly.
    """

    cases: int = 0
    """The number of the campaign's last case that was played."""
    firsts: dict[str, int] = field(default_factory=dict)
    """By hash, the number of the case by which it had been met."""

    def note(self, features: Iterable[str], cases: int) -> None:
        """Record the situations that had been met once so many cases were played."""
        self.cases = cases
        for feature in features:
            self.firsts.setdefault(f"{zlib.crc32(feature.encode(errors='replace')):08x}", cases)

    def __add__(self, other: "Finds") -> "Finds":
        earlier = {key: at for key, at in other.firsts.items() if at < self.firsts.get(key, at + 1)}
        return Finds(max(self.cases, other.cases), self.firsts | earlier)

    def to_json(self) -> dict[str, Json]:
        keys = defaultdict(list)
        for key, at in sorted(self.firsts.items()):
            keys[at].append(key)
        found = [{"by": at, "count": len(keys[at]), "hashes": " ".join(keys[at])} for at in sorted(keys)]
        return {"cases": self.cases, "found": found}

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(
            fields["cases"], {key: one["by"] for one in fields["found"] for key in one["hashes"].split()}
        )


@dataclass
class Reach:
    """How far play went in one suite: commands by kind and effect, the games' lengths, and the goals."""

    tried: Counter[str] = field(default_factory=Counter)
    effective: Counter[str] = field(default_factory=Counter)
    """By kind, the commands that changed the state."""
    longest: int = 0
    """The most such commands in one case."""
    unobserved: int = 0
    """In an earlier release's report, the commands of cases that were compared at their last state alone."""
    strides: int = 0
    """The commands that were played blind: compared, but not studied for whether they had an effect."""
    goals: Counter[str] = field(default_factory=Counter)
    """The cases that reached each goal."""
    required: frozenset[str] = frozenset()
    listed: set[str] = field(default_factory=set)
    """The kinds of which a legal move was played. Such a command has worked, even if it did nothing."""
    refusals: dict[str, str] = field(default_factory=dict)
    """For each kind that was refused, the reason that the reference first gave."""
    lengths: Counter[int] = field(default_factory=Counter)
    """Games by their effective commands, rounded down to a power of two."""
    finds: Finds = field(default_factory=Finds)

    @classmethod
    def blank(cls, kinds: Iterable[str], goals: Iterable[Goal]) -> Self:
        """A count of zero for each kind and goal, so that one which never comes up is reported."""
        goals = list(goals)
        return cls(
            tried=Counter(dict.fromkeys(kinds, 0)),
            goals=Counter({goal.name: 0 for goal in goals}),
            required=frozenset(goal.name for goal in goals if goal.required),
        )

    def count(self, kind: str, *, effective: bool, length: int = 0) -> None:
        """Count one command, which brought its game to `length` effective ones."""
        if kind not in self.tried and len(self.tried) >= _MAX_KINDS:
            kind = "(others)"
        self.tried[kind] += 1
        if effective:
            self.effective[kind] += 1
            self.longest = max(self.longest, length)

    def count_game(self, length: int) -> None:
        """Count a finished game by its effective commands."""
        self.lengths[1 << length.bit_length() >> 1] += 1

    def add(self, other: "Reach") -> None:
        """Take in the counts of another part of the run."""
        self.tried.update(other.tried)  # Unlike `+`, this keeps a count of zero.
        self.effective.update(other.effective)
        self.goals.update(other.goals)
        self.lengths.update(other.lengths)
        self.longest = max(self.longest, other.longest)
        self.unobserved += other.unobserved
        self.strides += other.strides
        self.required |= other.required
        self.listed |= other.listed
        self.refusals = other.refusals | self.refusals
        self.finds += other.finds

    def __add__(self, other: "Reach") -> "Reach":
        total = Reach()
        total.add(self)
        total.add(other)
        return total

    @property
    def compared(self) -> int:
        """All the commands that were played, whether or not their effect was studied."""
        return self.tried.total() + self.strides + self.unobserved

    @property
    def missed(self) -> list[str]:
        """The required goals that no case reached."""
        return sorted(goal for goal in self.required if not self.goals[goal])

    def idle_kinds(self) -> Iterator[tuple[str, int, int]]:
        """Each kind that never or almost never worked, with how often it was tried and how often it did."""
        for kind, tried in sorted(self.tried.items()):
            if kind not in self.listed and self.effective[kind] <= min(tried * _ALMOST_NEVER, _OFTEN_ENOUGH):
                yield kind, tried, self.effective[kind]

    def to_json(self) -> dict[str, Json]:
        return {
            "commands": self.tried.total(),
            "effective": self.effective.total(),
            "longest": self.longest,
            "kinds": {
                kind: {"tried": tried, "effective": self.effective[kind]}
                | ({"listed": True} if kind in self.listed else {})
                | ({"refusal": self.refusals[kind]} if kind in self.refusals else {})
                for kind, tried in sorted(self.tried.items())
            },
            "unobserved": self.unobserved,
            "strides": self.strides,
            "goals": {
                goal: {"reached": count, "required": goal in self.required}
                for goal, count in sorted(self.goals.items())
            },
            "lengths": {str(length): games for length, games in sorted(self.lengths.items())},
            "discoveries": self.finds.to_json(),
        }

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        kinds, goals = fields["kinds"], fields["goals"]
        return cls(
            Counter({kind: counts["tried"] for kind, counts in kinds.items()}),
            Counter({kind: counts["effective"] for kind, counts in kinds.items()}),
            fields["longest"],
            fields["unobserved"],
            fields.get("strides", 0),
            Counter({name: goal["reached"] for name, goal in goals.items()}),
            frozenset(name for name, goal in goals.items() if goal["required"]),
            {kind for kind, counts in kinds.items() if counts.get("listed")},
            {kind: counts["refusal"] for kind, counts in kinds.items() if "refusal" in counts},
            Counter({int(length): games for length, games in fields.get("lengths", {}).items()}),
            Finds.from_json(fields["discoveries"]) if "discoveries" in fields else Finds(),
        )
