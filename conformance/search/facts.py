"""Describes a state as coarse facts, and a step as events, so that "seldom seen" has a meaning in any game.

A fact is a path and a rounded value, with list indices merged: `/pack/*/kind=potion` or `/floor#3`. An event
is a fact that came or went, or a number that rose or fell: `/pack/*/kind=potion-` or `/floor+`.
"""

import re
from functools import lru_cache
from zlib import crc32

from ..core.values import ABSENT, Json

_EXACT_NUMBERS = 16
"""Whole numbers up to this size are kept exactly, since each level or count may have its own rule.

Larger ones are banded, or every score would be new.
"""
_LONGEST_NAME = 3
"""Text this short, such as a card or a square, is kept as it is. Longer words lose their digits."""
_LONGEST_WORD = 24
"""Longer text is taken for a board or a message, which would nearly always be new if it were one fact."""
_CACHE_SIZE = 4096
"""It bounds the memory of the caches of paths and facts, and changes no result."""
_NUMBER = re.compile(r"#[-~0-9]")
_FAMILY = re.compile(r"[=~:]|(?<!/)#")
_DIGITS = re.compile(r"[0-9]+")
_IDENTIFIER = re.compile(r"[0-9a-fA-F-]{12,}")


def rounded(number: float) -> str:
    """Name a number's band: small whole numbers are exact, and larger ones fall into ever wider bands."""
    size, sign = int(min(abs(number), 2**63)), "-" if number < 0 else ""
    bits = size.bit_length()
    if size <= _EXACT_NUMBERS:
        return f"{sign}{size}" if size == abs(number) else f"{sign}~{size}"
    if bits <= 8:
        return f"{sign}~{size >> (bits - 3) << (bits - 3)}"
    return f"{sign}~2^{bits if bits <= 16 else 32 if bits < 32 else 64}"


class _PathNode:
    """A path into a state. It caches the facts of recent values, since their text is slow to build."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.rose, self.fell = f"{path}+", f"{path}-"
        self._children: dict[str, _PathNode] = {}
        self._facts: dict[Json, tuple[str, ...]] = {}

    def child(self, key: str) -> "_PathNode":
        if (child := self._children.get(key)) is None:
            if len(self._children) > _CACHE_SIZE:
                self._children.clear()
            name = "*" if _IDENTIFIER.fullmatch(key) else _DIGITS.sub("*", key)
            child = self._children[key] = _node_at(f"{self.path}/{name}")
        return child

    def facts(self, value: Json) -> tuple[str, ...]:
        key = repr(value) if value is True or value is False else value  # True and 1 are one key.
        if (facts := self._facts.get(key)) is None:
            if len(self._facts) > _CACHE_SIZE:
                self._facts.clear()
            facts = self._facts[key] = tuple(self.path + label for label in _labels(value))
        return facts


@lru_cache(maxsize=_CACHE_SIZE)
def _node_at(path: str) -> _PathNode:
    return _PathNode(path)


def _labels(value: Json) -> list[str]:
    if type(value) in (int, float):
        return [f"#{rounded(value)}"]
    if not isinstance(value, str) or len(value) <= _LONGEST_NAME:
        return [f"={value}"]
    if _IDENTIFIER.fullmatch(value):
        return []
    if len(value) > _LONGEST_WORD or not value[0].isalpha():  # A board or a row of a map: count its pieces.
        return [f"~{character}" for character in value[:200] if not character.isdigit()]
    word = _DIGITS.sub("", value)
    return [f"={word}" if word.isascii() else f"={crc32(word.encode(errors='replace')) % 16}"]


class Facts:
    """The facts of one game's present state. Following a step costs only as much as the step changed."""

    def __init__(self, state: Json) -> None:
        self.state: Json = ABSENT
        self._counts: dict[str, int] = {}
        self.held: dict[str, str] = {}
        """Each fact that holds, with the same fact and how often it holds, as in `/hand/*=ace x2`."""
        self.follow(state)

    def fork(self) -> "Facts":
        """Return an independent copy."""
        fork = Facts.__new__(Facts)
        fork.state, fork._counts, fork.held = self.state, {**self._counts}, {**self.held}
        return fork

    def follow(self, state: Json) -> tuple[list[str], list[str]]:
        """Move to the next state. Returns the events, and the counted facts that have begun to hold."""
        difference = _Difference()
        difference.compare(_node_at(""), self.state, state)
        self.state = state
        events, begun = difference.events, []
        for fact, change in difference.changes.items():
            if not change:
                continue
            count = self._counts[fact] = self._counts.get(fact, 0) + change
            counted, came, went = _spellings(fact, count)
            if not count:
                del self.held[fact], self._counts[fact]
            elif counted != self.held.get(fact):
                self.held[fact] = counted
                begun.append(counted)
            if came:
                events.append(came if change > 0 else went * (1 if change == -1 else 2))
        return list(dict.fromkeys(events)), begun


