"""Functions that compare, encode and take apart JSON values."""

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum
from typing import Any, TypeAlias

import msgspec

Json: TypeAlias = Any
Keys: TypeAlias = tuple[str | int, ...]

MAX_DEPTH = 200  # Values are walked by recursion, and this leaves Python's stack room for that.
MAX_INTEGER = 2**53 - 1  # Up to here, a double holds every integer exactly.

# The hook is for `LongFraction`, since msgspec refuses a subclass of str.
_ENCODER = msgspec.json.Encoder(enc_hook=str)
_SORTING_ENCODER = msgspec.json.Encoder(enc_hook=str, order="sorted")


class Absent(Enum):
    """Stands for a field that is not there, which is not the same as `null`."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT


@dataclass(frozen=True)
class Difference:
    """One place, as a JSON Pointer, where two values differ. Either side may be `ABSENT`."""

    path: str
    expected: Json
    actual: Json
    note: str = field(default="", compare=False)
    """The place in words, where a list was lined up: "hp of unit 114", "unit 96 is missing"."""
    moved_to: int | None = None
    """For an item of a list that has only moved, its index in the actual list."""


def same(a: Json, b: Json) -> bool:
    """Equality as the protocol defines it: `3.0` is `3`, but `true` is not `1`."""
    return bool(a == b) and (encoded(a, sort=True) == encoded(b, sort=True) or _same_booleans(a, b))


def _same_booleans(a: Json, b: Json) -> bool:
    """For values that `==` finds equal, which can differ only in a boolean against a number."""
    if isinstance(a, dict):
        return all(_same_booleans(value, b[key]) for key, value in a.items())
    if isinstance(a, list):
        return all(map(_same_booleans, a, b))
    return isinstance(a, bool) == isinstance(b, bool)


def as_double(number: float) -> float:
    """The double that a large integer spells, or else the number itself.

    JavaScript writes 2^60 as 1152921504606847000: the fewest digits that identify the double, and
    then zeros. Others write 17 digits, or all of them. No writer of doubles makes any other integer.
    """
    if type(number) is not int or not MAX_INTEGER < abs(number) <= sys.float_info.max:
        return number
    return float(number) if number in double_spellings(number) else number


def double_spellings(number: float) -> list[int]:
    """The integers that are written for the double nearest to a large number."""
    double = float(number)
    return [int(double), int(Decimal(repr(double))), int(Decimal(f"{double:.17g}"))]


def normalised(value: Json) -> Json:
    """The same value with whole numbers as integers, so that it has one spelling."""
    if isinstance(value, dict):
        return {key: normalised(item) for key, item in value.items()}
    if isinstance(value, list):
        return [normalised(item) for item in value]
    if isinstance(value, float) and value.is_integer() and abs(value) <= MAX_INTEGER:
        return int(value)
    return value


def walk(value: Json, keys: Keys = ()) -> Iterator[tuple[Keys, Json]]:
    """Every part of a value with the keys that lead to it, parents first."""
    yield keys, value
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from walk(item, (*keys, key))


def shared_start(a: Sequence[str], b: Sequence[str]) -> int:
    """How many items two texts, or two lists of texts, begin with alike."""
    return next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))


def pointer(keys: Iterable[str | int]) -> str:
    """The JSON Pointer for some keys."""
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def keys_of(path: str) -> tuple[str, ...]:
    """The keys of a JSON Pointer."""
    return tuple(key.replace("~1", "/").replace("~0", "~") for key in path.split("/")[1:])


def lookup(value: Json, path: str) -> Json:
    """The part of a value at a JSON Pointer, or `ABSENT`."""
    for key in keys_of(path):
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return ABSENT
    return value


def at(value: Json, keys: Keys) -> Json:
    """The part of a value at some keys, or `None`."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


def replaced(value: Json, keys: Keys, part: Json) -> Json:
    """A copy of `value` with `part` at `keys`, or without that place if `part` is `ABSENT`."""
    if not keys:
        return part
    copy = value.copy()
    key = int(keys[0]) if isinstance(value, list) else keys[0]
    if len(keys) > 1:
        copy[key] = replaced(value[key], keys[1:], part)
    elif part is ABSENT:
        del copy[key]
    else:
        copy[key] = part
    return copy


def without(value: Json, pattern: tuple[str, ...]) -> Json:
    """A copy of `value` without the places that match the keys in `pattern`, where `*` is any key."""
    head, rest = pattern[0], pattern[1:]
    if isinstance(value, dict):
        return {
            key: without(item, rest) if head in ("*", key) else item
            for key, item in value.items()
            if rest or head not in ("*", key)
        }
    if isinstance(value, list):
        # An ignored item becomes null, so that the items after it keep their indices.
        return [
            item if head not in ("*", str(index)) else without(item, rest) if rest else None
            for index, item in enumerate(value)
        ]
    return value


def too_deep(value: Json) -> bool:
    """Whether a value nests past `MAX_DEPTH`."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [
            child for item in containers for child in (item.values() if isinstance(item, dict) else item)
        ]
    return True


def number_problem(value: Json, *, fractions: bool, doubles: bool = False) -> tuple[str, str] | None:
    """The path of the first number that cannot be compared between languages, and what to do about it.

    With `doubles`, a large integer is allowed where it is the spelling of a double.
    """
    for keys, part in walk(value):
        if isinstance(part, float) and not part.is_integer():
            if not fractions:
                advice = 'Use scaled integers, or set numbers = "binary64" in the suite\'s suite.toml.'
                return pointer(keys), f"{part!r} has a fraction. {advice}"
        elif type(part) in (int, float) and abs(part) > MAX_INTEGER:
            if fractions and isinstance(as_double(part) if doubles else part, float):
                continue
            advice = "Send it as a string, or bound in the schemas the inputs that it comes from."
            return pointer(keys), f"{part!r} is past 2^53 - 1, where JSON loses digits. {advice}"
    return None


def encoded(value: Json, *, sort: bool = False) -> bytes:
    """A value as compact JSON in UTF-8."""
    return (_SORTING_ENCODER if sort else _ENCODER).encode(value)


def decoded(text: bytes) -> Json:
    """The inverse of `encoded`. Text from outside the harness goes through `parsing.parse`."""
    return msgspec.json.decode(text)


def compact(value: Json) -> str:
    """JSON on one line, with other scripts left readable."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def fingerprint(value: Json) -> str:
    """A hash of a value that ignores key order and the spelling of numbers."""
    return hashlib.sha256(json.dumps(normalised(value), sort_keys=True).encode()).hexdigest()


def sorted_line(value: Json) -> str:
    """JSON on one line, with one spelling for each value."""
    return json.dumps(normalised(value), ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def changes_between(before: Json, after: Json, keys: Keys = ()) -> dict[str, Json]:
    """The pointers to set in one state to make the next. A container that changes shape is set whole."""
    if same(before, after):
        return {}
    children: Iterable[str | int]
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys():
        children = sorted(after)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        children = range(len(after))
    else:
        return {pointer(keys): after}
    parts: dict[str, Json] = {}
    for key in children:
        parts |= changes_between(before[key], after[key], (*keys, key))
    whole = {pointer(keys): after}
    return whole if keys and len(sorted_line(whole)) < len(sorted_line(parts)) else parts
