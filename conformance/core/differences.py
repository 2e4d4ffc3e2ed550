"""Lists where two states differ, in words such as "unit 96 is missing" and "hp of unit 114"."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce

from .alignment import Link, by_content, by_id, by_position, id_field
from .equality import EXACT, Rules, Scope
from .values import ABSENT, Difference, Json, Keys, keys_of, lookup, pointer, sorted_line

MAX_DIFFERENCES = 50  # About a screenful. More would seldom help to find the fault.


def differences(
    expected: Json, actual: Json, rules: Rules = EXACT, *, lined_up: bool = True
) -> tuple[Difference, ...]:
    """The places where two states differ, in path order, up to a limit.

    Unless lists are `lined_up` by id or content, their items are compared index by index.
    """
    return tuple(_differences(Pair.of(expected, actual, rules, lined_up=lined_up), MAX_DIFFERENCES))


def differences_at(path: str, expected: Json, actual: Json, rules: Rules) -> list[Difference]:
    """The differences between the values at one JSON Pointer, which hold no ignored paths."""
    keys = keys_of(path)
    scope = reduce(Scope.child, keys, rules.top)
    return _differences(Pair(expected, actual, scope, True, keys), MAX_DIFFERENCES)


def _differences(pair: Pair, limit: int) -> list[Difference]:
    """Up to `limit` differences. A container's parts share it, so a long list crowds out no later field."""
    found = [pair.move] if pair.move else []
    if not pair.differs:
        return found
    every = sorted(pair.parts, key=lambda part: part.keys) if isinstance(pair.expected, dict) else pair.parts
    parts = [part for part in every if part.differs or part.move]
    # Where not all fit, what has come or gone tells more than one more changed field.
    chosen = sorted(range(len(parts)), key=lambda index: not parts[index].is_lone)[:limit]
    parts = [parts[index] for index in sorted(chosen)]
    if not parts:
        return [*found, pair.difference][:limit]
    if not pair.keys and isinstance(pair.expected, dict):
        return _shared(parts, limit)
    for index, part in enumerate(parts):
        found += _differences(part, max(1, limit - len(found) - (len(parts) - index - 1)))
    return found[:limit]


def _shared(fields: list[Pair], limit: int) -> list[Difference]:
    """The differences of the top-level fields, among which `limit` is dealt out in turns."""
    wanted = [_differences(field, limit) for field in fields]
    turns = sorted((turn, index) for index, places in enumerate(wanted) for turn in range(len(places)))
    shares = Counter(index for _, index in turns[:limit])
    return [
        place
        for index, (field, places) in enumerate(zip(fields, wanted, strict=True))
        for place in (places if shares[index] == len(places) else _differences(field, shares[index]))
    ]


