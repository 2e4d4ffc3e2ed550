"""Drawing values from a schema quickly and evenly, whereas the builder's lean towards the extremes."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from random import Random

from ..core.schemas import Schema
from ..core.schemas.nodes import Node
from ..core.values import Json, number_problem
from .building import builder
from .shapes import Shape

Sampler = Callable[[Random], Json]

_WIDEST_EVEN_RANGE = 300  # A byte fits. A wider range has too many values to try each, so edges matter more.
_LEAST_TO_OTHERS = 3  # In a `small` config, three numbers in four have their least value.
_MOST_EXTRA_ITEMS = 8  # The builder supplies the long lists.
_DEEPEST = 6
"""Below this the builder takes over, which knows how to leave a recursion."""
_INTRICATE = ("if", "not", "prefixItems", "contains", "patternProperties", "multipleOf")
_SHAPING = ("properties", "items", "minimum", "maximum")


def even_sampler(schema: Schema, *, fractions: bool, small: bool = False) -> Sampler:
    """A function that draws a schema's values evenly. They must still be validated.

    A part of the schema that is not plain is left to the builder. A `small` one gives most numbers their
    least value.
    """

    def sampler(node: Node, depth: int) -> Sampler:
        # It is made only when used, since a schema may refer to itself.
        made = cache(lambda: plain(node, depth) or built(node))
        return lambda random: made()(random)

    def plain(node: Node, depth: int) -> Sampler | None:
        nodes = tuple(node.with_conjuncts)
        shape = Shape(nodes, schema)
        if shape.listed:
            return _in_turn(shape.listed)
        if depth > _DEEPEST or any(map(shape.stated, _INTRICATE)):
            return None
        if unions := [branches for one in nodes for branches in one.alternatives.values()]:
            if len(unions) > 1 or any(map(shape.stated, _SHAPING)):
                return None
            branch = _in_turn([sampler(one, depth + 1) for one in unions[0]])
            return lambda random: branch(random)(random)
        low, high = shape.bounds
        members = {name: shape.member(name) for name in shape.known}
        match shape.types:
            case ["boolean"]:
                return _in_turn([False, True])
            case ["integer"] if 1 <= high - low <= _WIDEST_EVEN_RANGE:
                numbers = range(math.ceil(low), math.floor(high) + 1)
                return _in_turn([numbers[0]] * (_LEAST_TO_OTHERS * len(numbers) * small) + [*numbers])
            case ["array"] if len(shape.item(0)) == 1:
                return _lists(shape, sampler(shape.item(0)[0], depth + 1))
            case ["object"] if not shape.name_schemas and all(len(one) == 1 for one in members.values()):
                return _objects(shape, {name: sampler(one, depth + 1) for name, [one] in members.items()})
        return None

    def built(node: Node) -> Sampler:
        build = builder(schema, fractions=fractions, node=node)
        return lambda random: None if number_problem(value := build(random), fractions=True) else value

    return sampler(schema.root, 0)


def _in_turn(values: Sequence[Json]) -> Sampler:
    """Deals the values from a deck that holds each a few times, so that every one is soon played."""
    deck: list[Json] = []

    def deal(random: Random) -> Json:
        if not deck:
            deck.extend(list(values) * (1 + 16 // len(values)))
            random.shuffle(deck)
        return deck.pop()

    return deal


def _lists(shape: Shape, item: Sampler) -> Sampler:
    least, most = shape.size("Items")
    unique = any(shape.stated("uniqueItems"))

    def draw(random: Random) -> Json:
        length, items = random.randint(least, int(max(least, min(most, least + _MOST_EXTRA_ITEMS)))), []
        for _ in range(4 * length):
            if (one := item(random)) not in items or not unique:
                items.append(one)
            if len(items) == length:
                break
        return items

    return draw


def _objects(shape: Shape, members: dict[str, Sampler]) -> Sampler:
    required = set(shape.required)
    return lambda random: {
        name: one(random) for name, one in members.items() if name in required or random.random() < 0.5
    }