@lru_cache(maxsize=2**16)
def _spellings(fact: str, count: int) -> tuple[str, str, str]:
    """A fact with its count, and the events of its coming and going. Numbers have events of their own."""
    if _NUMBER.search(fact):
        return fact, "", ""
    counted = fact if count <= 1 else f"{fact} x{count if count <= 4 else 1 << (count - 1).bit_length()}"
    return counted, f"{fact}+", f"{fact}-"


@lru_cache(maxsize=2**16)
def family(feature: str) -> str:
    """Return what a feature shares with its alternatives: a fact's path, or an event's kind of command."""
    return _FAMILY.split(feature, maxsplit=1)[0]


class _Difference:
    """Collects the events between two states, and how the count of each fact changed."""

    def __init__(self) -> None:
        self.changes: dict[str, int] = {}
        self.events: list[str] = []

    def compare(self, node: _PathNode, old: Json, new: Json) -> None:
        kind = type(new)
        if kind is not type(old) or kind not in (dict, list):
            self._count(node, old, -1)
            self._count(node, new, 1)
            if kind is int and type(old) is int:
                self.events.append(node.rose if new > old else node.fell)
        elif kind is dict:
            for key, item in new.items():
                if item != (before := old.get(key, ABSENT)):
                    self.compare(node.child(key), before, item)
            if old.keys() != new.keys():
                for key in old:
                    if key not in new:
                        self._count(node.child(key), old[key], -1)
                self._resize(node, old, new)
        elif len(old) == len(new):
            items = node.child("*")
            for before, item in zip(old, new, strict=True):
                if item != before:
                    self.compare(items, before, item)
        else:
            self._splice(node.child("*"), old, new)
            self._resize(node, old, new)

    def _splice(self, items: _PathNode, old: list[Json], new: list[Json]) -> None:
        """Count what lies between the start and the end that two lists share."""
        start, end, shorter = 0, 0, min(len(old), len(new))
        while start < shorter and old[start] == new[start]:
            start += 1
        while end < shorter - start and old[-1 - end] == new[-1 - end]:
            end += 1
        for values, change in ((old, -1), (new, 1)):
            for value in values[start : len(values) - end]:
                self._count(items, value, change)

    def _resize(self, node: _PathNode, old: Json, new: Json) -> None:
        if len(old) != len(new):
            self.compare(node.child("(size)"), len(old), len(new))

    def _count(self, node: _PathNode, value: Json, change: int) -> None:
        kind = type(value)
        if kind is dict:
            for key, item in value.items():
                self._count(node.child(key), item, change)
        elif kind is list:
            items = node.child("*")
            for item in value:
                self._count(items, item, change)
        elif value is not ABSENT:
            changes = self.changes
            for fact in node.facts(value):
                changes[fact] = changes.get(fact, 0) + change
        if kind is dict or kind is list:
            self._count(node.child("(size)"), len(value), change)
