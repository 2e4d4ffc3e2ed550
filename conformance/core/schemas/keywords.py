"""Quick tests for the keywords that hold no subschema."""

import operator
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

from ..values import Json, as_double, same, sorted_line

Verdicts: TypeAlias = dict[tuple[object, int], bool]
"""What each branch of a union has said of each part of a value, so that it is never asked twice."""
Test: TypeAlias = Callable[[Json, Verdicts], bool]

_TYPES: dict[str, tuple[type, ...]] = {
    "null": (type(None),),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "string": (str,),
    "array": (list,),
    "object": (dict,),
}
_BOUNDS = {
    "minimum": operator.ge,
    "maximum": operator.le,
    "exclusiveMinimum": operator.gt,
    "exclusiveMaximum": operator.lt,
}
_SIZED: dict[str, type[str | list[Json] | dict[str, Json]]] = {
    "Length": str,
    "Items": list,
    "Properties": dict,
}


def plain_tests(keywords: dict[str, Json]) -> Iterator[Test]:
    if "type" in keywords:
        yield _type_test(keywords["type"])
    if "const" in keywords:
        yield _listed_test([keywords["const"]])
    if "enum" in keywords:
        yield _listed_test(keywords["enum"])
    if required := frozenset(keywords.get("required", ())):
        yield lambda value, _: not isinstance(value, dict) or value.keys() >= required
    yield from (_number_test(holds, keywords[key]) for key, holds in _BOUNDS.items() if key in keywords)
    if "multipleOf" in keywords:
        yield _number_test(is_multiple, keywords["multipleOf"])
    if keywords.get("uniqueItems"):
        yield lambda value, _: not isinstance(value, list) or len(set(map(sorted_line, value))) == len(value)
    for name, kind in _SIZED.items():
        if f"min{name}" in keywords or f"max{name}" in keywords:
            yield _size_test(kind, keywords.get(f"min{name}", 0), keywords.get(f"max{name}", float("inf")))


def _type_test(stated: str | list[str]) -> Test:
    names = [stated] if isinstance(stated, str) else stated
    kinds = {kind for name in names for kind in _TYPES[name]}
    subclassed = tuple(kinds - {int})  # A bool is an int to Python.
    whole = "integer" in names
    return lambda value, _: (
        type(value) in kinds
        or isinstance(value, subclassed)
        or (whole and isinstance(value, int | float) and type(value) is not bool and value % 1 == 0)
    )


def _listed_test(values: list[Json]) -> Test:
    words = {each for each in values if isinstance(each, str)}
    others = [each for each in values if not isinstance(each, str)]
    return lambda value, _: (
        value in words if isinstance(value, str) else any(same(value, each) for each in others)
    )


def _number_test(holds: Callable[[Json, Json], bool], stated: float) -> Test:
    return lambda value, _: (
        type(value) not in (int, float) or holds(value, stated) or holds(as_double(value), as_double(stated))
    )


def _size_test(kind: type[str | list[Json] | dict[str, Json]], least: float, most: float) -> Test:
    return lambda value, _: not isinstance(value, kind) or least <= len(value) <= most


def is_multiple(number: float, unit: float) -> bool:
    """In decimal, as 0.07 is of 0.01, or as an engine would find by dividing."""
    if type(number) is type(unit) is int:
        return number % unit == 0
    if Fraction(repr(number)) % Fraction(repr(unit)) == 0:
        return True
    return isinstance(unit, float) and abs(number) < 1e308 and (number / unit).is_integer()
