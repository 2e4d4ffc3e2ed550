"""Decides whether two states are equal, for every command, the shrinker and the pages.

>>> rules = Rules(tolerance={"/units/*/facing": 1e-6}, unordered=("/hand",))
>>> rules.equal({"hand": [1, 2]}, {"hand": [2, 1]})
True
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, reduce
from typing import Literal, NamedTuple, Self, TypeAlias

from .lossless import LongFraction
from .matching import Coordinate, pair_off
from .values import ABSENT, MAX_INTEGER, Json, as_double, keys_of, same, without

RuleKind: TypeAlias = Literal["tolerance", "unordered", "known-difference"]

_NUMBERS = (int, float, LongFraction)


class Rule(NamedTuple):
    """One tolerance, unordered list or known difference, by its path."""

    kind: RuleKind
    path: str


Gaps: TypeAlias = dict[Rule, float]
"""The rules that made two values equal. A tolerance has the largest gap that it let by, the others 0."""


@dataclass(frozen=True)
class Rules:
    """How two states are compared. Each path is a JSON Pointer in which `*` is any key or index."""

    ignore: Sequence[str] = ()
    tolerance: Mapping[str, float] = field(default_factory=dict)
    """How far the numbers at or under a path may be apart. The longest path that matches decides."""
    unordered: Sequence[str] = ()
    """Lists whose items may come in any order."""
    known: Sequence[str] = ()
    """Known differences: left out like ignored paths, but noticed."""
    doubles: bool = False
    """Every number is a double, so that two large integers may also be spellings of one value."""

    def comparable(self, state: Json) -> Json:
        """A state without the ignored paths."""
        return reduce(without, self._ignored, state)

    def equal(self, expected: Json, actual: Json) -> bool:
        """Whether two states are equal under these rules."""
        return self.forgiven(expected, actual) is not None

    def forgiven(self, expected: Json, actual: Json) -> Gaps | None:
        """The rules that it takes to make two states equal, or `None` if they differ even so."""
        gaps: Gaps = {}
        if same(expected, actual):
            return gaps
        return gaps if self.top.equal(self.comparable(expected), self.comparable(actual), gaps) else None

    @cached_property
    def _ignored(self) -> list[tuple[str, ...]]:
        return [keys_of(path) for path in self.ignore]

    @cached_property
    def top(self) -> Scope:
        """The scope of a whole state."""
        rules = [
            *(Rule("tolerance", path) for path in self.tolerance),
            *(Rule("unordered", path) for path in self.unordered),
            *(Rule("known-difference", path) for path in self.known),
        ]
        return Scope(self, [(rule, keys_of(rule.path)) for rule in rules])

    def to_json(self) -> dict[str, Json]:
        fields = {
            "ignore": list(self.ignore),
            "tolerance": dict(self.tolerance),
            "unordered": list(self.unordered),
            "known": list(self.known),
            "doubles": self.doubles,
        }
        return {name: value for name, value in fields.items() if value}

    @classmethod
    def from_json(cls, fields: Json) -> Self:
        return cls(
            **fields | {name: tuple(fields.get(name, ())) for name in ("ignore", "unordered", "known")}
        )


EXACT = Rules()


class Scope:
    """The rules that apply at one place in a state. Its values have already lost their ignored paths."""

    def __init__(
        self, rules: Rules, pending: Sequence[tuple[Rule, tuple[str, ...]]], tolerance: Rule | None = None
    ) -> None:
        """`pending` has each rule that may yet apply, with the keys that lead from here to its place."""

        def here(kind: RuleKind) -> list[Rule]:
            return [rule for rule, keys in pending if rule.kind == kind and not keys]

        self.known = here("known-difference")
        self.unordered = here("unordered")
        self.tolerance = min(
            here("tolerance"), key=lambda rule: rules.tolerance[rule.path], default=tolerance
        )
        self._gap = Decimal(repr(rules.tolerance[self.tolerance.path] if self.tolerance else 0))
        self._rules = rules
        self._pending = [(rule, keys) for rule, keys in pending if keys]
        self._named = {keys[0] for _, keys in self._pending}
        self._children: dict[str, Scope] = {}

    def child(self, key: str | int) -> Scope:
        """The scope of a field or an item. Only `*` leads to the items of an unordered list."""
        name = str(key) if str(key) in self._named and not (self.unordered and type(key) is int) else "*"
        if name not in self._children:
            pending = [(rule, keys[1:]) for rule, keys in self._pending if keys[0] in ("*", name)]
            self._children[name] = Scope(self._rules, pending, self.tolerance)
        return self._children[name]

    def equal(self, expected: Json, actual: Json, gaps: Gaps) -> bool:
        """Whether two values are equal here. The rules that it takes are added to `gaps`."""
        if same(expected, actual):
            return True
        if self.known:
            gaps.update(dict.fromkeys(self.known, 0))
            return True
        if isinstance(expected, dict) and isinstance(actual, dict):
            return all(
                self.child(key).equal(expected.get(key, ABSENT), actual.get(key, ABSENT), gaps)
                for key in expected | actual
            )
        if isinstance(expected, list) and isinstance(actual, list):
            return len(expected) == len(actual) and self._equal_lists(expected, actual, gaps)
        numbers = type(expected) in _NUMBERS and type(actual) in _NUMBERS
        return numbers and self._equal_numbers(expected, actual, gaps)

    def _equal_numbers(self, expected: float, actual: float, gaps: Gaps) -> bool:
        doubles = self._rules.doubles or float in (type(expected), type(actual))
        if doubles and as_double(expected) == as_double(actual):
            return True
        if self.tolerance is None:
            return False
        # In decimal, as the user wrote the tolerance: 0.4 is then within 0.1 of 0.3.
        gap = abs(Decimal(str(expected)) - Decimal(str(actual)))
        if not gap.is_finite() or gap > self._gap:
            return False
        gaps[self.tolerance] = max(float(gap), gaps.get(self.tolerance, 0))
        return True

    def _equal_lists(self, expected: list[Json], actual: list[Json], gaps: Gaps) -> bool:
        partners = self.partners(expected, actual) if self.unordered else None
        if partners is not None:
            if len(partners) < len(expected):
                return False
            if any(ours != theirs for ours, theirs in partners.items()):
                gaps.update(dict.fromkeys(self.unordered, 0))
                actual = [actual[partners[index]] for index in range(len(actual))]
        return all(
            self.child(index).equal(*pair, gaps)
            for index, pair in enumerate(zip(expected, actual, strict=True))
        )

    def partners(self, expected: Sequence[Json], actual: Sequence[Json]) -> dict[int, int]:
        """Pair off as many equal items of an unordered list as can be: their indices on the two sides."""
        scope = self.child(0)
        pairs = zip(expected, actual, strict=False)
        in_place = {index: index for index, pair in enumerate(pairs) if scope.equal(*pair, {})}
        if len(in_place) == len(expected):
            return in_place
        alike: dict[str, list[dict[int, list[Coordinate]]]] = defaultdict(lambda: [{}, {}])
        for side, items in enumerate((expected, actual)):
            for index, item in enumerate(items):
                alike[scope.outline(item)][side][index] = list(scope.coordinates(item))

        def equal(ours: int, theirs: int) -> bool:
            return scope.equal(expected[ours], actual[theirs], {})

        partners: dict[int, int] = {}
        for ours, theirs in alike.values():
            partners |= pair_off(ours, theirs, equal)
        return partners

    def coordinates(self, value: Json) -> Iterator[Coordinate]:
        """The numbers that an outline leaves out for their tolerance, in one order for all that share it."""
        if self.known:
            return
        if isinstance(value, dict):
            for key in sorted(value):
                yield from self.child(key).coordinates(value[key])
        elif isinstance(value, list):
            inner = [one for index, item in enumerate(value) for one in self.child(index).coordinates(item)]
            if self.unordered and inner:  # Only its least and its greatest are the same in any order.
                values, widest = [one.value for one in inner], max(one.tolerance for one in inner)
                inner = [Coordinate(min(values), widest), Coordinate(max(values), widest)]
            yield from inner
        elif self.tolerance and type(value) in _NUMBERS:
            number = Decimal(str(value))
            # Past this bound, two spellings of one double may be further apart than the tolerance.
            bound = Decimal(MAX_INTEGER)
            yield Coordinate(bound if number.is_nan() else max(-bound, min(number, bound)), self._gap)

    def outline(self, value: Json) -> str:
        """A text that equal values share: the value without what the rules leave loose."""
        if self.known:
            return ""
        if isinstance(value, dict):
            fields = ((key, self.child(key).outline(value[key])) for key in sorted(value))
            return "{" + ",".join(f"{key!r}:{text}" for key, text in fields if text) + "}"
        if isinstance(value, list):
            items = [self.child(index).outline(item) for index, item in enumerate(value)]
            return "[" + ",".join(sorted(items) if self.unordered else items) + "]"
        if self.tolerance and type(value) in _NUMBERS:
            return "~"
        if type(value) in (int, float):
            number = as_double(value)
            return repr(int(number) if number % 1 == 0 else number)
        return repr(value)
