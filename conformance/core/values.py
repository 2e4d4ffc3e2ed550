"""JSON values: what may be in one, when two are the same, and where they differ."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from itertools import islice
from typing import Any, TypeAlias

import orjson

Json: TypeAlias = Any
Keys: TypeAlias = tuple[str | int, ...]

MAX_DEPTH = 200
MAX_INTEGER = 2**53 - 1
MAX_DIFFERENCES = 50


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


def same(a: Json, b: Json) -> bool:
    """Equality as the protocol defines it: `3.0` is `3`, but `true` is not `1`."""
    if a != b:
        return False
    try:
        if orjson.dumps(a, option=orjson.OPT_SORT_KEYS) == orjson.dumps(b, option=orjson.OPT_SORT_KEYS):
            return True
    except TypeError:  # An integer past 64 bits.
        pass
    return _same_booleans(a, b)


def _same_booleans(a: Json, b: Json) -> bool:
    """For values that `==` finds equal, which can differ only in a boolean against a number."""
    if isinstance(a, dict):
        return all(_same_booleans(value, b[key]) for key, value in a.items())
    if isinstance(a, list):
        return all(map(_same_booleans, a, b))
    return isinstance(a, bool) == isinstance(b, bool)


def differences(expected: Json, actual: Json) -> tuple[Difference, ...]:
    """The places where two values differ, in path order, up to `MAX_DIFFERENCES`."""
    from deepdiff import DeepDiff  # Slow to import, and a green run never needs it.

    tree = DeepDiff(
        *_pruned(expected, actual),
        view="tree",
        zip_ordered_iterables=True,
        threshold_to_diff_deeper=0,
        ignore_private_variables=False,
    )
    places = {tuple(change.path(output_format="list")) for changes in tree.values() for change in changes}
    ordered = sorted(places, key=lambda keys: [(isinstance(key, str), key) for key in keys])
    paths = [pointer(keys) for keys in ordered[:MAX_DIFFERENCES]]
    return tuple(Difference(path, lookup(expected, path), lookup(actual, path)) for path in paths)


def _pruned(a: Json, b: Json) -> tuple[Json, Json]:
    """Two values without the parts that they share, which spares DeepDiff most of a large state."""
    if same(a, b):
        return None, None
    if isinstance(a, list) and isinstance(b, list):
        a, b = dict(enumerate(a)), dict(enumerate(b))
    elif not (isinstance(a, dict) and isinstance(b, dict)):
        return a, b
    unequal = (key for key in sorted(a | b) if not same(a.get(key, ABSENT), b.get(key, ABSENT)))
    pairs = {key: _pruned(a.get(key, ABSENT), b.get(key, ABSENT)) for key in islice(unequal, MAX_DIFFERENCES)}
    return (
        {key: ours for key, (ours, _) in pairs.items() if ours is not ABSENT},
        {key: theirs for key, (_, theirs) in pairs.items() if theirs is not ABSENT},
    )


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


def pointer(keys: Iterable[str | int]) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def keys_of(path: str) -> tuple[str, ...]:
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


def number_problem(value: Json, *, fractions: bool) -> tuple[str, str] | None:
    """The path of the first number that cannot be compared between languages, and what to do about it."""
    for keys, part in walk(value):
        if isinstance(part, float) and not part.is_integer():
            if not fractions:
                advice = 'Use scaled integers, or set numbers = "binary64" in the suite\'s suite.toml.'
                return pointer(keys), f"{part!r} has a fraction. {advice}"
        elif (type(part) is int or (type(part) is float and not fractions)) and abs(part) > MAX_INTEGER:
            return pointer(keys), f"{part!r} is past 2^53 - 1, where JSON loses digits. Send it as a string."
    return None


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
