"""Goals: states that a user wants the search to reach, named in `suite.toml`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from .values import Json, keys_of, pointer, same


@dataclass(frozen=True)
class Goal:
    """A named set of conditions on a state."""

    name: str
    conditions: Mapping[tuple[str, ...], Json]
    """For each path, where `*` is any key or index, a value or a table of `min`, `max` and `not`."""
    required: bool = False

    @classmethod
    def from_table(cls, name: str, table: Json) -> Self:
        """The goal in one table under `[goals]`."""
        conditions = {keys_of(path): wanted for path, wanted in table["state"].items()}
        return cls(name, conditions, table.get("required", False))

    def distance(self, state: Json) -> float:
        """How far a state is from the goal: 0 if it is met, and up to 1 for each unmet condition."""
        return sum(
            min((_distance(value, wanted) for value in _matches(state, keys)), default=1)
            for keys, wanted in self.conditions.items()
        )

    def paths_absent_from(self, states: Sequence[Json]) -> list[str]:
        """The goal's paths that none of the states has, which may be misspelt."""
        return [
            pointer(keys)
            for keys in self.conditions
            if not any(True for state in states for _ in _matches(state, keys))
        ]


def _matches(value: Json, keys: tuple[str, ...]) -> Iterator[Json]:
    if not keys:
        yield value
    elif isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if keys[0] in ("*", str(key)):
                yield from _matches(item, keys[1:])


def _distance(value: Json, wanted: Json) -> float:
    if type(wanted) in (int, float):
        wanted = {"min": wanted, "max": wanted}
    if not isinstance(wanted, dict):
        return 0 if same(value, wanted) else 1
    if "not" in wanted:
        return 1 if value is None or same(value, wanted["not"]) else 0
    number = len(value) if isinstance(value, list | dict) else value
    if type(number) not in (int, float):
        return 1
    gap: float = max(wanted.get("min", -math.inf) - number, number - wanted.get("max", math.inf), 0)
    return math.log1p(gap) / (1 + math.log1p(gap))