@dataclass(frozen=True)
class Pair:
    """The values at one place in two states. `keys` lead to it in the expected one, if that has it."""

    expected: Json
    actual: Json
    scope: Scope
    lined_up: bool
    keys: Keys = ()
    item: str = ""
    """What to call the innermost list item that holds this place and has an id, such as "unit 96"."""
    item_depth: int = 0
    move: Difference | None = None
    """Set on an item that has another place in the order of its list."""

    @classmethod
    def of(cls, expected: Json, actual: Json, rules: Rules, *, lined_up: bool = True) -> Pair:
        """The pair of two whole states, without their ignored paths."""
        return cls(rules.comparable(expected), rules.comparable(actual), rules.top, lined_up)

    @cached_property
    def differs(self) -> bool:
        """Whether the two values differ under the rules."""
        return not self.scope.equal(self.expected, self.actual, {})

    @property
    def is_lone(self) -> bool:
        """Whether only one of the states has this place."""
        return self.expected is ABSENT or self.actual is ABSENT

    @property
    def difference(self) -> Difference:
        """This place as a row of a report."""
        return Difference(pointer(self.keys), self.expected, self.actual, self._note)

    @property
    def _note(self) -> str:
        if not self.item:
            return ""
        if inside := self.keys[self.item_depth :]:
            return f"{pointer(inside)[1:]} of {self.item}"
        if self.is_lone:
            return f"{self.item} is {'missing' if self.actual is ABSENT else 'extra'}"
        return self.item

    @property
    def parts(self) -> Iterator[Pair]:
        """The fields of two objects, or the items of two lists. Anything else has no parts."""
        if self.scope.known:
            return
        if isinstance(self.expected, dict) and isinstance(self.actual, dict):
            for key in self.expected | self.actual:
                yield self._part(key, self.expected.get(key, ABSENT), self.actual.get(key, ABSENT))
        elif isinstance(self.expected, list) and isinstance(self.actual, list):
            yield from (self._item(link, self._id_field) for link in self.links)

    @cached_property
    def links(self) -> list[Link]:
        """For two lists whose items are compared, which of them belong together. Anything else has none."""
        lists = isinstance(self.expected, list) and isinstance(self.actual, list)
        return self._links(self._id_field) if lists and not self.scope.known else []

    @cached_property
    def _id_field(self) -> str | None:
        return id_field(self.expected, self.actual) if self.lined_up else None

    def _part(self, key: str | int, expected: Json, actual: Json) -> Pair:
        keys = (*self.keys, key)
        return Pair(expected, actual, self.scope.child(key), self.lined_up, keys, self.item, self.item_depth)

    def _links(self, field: str | None) -> list[Link]:
        if self.scope.unordered:
            return self._unordered_links(field)
        if not self.lined_up or not self.differs:
            return by_position(len(self.expected), len(self.actual))
        if field:
            return by_id(self.expected, self.actual, field)
        return by_content(self.expected, self.actual, self.scope.child("*").outline)

    def _unordered_links(self, field: str | None) -> list[Link]:
        """Equal items are partners. So are those left over that share an id or, without ids, a turn."""
        partners = self.scope.partners(self.expected, self.actual)
        ours = [index for index in range(len(self.expected)) if index not in partners]
        theirs = sorted(set(range(len(self.actual))).difference(partners.values()))
        if field:
            places = {self.actual[index][field]: index for index in theirs}
            partners |= {i: places[key] for i in ours if (key := self.expected[i][field]) in places}
        else:
            partners |= dict(zip(ours, theirs, strict=False))
        extra = sorted(set(theirs).difference(partners.values()))
        links = [Link(index, partners.get(index)) for index in range(len(self.expected))]
        return links + [Link(None, index) for index in extra]

    def _item(self, link: Link, field: str | None) -> Pair:
        ours: Json = ABSENT if link.expected is None else self.expected[link.expected]
        theirs: Json = ABSENT if link.actual is None else self.actual[link.actual]
        index = (link.actual or 0) if link.expected is None else link.expected
        part = self._part(index, ours, theirs)
        lone = link.expected is None or link.actual is None
        if lone:
            part = replace(part, scope=EXACT.top)  # No rule excuses a list for its length.
        if field or (self.lined_up and (lone or link.moved)):
            name = _name((theirs if ours is ABSENT else ours)[field], self.keys) if field else f"item {index}"
            part = replace(part, item=name, item_depth=len(part.keys))
        if link.moved and link.expected != link.actual:
            note = f"{part.item} moved from index {link.expected} to {link.actual}"
            instead = lookup(self.actual, pointer([index]))
            part = replace(part, move=Difference(pointer(part.keys), ours, instead, note, link.actual))
        return part


def _name(identifier: str | int, keys: Keys) -> str:
    return f"{item_noun(keys)} {sorted_line(identifier)[:40]}"


def item_noun(keys: Keys) -> str:
    """What to call an item of the list at these keys: `unit` in a list called `units`."""
    plural = keys[-1] if keys and isinstance(keys[-1], str) else ""
    noun, count = re.subn(r"ies$|(?<![sueo])s$|(?<=[^hsxo]e)s$", lambda end: "y" * (end[0] == "ies"), plural)
    return noun if count else "item"
