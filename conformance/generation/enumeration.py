"""Every command that a finite schema admits."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import TypeVar

from ..core.errors import InputError
from ..core.files import shown
from ..core.schemas import Schema
from ..core.schemas.nodes import Node
from ..core.values import ABSENT, Json, fingerprint
from .shapes import Shape, every_choice

MAX_COMMANDS = 10_000  # `explore` tries each in every state, so more would never finish.
_MAX_DEPTH = 20  # Deeper nesting, or a longer list, is taken to have no end.

_Item = TypeVar("_Item")


class _Endless(Exception):
    """The schema admits too many values to list."""


def every_command(schema: Schema) -> list[Json]:
    """Every command that a schema admits. Objects get only the properties that it names."""
    hint = "Give the suite a moves.py with moves(config, state), or {}."
    try:
        commands = _values(schema, [schema.root], 0)
    except _Endless:
        raise InputError(
            f"{shown(schema.path)}: does not come down to a list of at most {MAX_COMMANDS:,} commands",
            hint.format("bound the schema"),
        ) from None
    if not commands:
        raise InputError(f"{shown(schema.path)}: admits no command", hint.format("mend the schema"))
    return commands


def _values(schema: Schema, nodes: Sequence[Node], depth: int) -> list[Json]:
    """The values that all these parts of a schema admit."""
    if depth > _MAX_DEPTH:
        raise _Endless
    shapes = (Shape(choice.met, schema) for choice in _bounded(every_choice(nodes)))
    candidates = _bounded(value for shape in shapes for value in _candidates(schema, shape, depth + 1))
    distinct = {fingerprint(value): value for value in candidates}.values()
    return [value for value in distinct if all(schema.strict.admits(node, value) for node in nodes)]


def _candidates(schema: Schema, shape: Shape, depth: int) -> Iterable[Json]:
    """Every value of a shape, and perhaps others."""
    if shape.listed is not None:
        yield from shape.listed
        return
    for kind in shape.types:
        match kind:
            case "null":
                yield None
            case "boolean":
                yield from (False, True)
            case "integer" | "number":
                yield from _numbers(shape, whole=kind == "integer")
            case "array":
                yield from _arrays(schema, shape, depth)
            case "object":
                yield from _objects(schema, shape, depth)
            case _:
                raise _Endless


def _numbers(shape: Shape, *, whole: bool) -> Iterable[Json]:
    unit, (low, high) = shape.unit(whole=whole), shape.bounds
    if unit is None or math.inf in (-low, high):
        raise _Endless
    multiples = (count * unit for count in range(math.floor(low / unit), math.ceil(high / unit) + 1))
    return (float(each) if each % 1 else int(each) for each in multiples)


def _arrays(schema: Schema, shape: Shape, depth: int) -> Iterable[Json]:
    least, most = shape.size("Items")
    slots: list[list[Json]] = []
    while len(slots) < most and (values := _values(schema, shape.item(len(slots)), depth)):
        slots.append(values)
        if len(slots) > _MAX_DEPTH:
            raise _Endless
    return (list(items) for length in range(least, len(slots) + 1) for items in product(*slots[:length]))


def _objects(schema: Schema, shape: Shape, depth: int) -> Iterable[Json]:
    # These can add properties that would be missed, and "exhaustive" would then be false.
    if shape.name_schemas or shape.stated("dependentSchemas") or True in shape.stated("additionalProperties"):
        raise _Endless
    choices = [
        _values(schema, shape.member(name), depth) + ([] if name in shape.required else [ABSENT])
        for name in shape.known
    ]
    pairs = (zip(shape.known, values, strict=True) for values in product(*choices))
    return ({name: value for name, value in fields if value is not ABSENT} for fields in pairs)


def _bounded(items: Iterable[_Item]) -> list[_Item]:
    some = list(islice(items, MAX_COMMANDS + 1))
    if len(some) > MAX_COMMANDS:
        raise _Endless
    return some
