import json
import re
from datetime import date, datetime, time, timedelta
from ipaddress import IPv4Address, IPv6Address
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal
from uuid import UUID

import pydantic
import pytest
from hypothesis import Phase, given, settings
from jsonschema import Draft202012Validator

from conformance.core.schemas import load_schema
from conformance.generation.building import builder
from conformance.generation.drawing import from_builder

INTEGER = {"type": "integer"}
STRING = {"type": "string"}


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def examples(schema, count=60, other=None, **options):
    with TemporaryDirectory() as folder:
        for name, contents in (("schema.json", schema), ("other.json", other)):
            Path(folder, name).write_text(json.dumps(contents))
        loaded = load_schema(Path(folder, "schema.json"))
    found = []

    @settings(max_examples=count, phases=[Phase.generate])
    @given(from_builder(builder(loaded, **options)))
    def collect(value):
        found.append(value)

    collect()
    return found


def leaves(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


def depth(value):
    if isinstance(value, dict):
        value = list(value.values())
    return 1 + max(map(depth, value), default=0) if isinstance(value, list) else 0


EXPRESSION = {
    "oneOf": [
        record(add={"type": "array", "items": {"$ref": "#"}, "minItems": 2}),
        record(left={"$ref": "#"}, right={"$ref": "#"}),
        record(test={"$ref": "#"}, yes={"$ref": "#"}, no={"$ref": "#"}),
        INTEGER,
    ]
}
SCHEMAS = {
    "types": {"type": ["integer", "string", "boolean"]},
    "enum-with-siblings": {"enum": [1, "a", 5, [2], 9], "type": "integer", "minimum": 2},
    "exclusive-bounds": {"type": "integer", "exclusiveMinimum": -2, "exclusiveMaximum": 3},
    "far-bound": {"type": "integer", "minimum": 2**40},
    "negative-only": {"type": "integer", "maximum": -5},
    "narrow-number": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.001},
    "multiples": {"type": "integer", "allOf": [{"multipleOf": 4}, {"multipleOf": 6}], "minimum": 1},
    "quarters": {"type": "number", "multipleOf": 0.25, "minimum": -1, "maximum": 1},
    "one-and-true": {"type": "array", "items": {"enum": [1, True]}, "uniqueItems": True, "minItems": 2},
    "counts-with-a-point": {"type": "array", "minItems": 1.0, "maxItems": 1e1, "items": {"maxLength": 3.0}},
    "lengths": {"type": "string", "minLength": 3, "maxLength": 4},
    "pattern": {"type": "string", "pattern": r"^(p\d{1,2}|e|[^a-z\s]\w+-(x|y)\2)$"},
    "pattern-and-length": {"type": "string", "pattern": "^[a-z]+$", "minLength": 30, "maxLength": 32},
    "open-pattern": {"type": "string", "pattern": "^id", "minLength": 5},
    "chinese-pattern": {"type": "string", "pattern": "^[\u4e00-\u9fff]{2}$"},
    "tuple": {"type": "array", "prefixItems": [{"const": "go"}, INTEGER], "items": False, "minItems": 2},
    "tuple-with-tail": {"type": "array", "prefixItems": [STRING], "items": INTEGER},
    "permutation": {"type": "array", "items": {"enum": list(range(12))}, "uniqueItems": True, "minItems": 12},
    "unique": {"type": "array", "items": INTEGER, "uniqueItems": True, "minItems": 30},
    "contains": {"type": "array", "items": INTEGER, "contains": {"const": 77}, "minContains": 2},
    "map": {"type": "object", "additionalProperties": INTEGER, "propertyNames": {"maxLength": 2}},
    "enum-keys": {"type": "object", "propertyNames": {"enum": ["a", "b", "c"]}, "minProperties": 2},
    "pattern-keys": {
        "type": "object",
        "patternProperties": {"^n_": INTEGER, "^s_": STRING},
        "additionalProperties": False,
        "minProperties": 1,
        "maxProperties": 3,
    },
    "dependent": {"properties": {"a": INTEGER, "b": STRING, "c": False}, "dependentRequired": {"a": ["b"]}},
    "overlapping-one-of": {"type": "integer", "oneOf": [{"minimum": 0}, {"maximum": 5}]},
    "any-of": {"type": "integer", "anyOf": [STRING, {"minimum": 9}, {"const": 1}]},
    "not": {"type": "integer", "minimum": 0, "maximum": 3, "not": {"const": 0}},
    "if-else": {**INTEGER, "if": {"minimum": 0}, "then": {"multipleOf": 7}, "else": {"multipleOf": 5}},
    "switch": {
        **record(kind={"enum": list("abcdefgh")}),
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}}, "then": record(**{kind: INTEGER})}
            for kind in "abcdefgh"
        ],
    },
    "ref-with-siblings": {"$defs": {"n": {**INTEGER, "minimum": 3}}, "$ref": "#/$defs/n", "maximum": 5},
    "tree": record(value=INTEGER, children={"type": "array", "items": {"$ref": "#"}}),
    "linked-list": record(next={"anyOf": [{"$ref": "#"}, {"type": "null"}]}),
    "expression": EXPRESSION,
}


