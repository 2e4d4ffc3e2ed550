"""Drafts a suite's schemas from example configs, commands and states.

Input schemas stay close to the examples, since the fuzzer sends whatever they admit. The state schema is
loose, since a state that breaks it stops a run.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import TypeVar

from ...core.values import MAX_INTEGER, Json, fingerprint, normalised, walk

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_MAX_ENUM = 64  # A deck of cards fits. More strings than this are taken for free text.
_SMALL_RANGE = 32  # Seats, dice and the sides of a board fit.
_CONVINCING_LISTS = 3  # Two lists have one length too often by chance.
_NAME_KEYS = ("id", "name")
_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}

_Key = TypeVar("_Key", bound=Hashable)


def draft_schemas(
    configs: Sequence[Json], commands: Sequence[Json], states: Sequence[Json]
) -> dict[str, Json]:
    """The contents of the three schema files, by file name."""
    configs = list({fingerprint(config): config for config in configs}.values())  # A copy shows nothing new.
    names = frozenset(
        value
        for keys, value in walk(configs)
        if isinstance(value, str) and str(keys[-1]).lower() in _NAME_KEYS
    )
    drafts = {
        "config": (configs, True),
        "command": (list(commands), True),
        "state": (list(states), False),
    }
    return {
        f"{part}.schema.json": {"$schema": _DIALECT, **_Drafter(names, strict).schema(normalised(values))}
        for part, (values, strict) in drafts.items()
    }


@dataclass(frozen=True)
class _Drafter:
    """Drafts a schema from values. A `strict` one also has the enums, bounds and lengths seen."""

    names: frozenset[str]
    """The ids and names in the configs: these are the user's to choose, unlike a game's fixed words."""
    strict: bool

    def schema(self, values: list[Json]) -> Json:
        by_type = _grouped(values, lambda value: _TYPES[type(value)])
        if not self.strict and by_type.keys() <= {"null"}:
            return {}
        options = [option for kind, group in by_type.items() for option in self._options(kind, group)]
        return options[0] if len(options) == 1 else {"anyOf": options}

    def _options(self, kind: str, values: list[Json]) -> list[Json]:
        match kind:
            case "object":
                return [self._object(group) for group in self._variants(values)]
            case "array" if self.strict and _are_tuples(values):
                groups = _grouped(values, lambda items: (items[0], len(items)))
                return [self._tuple(group) for group in groups.values()]
            case "array":
                return [self._list(values)]
            case "string":
                return [self._string(values)]
            case "number":
                return [self._number(values)]
        return [{"type": kind}]

    def _variants(self, objects: list[Json]) -> list[list[Json]]:
        """Objects split by kind, where a field such as `"op"`, or a lone key, tells their fields."""
        if not self.strict or len({frozenset(each) for each in objects}) == 1 or self._is_map(objects):
            return [objects]
        if all(len(each) == 1 for each in objects):
            return list(_grouped(objects, tuple).values())
        for key in objects[0]:
            tags = [each.get(key) for each in objects]
            if all(isinstance(tag, str) for tag in tags) and "enum" in self._string(tags):
                return list(_grouped(objects, itemgetter(key)).values())
        return [objects]

    def _is_map(self, objects: list[Json]) -> bool:
        keys = {key for each in objects for key in each}
        return bool(keys) and (keys <= self.names or all(key.isdecimal() for key in keys))

    def _object(self, objects: list[Json]) -> Json:
        if self._is_map(objects):
            schema = {
                "type": "object",
                "additionalProperties": self.schema(_joined(map(dict.values, objects))),
            }
            keys = self._string(_joined(objects))
            return schema | ({"propertyNames": keys} if "enum" in keys else {})
        members = _grouped(_joined(map(dict.items, objects)), itemgetter(0))
        return {
            "type": "object",
            "properties": {key: self.schema([value for _, value in pairs]) for key, pairs in members.items()},
            "required": [key for key, pairs in members.items() if len(pairs) == len(objects)],
            **({"additionalProperties": False} if self.strict else {}),
        }

    def _tuple(self, lists: list[Json]) -> Json:
        places = [self.schema(list(items)) for items in zip(*lists, strict=True)]
        return {"type": "array", "prefixItems": places, "items": False, "minItems": len(places)}

    def _list(self, lists: list[Json]) -> Json:
        if not any(lists):
            return {"type": "array", "maxItems": 0} if self.strict else {"type": "array"}
        schema = {"type": "array", "items": self.schema(_joined(lists))}
        if self.strict and _have_a_fixed_length(lists):
            return schema | {"minItems": len(lists[0]), "maxItems": len(lists[0])}
        return schema | ({"minItems": 1} if self.strict and all(lists) else {})

    def _string(self, texts: list[Json]) -> Json:
        words = sorted(set(texts))
        if self.strict and len(words) <= _MAX_ENUM and not self.names.issuperset(words):
            return {"enum": words}
        return {"type": "string"}

    def _number(self, numbers: list[Json]) -> Json:
        schema = {"type": "integer" if all(isinstance(each, int) for each in numbers) else "number"}
        if not self.strict:
            return schema
        if schema["type"] == "integer" and _fill_a_small_range(numbers):
            return {**schema, "minimum": min(numbers), "maximum": max(numbers)}
        largest, least = max(map(abs, numbers)), min(numbers)
        limit = max(largest, min(10 ** len(str(int(largest))), MAX_INTEGER))
        return {**schema, "minimum": -limit if least < 0 else min(int(least), 1), "maximum": limit}


def _fill_a_small_range(numbers: list[int]) -> bool:
    """Whether they look like a seat or a die: most values of a short range are there, and its ends recur."""
    least, most = min(numbers), max(numbers)
    filled = 0 < most - least < min(_SMALL_RANGE, 2 * len(set(numbers)))
    return filled and numbers.count(least) > 1 and numbers.count(most) > 1


def _have_a_fixed_length(lists: list[Json]) -> bool:
    """Whether there are several lists of one length, or lists that look like `[x, y]` or `[x, y, z]`."""
    if len({len(items) for items in lists}) > 1:
        return False
    point = len(lists[0]) in (2, 3) and all(_TYPES[type(item)] == "number" for item in _joined(lists))
    return point or len(lists) >= _CONVINCING_LISTS


def _are_tuples(lists: list[Json]) -> bool:
    """Whether lists look like `["move", 3]` and `["pass"]`, in which each place has its own meaning."""
    mixed = any(len({_TYPES[type(item)] for item in items} - {"null"}) > 1 for items in lists)
    return mixed and all(items and isinstance(items[0], str) for items in lists)


def _grouped(values: Iterable[Json], key: Callable[[Json], _Key]) -> dict[_Key, list[Json]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return groups


def _joined(groups: Iterable[Iterable[Json]]) -> list[Json]:
    return [value for group in groups for value in group]
