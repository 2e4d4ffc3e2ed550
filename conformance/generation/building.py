"""Building values for a JSON Schema from a random source, spread so as to find porting faults."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from random import Random
from typing import Any

from ..core.schemas import Schema
from ..core.schemas.formats import keeps_to
from ..core.schemas.nodes import Node
from ..core.schemas.regexes import matches
from ..core.values import same
from .patterns import draw_match
from .scalars import AWKWARD_WORDS, Scale, draw_fraction, draw_integer, draw_length, draw_multiple, draw_text
from .shapes import Shape, choose, height
from .texts import draw_formatted

_TRIES = 20  # A constraint that one draw in four meets is then almost always met.
_MAX_DEPTH = 32  # It ends a recursive schema that has no way out.
_MAX_FAILURES = 1000  # Retries multiply with depth, so each example has a limit on all of them.
_ENOUGH_VALUES = 500  # Past this only what is required is added, which keeps a case readable and quick.
_SCALES = tuple(Scale)


def builder(
    schema: Schema,
    *,
    words: Sequence[str] = (),
    numbers: Sequence[int] = (),
    fractions: bool = False,
    node: Node | None = None,
) -> Callable[[Random], Any]:
    """A function that builds a value for a schema, or null if it finds none. It must still be validated.

    `words` and `numbers` are often reused where the schema admits them. `fractions` allows fractions where
    the schema names no type. With `node`, the values are for that part of the schema.
    """
    shape_of = cache(partial(Shape, schema=schema))
    context = _Context(schema.root.child(True), schema.strict.admits, shape_of, words, numbers, fractions)

    def build(random: Random) -> Any:
        try:
            return _ValueBuilder(context, random).value([node or schema.root], 0)
        except _DeadEnd:
            return None

    return build


class _DeadEnd(Exception):
    """The choices made so far admit no value."""


@dataclass(frozen=True)
class _Context:
    """The schema, and the words and numbers to reuse, which all of a builder's examples share."""

    anything: Node
    admits: Callable[[Node, Any], bool]
    shape_of: Callable[[tuple[Node, ...]], Shape]
    words: Sequence[str]
    numbers: Sequence[int]
    fractions: bool


@dataclass
class _FieldStyle:
    """How one field behaves throughout an example, so that a list's ids can differ while its scores tie."""

    scale: Scale
    distinct: bool
    tied: bool
    drawn: list[Any] = field(default_factory=list)


