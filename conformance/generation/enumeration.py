"""Every command that a finite schema admits."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.files import shown
from ..core.schemas import Schema
from ..core.values import ABSENT, Json, fingerprint

if TYPE_CHECKING:
    from referencing._core import Resolver

MAX_COMMANDS = 10_000
_MAX_DEPTH = 20


class _Endless(Exception):
    pass


def every_command(schema: Schema) -> list[Json]:
    """Objects get only the properties that the schema names."""
    try:
        candidates = _values(schema.contents, schema.resolver, 0)
    except _Endless:
        raise InputError(
            f"{shown(schema.path)}: does not come down to a list of at most {MAX_COMMANDS:,} commands",
            "Give the suite a moves.py with moves(config, state), or bound the schema.",
        ) from None
    return list({fingerprint(value): value for value in candidates if schema.admits(value)}.values())


def _values(schema: Json, resolver: "Resolver[Json]", depth: int) -> list[Json]:
    """At least the values that a schema admits. Any one keyword that bounds them will do."""
    if schema is False:
        return []
    if schema is True or depth > _MAX_DEPTH:
        raise _Endless
    if "const" in schema or "enum" in schema:
        return [schema["const"]] if "const" in schema else list(schema["enum"])
    if "$ref" in schema:
        target = resolver.lookup(schema["$ref"])
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        return _values(_joined(target.contents, rest), target.resolver, depth + 1)
    if "allOf" in schema:
        whole = {key: value for key, value in schema.items() if key != "allOf"}
        for part in schema["allOf"]:
            whole = _joined(part, whole)
        return _values(whole, resolver, depth + 1)
    for keyword in ("oneOf", "anyOf"):
        if keyword in schema:
            rest = {key: value for key, value in schema.items() if key != keyword}
            branches = (_values(_joined(branch, rest), resolver, depth + 1) for branch in schema[keyword])
            return _bounded(value for branch in branches for value in branch)
    if schema.keys() & {"then", "else", "dependentSchemas"}:
        raise _Endless  # These can add properties that would be missed, and "exhaustive" would then be false.
    types = schema.get("type", "object" if "properties" in schema else "any")
    names = [types] if isinstance(types, str) else types
    return _bounded(value for name in names for value in _of_type(name, schema, resolver, depth + 1))


def _joined(a: Json, b: dict[str, Json]) -> Json:
    """A schema that admits at least what both do."""
    if isinstance(a, bool):
        return b if a else False
    ours, theirs = a.get("properties", {}), b.get("properties", {})
    shared = {name: {"allOf": [ours[name], theirs[name]]} for name in ours.keys() & theirs.keys()}
    return b | a | ({"properties": theirs | ours | shared} if ours or theirs else {})


def _of_type(name: str, schema: Json, resolver: "Resolver[Json]", depth: int) -> Iterable[Json]:
    if name in ("null", "boolean"):
        return [None] if name == "null" else [False, True]
    if name == "integer":
        lowest = schema.get("minimum", schema.get("exclusiveMinimum"))
        highest = schema.get("maximum", schema.get("exclusiveMaximum"))
        if lowest is not None and highest is not None:
            return range(math.floor(lowest), math.ceil(highest) + 1)
    described = schema.get("patternProperties") or schema.get("additionalProperties")
    if name == "object" and not described and ("properties" in schema or "additionalProperties" in schema):
        properties = schema.get("properties", {})
        choices = [
            _values(part, resolver, depth) + ([] if key in schema.get("required", ()) else [ABSENT])
            for key, part in properties.items()
        ]
        pairs = (zip(properties, values, strict=True) for values in product(*choices))
        return ({key: value for key, value in fields if value is not ABSENT} for fields in pairs)
    prefix: Sequence[Json] = schema.get("prefixItems", ())
    if name == "array" and (schema.get("items") is False or schema.get("maxItems", math.inf) <= _MAX_DEPTH):
        longest = len(prefix) if schema.get("items") is False else schema["maxItems"]
        slots = [
            _values(prefix[i] if i < len(prefix) else schema.get("items", True), resolver, depth)
            for i in range(longest)
        ]
        lengths = range(schema.get("minItems", 0), longest + 1)
        return (list(items) for length in lengths for items in product(*slots[:length]))
    raise _Endless


def _bounded(values: Iterable[Json]) -> list[Json]:
    some = list(islice(values, MAX_COMMANDS + 1))
    if len(some) > MAX_COMMANDS:
        raise _Endless
    return some
