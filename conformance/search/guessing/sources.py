"""Finds the places in a state from which a command's argument can be taken."""

from collections.abc import Iterator
from random import Random
from typing import Literal, NamedTuple

from ...core.values import ABSENT, Json, at
from .traits import Traits

Path = tuple[str | int | None, ...]
"""Keys into a state. `None` stands for any item of a list, or any entry of a map."""

_HIGHEST_ODDS = 1 / 3
"""The cap on a source's odds, so that a field with one accepted value cannot crowd out a list with many."""
_SHORT_LIST = 3
"""A list this short may be coordinates, so each of its places is also a source of its own."""
_ITEMS_READ = 64
"""How many items of a list or map are read, which bounds the cost of a lesson on a large state."""
_SHARE_OF_OWN_PICKS = 0.2
"""How often an argument chooses its own item of a list, since two arguments may name different units."""


class Source(NamedTuple):
    """A place in a state that may give an argument.

    The argument is the `value` at the path, a number `near` it or `up to` it, or a `key` or index into it.
    """

    way: Literal["value", "near", "up to", "key"]
    path: Path

    def draw(
        self,
        state: Json,
        random: Random,
        picks: dict[Path, tuple[Path, Json]],
        traits: Traits | None = None,
        *,
        strictly: bool = False,
    ) -> Json:
        """Draw a value from the state, or `ABSENT` if it has none there.

        The arguments of one command share `picks`, so that x and y are of one unit. `traits` guide the choice
        in the innermost list.
        """

        def choose(container: Json, depth: int) -> Json:
            if traits and traits.telling and type(container) is list and depth == self._innermost:
                return traits.pick(container, state, random, strictly=strictly)
            return _any_key(container, random)

        value = state
        for depth, key in enumerate(self.path):
            if key is None and value and type(value) in (list, dict):
                picked_for, key = picks.get(self.path[:depth], (self.path, None))
                if picked_for == self.path or random.random() < _SHARE_OF_OWN_PICKS:
                    key = choose(value, depth)
                    picks[self.path[:depth]] = self.path, key
            try:
                value = value[key]
            except (LookupError, TypeError):
                return ABSENT
        if self.way == "key":
            key = choose(value, len(self.path)) if value and type(value) in (list, dict, str) else None
            return ABSENT if key is None else key
        if self.way == "value" or type(value) is not int:
            return value
        return value + random.choice((-1, 1)) if self.way == "near" else random.randint(1, max(value, 1))

    def choice(self, state: Json, argument: Json) -> tuple[Json, list[Json]] | None:
        """Find the item of a list that an argument came from, and that list, if just one item fits."""
        if (depth := self._innermost) is None or self.way not in ("value", "key"):
            return None
        lists = [state]
        for key in self.path[:depth]:
            lists = [part for one in lists for part in (_items(one) if key is None else [at(one, (key,))])]
        rest = tuple(key for key in self.path[depth + 1 :] if key is not None)
        found = [
            (item, items)
            for items in lists
            if type(items) is list
            for index, item in enumerate(items)
            if (index if self.way == "key" else at(item, rest)) == argument
        ]
        return found[0] if len(found) == 1 else None

    @property
    def _innermost(self) -> int | None:
        """How many keys lead to the last list in which an item must be chosen."""
        if self.way == "key":
            return len(self.path)
        return len(self.path) - 1 - self.path[::-1].index(None) if None in self.path else None


def _items(container: Json) -> list[Json]:
    return [*container.values()] if type(container) is dict else container if type(container) is list else []


def _any_key(container: Json, random: Random) -> Json:
    index = int(random.random() * len(container))
    return list(container)[index] if type(container) is dict else index


def contents(state: Json) -> dict[Path, list[Json]]:
    """Collect every value that a state holds, by path."""
    found: dict[Path, list[Json]] = {}

    def visit(value: Json, path: Path) -> None:
        found.setdefault(path, []).append(value)
        if type(value) is list:
            for index, item in enumerate(value[:_ITEMS_READ]):
                visit(item, (*path, None))
                if len(value) <= _SHORT_LIST and type(item) not in (list, dict):  # Perhaps a tuple.
                    visit(item, (*path, index))
        elif type(value) is dict:
            is_map = any(character.isdigit() for key in value for character in key[-2:])
            for key, item in list(value.items())[:_ITEMS_READ]:
                visit(item, (*path, None if is_map and path else key))

    visit(state, ())
    return found


def explanations(argument: Json, held: dict[Path, list[Json]]) -> Iterator[tuple[Source, float]]:
    """Give each source that could have given an argument, with the odds that it would."""
    for path, values in held.items():
        odds = {"value": 0.0, "near": 0.0, "up to": 0.0, "key": 0.0}
        for value in values:
            kind = type(value)
            if kind is type(argument) and value == argument:
                odds["value"] += 1
            if type(argument) is int:
                if kind is int:
                    odds["near"] += (abs(value - argument) == 1) / 2
                    odds["up to"] += 1 / value if 0 < argument <= value else 0
                elif (kind is list or (kind is str and len(values) > 1)) and 0 <= argument < len(value):
                    odds["key"] += 1 / len(value)
            elif kind is dict and type(argument) is str and argument in value:
                odds["key"] += 1 / len(value)
        for way in ("value", "near", "up to", "key"):
            if odds[way]:
                yield Source(way, path), min(odds[way] / len(values), _HIGHEST_ODDS)