@pytest.mark.parametrize("schema", SCHEMAS.values(), ids=SCHEMAS)
def test_every_example_is_valid_and_they_vary(schema):
    values = examples(schema, 30)
    validator = Draft202012Validator(schema)
    assert [value for value in values if value is None or not validator.is_valid(value)] == []
    assert len({json.dumps(value) for value in values}) > 1


@pytest.mark.parametrize(
    "schema",
    [
        False,
        {"type": "integer", "minimum": 2, "maximum": 1},
        {"type": "string", "enum": [1]},
        {"type": "array", "items": {"type": "boolean"}, "uniqueItems": True, "minItems": 3},
        record(left={"$ref": "#"}, right={"$ref": "#"}),
    ],
)
def test_a_schema_that_nothing_satisfies_gives_null(schema):
    assert examples(schema, 3) == [None] * 3


def test_a_reference_reaches_another_file():
    other = {"$defs": {"hp": {"$ref": "#/$defs/seven"}, "seven": {"const": 7}}}
    assert examples({"$ref": "other.json#/$defs/hp"}, 2, other) == [7, 7]


def test_recursion_goes_deep_but_ends():
    assert 4 <= max(map(depth, examples(EXPRESSION, 30))) <= 16


def test_integers_are_tiny_typical_and_extreme_up_to_53_bits():
    values = examples(INTEGER, 600)
    assert {-1, 0, 1, 2**31 - 1, -(2**31), 2**53 - 1} <= set(values)
    assert all(abs(value) < 2**53 for value in values)
    for low, high in [(-9, -1), (0, 9), (10, 1000), (2**16, 2**31), (2**31, 2**53)]:
        assert sum(low <= value <= high for value in values) > 20


def test_stated_bounds_are_reached():
    assert {5, 10**12} <= set(examples({**INTEGER, "minimum": 5, "maximum": 10**12}, 150))


def test_some_products_lose_bits_in_a_double():
    pairs = examples(record(a=INTEGER, b=INTEGER), 300)
    assert sum(float(pair["a"] * pair["b"]) != pair["a"] * pair["b"] for pair in pairs) >= 3


def test_lists_are_empty_short_and_long_with_ties_between_distinct_ids():
    lists = examples({"type": "array", "items": record(id=STRING, speed=INTEGER)}, 200)
    assert {0, 1, 2, 3} <= set(map(len, lists))
    telling = [
        units
        for units in lists
        if len({unit["id"] for unit in units}) == len(units) >= 40
        and 1 < len({unit["speed"] for unit in units}) < 25
    ]
    assert len(telling) >= 4


def test_strings_are_awkward_but_always_encodable():
    words = leaves(examples({"type": "array", "items": STRING}, 200))
    assert {"", "__proto__", "constructor", "10", "9"} <= set(words)
    assert {"\u2028", "😀", "é"} <= set("".join(words).encode().decode())