class _ValueBuilder:
    """Builds one example. Its odds are drawn anew for each, so that examples differ in character."""

    def __init__(self, context: _Context, random: Random) -> None:
        self._context = context
        self._random = random
        self._number_scale = random.choices(_SCALES, (4, 4, 3))[0]
        self._length_scale = random.choices(_SCALES, (3, 5, 2))[0]
        self._stray_odds = random.choice((0, 0.2, 0.6))
        self._awkward_odds = random.choice((0, 0, 0.3, 0.9))
        self._optional_odds = random.choice((0.1, 0.5, 0.5, 0.9, 1))
        self._suggestion_odds = random.choice((0, 0, 0.2, 0.6, 1))
        # Exporters write a map with integer keys as one with any keys, and JavaScript reorders such keys.
        self._numeric_keys = random.random() < 0.35
        self._usual_depth = random.randint(4, 7)
        self._styles: dict[Shape, _FieldStyle] = {}
        self._words: list[str] = []
        self._values = 0
        self._failures = 0

    def value(self, nodes: Sequence[Node], depth: int) -> Any:
        self._values += 1
        refused: list[Any] = []
        odds = 0.5
        admits = self._context.admits

        def holds(condition: Node) -> bool:
            # Few guesses at a row of conditions are consistent, but a refused value shows one that is.
            return admits(condition, refused[0]) if refused else self._chance(odds)

        for attempt in range(_TRIES):
            if depth > _MAX_DEPTH or self._failures > _MAX_FAILURES:
                break
            # The lowest alternative may be the one that cannot be met.
            take = (
                self._lowest if self._is_big_enough(depth) and attempt < _TRIES // 2 else self._random.choice
            )
            choice = choose(nodes or [self._context.anything], take, holds)
            shape = self._context.shape_of(tuple(choice.met))
            try:
                value = self._build(shape, depth)
            except _DeadEnd:
                refused, odds = [], self._random.choice((0, 0, 0.5, 1))
            else:
                if all(admits(node, value) for node in shape.doubtful) and not any(
                    admits(node, value) for node in choice.unmet
                ):
                    return value
                refused = [] if attempt % 4 == 3 else [value]
            self._failures += 1
            self._styles.pop(shape, None)
        raise _DeadEnd

    def _lowest(self, branches: list[Node]) -> Node:
        least = min(map(height, branches))
        return self._random.choice([branch for branch in branches if height(branch) == least])

    def _is_big_enough(self, depth: int) -> bool:
        """Whether only what is required should still be added."""
        return depth >= self._usual_depth or self._values > _ENOUGH_VALUES

    def _chance(self, odds: float) -> bool:
        return self._random.random() < odds

    def _near(self, scale: Scale) -> Scale:
        return self._random.choice(_SCALES) if self._chance(self._stray_odds) else scale

    def _build(self, shape: Shape, depth: int) -> Any:
        if shape.suggested and self._chance(self._suggestion_odds):
            return copy.deepcopy(self._random.choice(shape.suggested))
        if shape.listed is not None:
            return self._listed(shape.listed)
        if not shape.types:
            raise _DeadEnd
        match kind := self._random.choice(shape.types):
            case "null":
                return None
            case "boolean":
                return self._chance(0.5)
            case "array":
                return self._array(shape, depth)
            case "object":
                return self._object(shape, depth)
        return self._scalar(shape, kind)

    def _listed(self, values: list[Any]) -> Any:
        if not values:
            raise _DeadEnd
        if len(values) > 1 and self._chance(0.3):
            given = [*self._context.words, *self._context.numbers]
            values = [value for value in values if value in given] or values
        return copy.deepcopy(self._random.choice(values))

    def _scalar(self, shape: Shape, kind: str) -> Any:
        if shape not in self._styles:
            distinct = self._chance(0.7 if kind == "string" else 0.3)
            tied = not distinct and self._chance(0.5)
            self._styles[shape] = _FieldStyle(self._near(self._number_scale), distinct, tied)
        style = self._styles[shape]
        if style.tied and style.drawn and self._chance(0.8):
            return self._random.choice(style.drawn)
        value = None
        for attempt in range(_TRIES):
            scale = self._near(style.scale) if attempt < 3 else self._random.choice(_SCALES)
            drawn = (
                self._string(shape, scale, attempt) if kind == "string" else self._number(shape, kind, scale)
            )
            if drawn is not None:
                value = drawn
                if not style.distinct or value not in style.drawn:
                    break
        else:
            style.distinct = False
        if value is None:
            raise _DeadEnd
        style.drawn.append(value)
        return value

    def _number(self, shape: Shape, kind: str, scale: Scale) -> float | None:
        low, high = shape.bounds
        unit = shape.unit(whole=kind == "integer" or not (shape.typed or self._context.fractions))
        if self._context.numbers and self._chance(0.35):
            value = self._random.choice(self._context.numbers) + self._random.choice((0, 0, 0, 0, -1, 1))
            if low <= value <= high and value % (unit or 1) == 0 and abs(value) < 2**31:
                return value
        if unit is None:
            return draw_fraction(self._random, scale, low, high)
        return draw_multiple(self._random, scale, low, high, unit)

    def _string(self, shape: Shape, scale: Scale, attempt: int) -> str | None:
        least, most = shape.size("Length")
        patterns = shape.stated("pattern")
        if least > most:
            return None

        def fits(text: str) -> bool:
            return (
                least <= len(text) <= most
                and all(matches(pattern, text) for pattern in patterns)
                and all(keeps_to(name, text) for name in shape.formats)
            )

        awkward = self._chance(self._awkward_odds) or (bool(patterns) and attempt > _TRIES // 2)
        # The example's own words come back too: one part of a config often names another.
        for words, odds in ((self._context.words, 0.75), (self._words, 0.2), (AWKWARD_WORDS, 0.6 * awkward)):
            if words and self._chance(odds):
                for word in self._random.choices(words, k=4):
                    if fits(word):
                        return word
        text = self._new_text(shape, scale, awkward=awkward, long=attempt % 2 == 1)
        if not fits(text):
            return None
        self._words.append(text)
        return text

    def _new_text(self, shape: Shape, scale: Scale, *, awkward: bool, long: bool) -> str:
        for name in shape.formats:
            if (text := draw_formatted(name, self._random, scale)) is not None:
                return text
        least, most = shape.size("Length")
        length = draw_length(self._random, self._random.choices(_SCALES, (5, 14, 1))[0], least, most)
        if not (patterns := shape.stated("pattern")):
            return draw_text(self._random, length, awkward=awkward)
        # One pattern may give the start of the text and another its end.
        some = self._random.sample(patterns, self._random.randint(1, len(patterns)))
        stretch = length + least if long else length
        text = "".join(draw_match(each, self._random, stretch=stretch, awkward=awkward) for each in some)
        return text + draw_text(self._random, least - len(text), awkward=awkward)

    def _count(self, least: int, most: float, depth: int) -> int:
        if least > most:
            raise _DeadEnd
        if self._is_big_enough(depth):
            return least
        scale = self._near(self._length_scale)
        # One long list must not use up the example on the lists within its first few items.
        if scale is Scale.EXTREME and depth > 1 and self._values > 20:
            scale = Scale.TINY
        return draw_length(self._random, scale, least, most)

    def _array(self, shape: Shape, depth: int) -> list[Any]:
        least, most = shape.size("Items")
        least = max(least, len(shape.contained))
        prefix = max(map(len, shape.stated("prefixItems")), default=0)
        if prefix and not any(isinstance(each, dict) for each in shape.stated("items")):
            most = min(most, max(least, prefix + len(shape.contained) * (False not in shape.stated("items"))))
        full = prefix and not self._is_big_enough(depth) and self._chance(0.8)
        count = self._count(max(least, int(min(prefix, most))) if full else least, most, depth)
        demanded = dict(
            zip(self._random.sample(range(count), len(shape.contained)), shape.contained, strict=True)
        )
        unique = any(shape.stated("uniqueItems"))
        items: list[Any] = []
        for index in range(count):
            nodes = shape.item(index) + ([demanded[index]] if index in demanded else [])
            try:
                items.append(self._fresh(nodes, items if unique else [], depth + 1))
            except _DeadEnd:
                if index < least or index <= max(demanded, default=-1):
                    raise
                break
        return items

    def _fresh(self, nodes: Sequence[Node], taken: Sequence[Any], depth: int) -> Any:
        for attempt in range(_TRIES + 4 * len(taken)):
            value = self.value(nodes, depth)
            if not any(same(value, other) for other in taken):
                return value
            if attempt % 4 == 3:
                self._failures += 1
                self._styles.clear()
        raise _DeadEnd

    def _object(self, shape: Shape, depth: int) -> dict[str, Any]:
        least, most = shape.size("Properties")
        required = shape.required
        optional = [name for name in shape.known if name not in required]
        self._random.shuffle(optional)
        odds = 0 if self._is_big_enough(depth) else self._optional_odds
        members: dict[str, Any] = {}
        for name in required:
            members |= self._members(shape, name, members, depth)

        def offer(name: str) -> None:
            with suppress(_DeadEnd):
                added = self._members(shape, name, members, depth)
                if len(members) + len(added) <= most:
                    members.update(added)

        for name in optional:
            if len(members) < least or self._chance(odds):
                offer(name)
        if shape.name_schemas:
            count = self._count(max(least, len(members)), most, depth)
            for _ in range(2 * (count - len(members)) + _TRIES):
                if len(members) >= count:
                    break
                with suppress(_DeadEnd):
                    family = self._random.choice(shape.name_schemas)
                    offer(self._name([family, *shape.schemas("propertyNames")], depth + 1))
        if not least <= len(members) <= most:
            raise _DeadEnd
        return {name: members[name] for name in shape.known if name in members} | members

    def _name(self, nodes: Sequence[Node], depth: int) -> Any:
        if self._numeric_keys:
            numeral = str(draw_integer(self._random, self._near(self._number_scale), 0, 127))
            if all(self._context.admits(node, numeral) for node in nodes):
                return numeral
        return self.value(nodes, depth)

    def _members(self, shape: Shape, name: str, present: dict[str, Any], depth: int) -> dict[str, Any]:
        """A property and those that it requires, apart from any already present."""
        names = [name]
        for each in names:
            for dependencies in shape.stated("dependentRequired"):
                names += [other for other in dependencies.get(each, ()) if other not in names]
        added = {}
        for each in names:
            if each not in present:
                nodes = shape.member(each)
                if any(node.contents is False for node in nodes) or not all(
                    self._context.admits(node, each) for node in shape.schemas("propertyNames")
                ):
                    raise _DeadEnd
                added[each] = self.value(nodes, depth + 1)
        return added