def test_patterns_are_read_as_in_javascript():
    words = examples({**STRING, "pattern": r"^\w\d$"}, words=["é1", "a1\n", "a٣"])
    assert all(re.fullmatch("[A-Za-z0-9_][0-9]", word) for word in words)


def test_given_words_and_numbers_are_reused_where_they_fit():
    schema = record(id={**STRING, "maxLength": 6}, amount={**INTEGER, "maximum": 5000})
    commands = examples(schema, 200, words=["goblin", "far too long"], numbers=[4321, 9999])
    assert 80 < sum(command["id"] == "goblin" for command in commands) < 190
    assert {4320, 4321, 4322} <= {command["amount"] for command in commands}
    assert all(map(Draft202012Validator(schema).is_valid, commands))


def test_numbers_include_halves_of_both_signs_and_other_fractions():
    values = examples({"type": "number"}, 200)
    halves = [value for value in values if value % 1 == 0.5]
    assert min(halves) < 0 < max(halves)
    assert any(value * 4 % 1 for value in values)
    assert any(type(value) is int for value in values)


@pytest.mark.parametrize("fractions", [False, True])
def test_an_unconstrained_value_has_fractions_only_on_request(fractions):
    values = examples(True, 100, fractions=fractions)
    json.dumps(values, allow_nan=False)
    assert {type(value) for value in values} >= {type(None), bool, int, str, list, dict}
    assert any(type(leaf) is float for leaf in leaves(values)) == fractions


def test_optional_properties_come_and_go_and_no_others_appear():
    values = examples({"type": "object", "properties": {"a": INTEGER, "b": INTEGER}})
    assert {"".join(value) for value in values} == {"", "a", "b", "ab"}


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("int8", -128, 127), ("uint16", 0, 65_535), ("int32", -(2**31), 2**31 - 1), ("uint64", 0, 2**53 - 1)],
)
def test_the_format_of_an_integer_bounds_it(name, least, most):
    values = examples({**INTEGER, "format": name}, 400)
    assert (min(values), max(values)) == (least, most)


def test_a_64_bit_integer_sent_as_a_string_uses_all_its_bits():
    assert 2**63 < max(map(int, examples({**STRING, "format": "uint64"}, 200))) < 2**64


def test_examples_and_defaults_are_used_where_they_are_valid():
    schema = record(
        fen={**STRING, "examples": ["8/8/8/8/8/8/8/K6k w - - 0 1", 5]}, deck={**STRING, "default": "starter"}
    )
    values = examples(schema, 100)
    assert 10 < values.count({"fen": "8/8/8/8/8/8/8/K6k w - - 0 1", "deck": "starter"}) < 60
    assert all(isinstance(value["fen"], str) for value in values)


class Rest(pydantic.BaseModel):
    type: Literal["rest"] = "rest"


class Repeat(pydantic.BaseModel):
    type: Literal["repeat"]
    orders: list[Annotated["Rest | Repeat", pydantic.Field(discriminator="type")]]


class Match(pydantic.BaseModel):
    id: UUID
    host: pydantic.UUID4
    name: Annotated[str, pydantic.Field(pattern=r"^\p{L}+$")]
    card: Annotated[str, pydantic.Field(pattern=r"^(?P<rank>[2-9])[CDHS]$")]
    starts: datetime
    day: date
    bell: time
    lasts: timedelta
    server: IPv4Address | IPv6Address
    rules: pydantic.HttpUrl
    at: tuple[int, int]
    crit: Annotated[float, pydantic.Field(ge=0, le=1, multiple_of=0.01)]
    order: Annotated[Rest | Repeat, pydantic.Field(discriminator="type")]


def test_pydantic_accepts_what_is_drawn_from_its_own_schema():
    matches = [Match.model_validate_json(json.dumps(value)) for value in examples(Match.model_json_schema())]
    assert {match.order.type for match in matches} == {"rest", "repeat"}


def test_a_map_sometimes_has_integer_keys_since_exporters_do_not_say_when_it_must():
    maps = examples(pydantic.TypeAdapter(dict[int, int]).json_schema(), 100)
    assert sum(len(each) > 1 and all(map(str.isdecimal, each)) for each in maps) > 10
