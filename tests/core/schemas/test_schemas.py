import json
import os
import socket
import subprocess
import sys
from datetime import date
from pathlib import Path, PureWindowsPath
from unittest.mock import Mock

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator, Draft202012Validator

from conformance.core.errors import InputError
from conformance.core.schemas import checking, file_at, load_schema
from conformance.generation.building import builder
from conformance.generation.drawing import examples, from_builder

DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DRAFT_2019 = {"$schema": "https://json-schema.org/draft/2019-09/schema"}
INTEGER = {"type": "integer"}
EXPORTED = {
    f"{path.stem}-{name}": schema
    for path in sorted(Path(__file__).with_name("exported").glob("*.json"))
    for name, schema in json.loads(path.read_text(encoding="utf-8")).items()
}


@pytest.fixture
def load(tmp_path):
    def loaded(schema, name="schema.json"):
        (tmp_path / name).write_text(json.dumps(schema))
        return load_schema(tmp_path / name)

    return loaded


@pytest.mark.parametrize("exported", EXPORTED.values(), ids=EXPORTED)
def test_what_pydantic_zod_typebox_and_schemars_export_loads_and_gives_values(load, exported):
    schema = load(exported)
    values = examples(from_builder(builder(schema)), 6, 0)
    assert len(values) == 6
    assert all(schema.admits(value) and schema.problem(value) is None for value in values)


names = st.sampled_from(["a", "b", "ab"])
values = st.recursive(
    st.sampled_from([None, True, False, 0, 1, 2.0, 2.5, 3, "", "a", "b", "ab"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner),
    max_leaves=5,
)
types = st.sampled_from(["null", "boolean", "integer", "number", "string", "array", "object"])
PLAIN = {
    "type": types | st.lists(types, min_size=1, unique=True),
    "const": values,
    "enum": st.lists(values, max_size=3),
    "required": st.lists(names, unique=True),
    "pattern": st.sampled_from(["^a", "b$"]),
    "multipleOf": st.sampled_from([2, 0.5]),
    "uniqueItems": st.booleans(),
    "dependentRequired": st.dictionaries(names, st.lists(names, unique=True)),
    **dict.fromkeys(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"], st.integers(0, 2)),
    **{end + of: st.integers(0, 2) for end in ("min", "max") for of in ("Length", "Items", "Properties")},
}


def schemas_of(keywords):
    pairs = st.one_of([st.tuples(st.just(name), strategy) for name, strategy in keywords.items()])
    return st.lists(pairs, max_size=3).map(dict)


def around(inner):
    single = ["items", "additionalProperties", "propertyNames", "not", "if", "then", "else", "contains"]
    tagged = st.builds(lambda tag, rest: {"properties": {"a": {"const": tag}, "b": rest}}, names, inner)
    return schemas_of(
        {
            **dict.fromkeys([*single, "unevaluatedProperties"], inner),
            **dict.fromkeys(
                ["allOf", "anyOf", "oneOf", "prefixItems"], st.lists(inner | tagged, min_size=1, max_size=3)
            ),
            **dict.fromkeys(["properties", "patternProperties"], st.dictionaries(names, inner)),
        }
    )


@settings(max_examples=150, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.recursive(st.booleans() | schemas_of(PLAIN), around, max_leaves=4), st.lists(values, min_size=8))
def test_the_quick_test_agrees_with_jsonschema(load, contents, some):
    schema, oracle = load(contents), Draft202012Validator(contents)
    for value in some:
        assert schema.admits(value) == (schema.problem(value) is None) == oracle.is_valid(value)


@pytest.mark.parametrize(
    ("keywords", "good", "bad"),
    [
        ({"items": [INTEGER], "additionalItems": False}, [1], [1, 2]),
        ({"items": [INTEGER, {"$ref": "#/items/0"}]}, [1, 2, "c"], [1, "b"]),
        ({"dependencies": {"a": ["b"]}}, {"b": 1}, {"a": 1}),
        ({"dependencies": {"a": {"maxProperties": 1}}}, {"a": 1}, {"a": 1, "b": 2}),
        ({"definitions": {"n": INTEGER}, "$ref": "#/definitions/n", "maximum": 0}, 1, "a"),
        ({"definitions": {"n": {"$id": "#n", **INTEGER}}, "items": {"$ref": "#n"}}, [1], ["a"]),
        ({"definitions": {"A<b>": INTEGER}, "items": {"$ref": "#/definitions/A%3Cb%3E"}}, [1], ["a"]),
    ],
)
def test_draft_7_is_read_as_such(load, keywords, good, bad):
    schema, oracle = load(DRAFT_7 | keywords), Draft7Validator(keywords)
    assert [schema.admits(good), schema.admits(bad)] == [oracle.is_valid(good), oracle.is_valid(bad)]
    assert (schema.problem(good), bool(schema.problem(bad))) == (None, True)


@pytest.mark.parametrize(
    ("contents", "good", "bad"),
    [
        ({"items": [INTEGER], "additionalItems": False}, [1], [1, 2]),
        (
            {**DRAFT_2019, "$recursiveAnchor": True, "type": "array", "items": {"$recursiveRef": "#"}},
            [[]],
            [1],
        ),
        ({"$id": "Tree", "type": "array", "items": {"$ref": "Tree"}}, [[]], [1]),
        ({"$id": "urn:a", "$defs": {"n": INTEGER}, "items": {"$ref": "urn:a#/$defs/n"}}, [1], ["a"]),
        ({"$id": "https://example.com/a/b.json", "items": {"$ref": "other.json"}}, [1], ["a"]),
        ({"$id": "https://example.com/a/b.json", "$ref": "https://example.com/a/other.json"}, 1, "a"),
        ({"$id": "#/components/Tree", "type": "array", "items": {"$ref": "#/components/Tree"}}, [[]], [1]),
        ({"minimum": 0, "exclusiveMinimum": True}, 1, 0),
        ({**INTEGER, "nullable": True}, None, "a"),
        ({"prefixItems": [], "items": False}, [], [1]),
        ({"maximum": 1.152921504606847e18}, 1152921504606847000, 2**61),
        ({"multipleOf": 0.01}, 0.07, 0.075),
        ({"pattern": r"^\p{L}+\_$"}, "é中_", "é1_"),
        ({"pattern": r"^(?<rank>\d)\k<rank>$"}, "11", "12"),
        ({"pattern": r"^[\w-.]+$"}, "a-.", "a,"),
        ({"pattern": r"\A(?P<rank>\d)\Z"}, "1", "A1Z"),
        ({"patternProperties": {r"^\p{Lu}": INTEGER}, "additionalProperties": False}, {"É": 1}, {"é": 1}),
    ],
)
def test_schemas_are_read_as_their_writers_mean_them(load, contents, good, bad):
    load(INTEGER, "other.json")
    schema = load(contents)
    assert (schema.admits(good), schema.problem(good)) == (True, None)
    assert (schema.admits(bad), bool(schema.problem(bad))) == (False, True)


@pytest.mark.parametrize(
    ("contents", "value"),
    [
        ({"format": "int32"}, 2**31),
        ({"format": "int8"}, "128"),
        ({"multipleOf": 0.1}, 0.7000000000000001),
        ({"anyOf": [True], "discriminator": {"propertyName": "op"}}, {}),
        ({"format": "uuid"}, "abc"),
        ({"format": "date"}, "2023-02-29"),
        ({"pattern": "^.$"}, "\u2028"),
    ],
)
def test_a_stored_value_stays_valid_though_the_harness_would_not_make_it_up(load, contents, value):
    schema = load(contents)
    assert (schema.admits(value), schema.problem(value)) == (False, None)


@pytest.mark.parametrize(
    "contents",
    [
        {"not": {"format": "uuid"}},
        {"oneOf": [{"format": "uuid"}, True]},
        {"if": {"format": "uuid"}, "then": False},
    ],
)
def test_a_format_never_lets_the_harness_make_up_an_invalid_value(load, contents):
    schema = load(contents)
    assert (schema.admits("abc"), bool(schema.problem("abc"))) == (False, True)


def test_a_pattern_overrules_a_format(load):
    assert load({"format": "duration", "pattern": r"^\d+s$"}).admits("5s")


def test_the_hash_is_of_the_files_as_written(load):
    """The expected value is what the first release gives."""
    schema = load({**DRAFT_7, "$id": "a", "dependencies": {"a": ["b"]}, "maximum": 2**64 - 1})
    assert schema.hash == "631ff30ad1b557dd3658b28283beede95d521ffadcf3fbacd6bd0117d3d0344f"


def test_the_hash_of_a_schema_in_several_files_is_the_same_in_every_process(load):
    for name in "abc":
        load({"const": name}, name)
    path = load({"not": {"$ref": "a"}, "items": {"$ref": "b"}, "contains": {"$ref": "c"}}).path
    code = "import pathlib, sys; from conformance.core.schemas import *; "
    code += "print(load_schema(pathlib.Path(sys.argv[1])).hash)"
    hashes = {
        subprocess.check_output([sys.executable, "-c", code, path], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(hashes) == 1


def test_a_pattern_that_cannot_be_read_is_named(load):
    with pytest.raises(InputError, match=r"(?s)at /pattern.*JavaScript"):
        load({"pattern": r"\p{Nonsense}"})


def test_a_key_pattern_that_the_validator_cannot_read_is_named(load):
    with pytest.raises(InputError, match=r"(?s)a\\+Z.*patternProperties"):
        load({"patternProperties": {r"a\Z": INTEGER}})


@pytest.mark.parametrize("contents", [{"$ref": "#"}, {"anyOf": [INTEGER, {"not": {"$ref": "#"}}]}])
def test_a_reference_that_never_ends_is_refused(load, contents):
    with pytest.raises(InputError, match="leads back to itself"):
        load(contents)


def test_a_remote_reference_is_refused_without_a_connection(load):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.json"
        with pytest.raises(InputError, match="nothing is ever fetched"):
            load({"items": {"$ref": address}})
        assert load({"$schema": address, "items": {"$schema": address, **INTEGER}}).problem(["a"])
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_ctrl_c_during_the_test_of_a_pattern_is_not_taken_for_a_refusal(load, monkeypatch):
    monkeypatch.setattr(checking, "matches", Mock(side_effect=KeyboardInterrupt))
    with pytest.raises(KeyboardInterrupt):
        load({"pattern": "a"}).admits("a")


def test_a_value_that_is_not_json_is_explained(load):
    schema, value = load({"properties": {"a": INTEGER}}), {"a": date(2020, 1, 2)}
    assert (schema.admits(value), schema.problem(value)[0]) == (False, "/a")


def test_a_recursive_tagged_union_is_checked_and_explained_at_any_depth(load):
    schema = load(EXPORTED["pydantic-formula"])

    def formula(leaf):
        for _ in range(40):
            leaf = {"left": leaf, "right": {"op": "const", "value": 1}, "op": "max"}
        return {"damage": leaf}

    assert schema.admits(formula({"op": "const", "value": 1}))
    path = "/damage" + "/left" * 40
    assert schema.problem(formula({"op": "const", "value": -1}))[0] == f"{path}/value"
    place, message = schema.problem(formula({"op": "pow"}))
    assert (place, message[:31]) == (f"{path}/op", "'pow' is not one of ['const', '")


@pytest.mark.parametrize(
    "keywords",
    [
        {"oneOf": [{"properties": {"next": {"$ref": "#"}, "n": {"const": n}}} for n in (1, 2)]},
        {
            "if": {"properties": {"next": {"$ref": "#"}, "n": True}},
            "then": {"properties": {"next": {"$ref": "#"}}},
        },
    ],
)
def test_a_recursive_schema_that_forbids_unevaluated_properties_is_checked_at_any_depth(load, keywords):
    schema, value = load({**keywords, "unevaluatedProperties": False}), {"n": 1}
    for _ in range(30):
        value = {"next": value, "n": 1}
    assert schema.admits(value)
    assert schema.problem(value | {"odd": 0}) == ("", "unknown key 'odd'")


def test_a_recursive_union_without_tags_is_checked_at_any_depth(load):
    branches = [{"properties": {"next": {"$ref": "#"}, "n": {"minimum": least}}} for least in (3, 2, 1)]
    schema, value = load({"anyOf": branches}), {}
    for _ in range(40):
        value = {"next": value, "n": 1}
    assert schema.admits(value)
    assert schema.problem({"next": value, "n": 0})


def test_a_schema_on_a_windows_share_may_refer_to_that_machine_alone():
    root, neighbour = (f"file://studio/games/spec/{name}.schema.json" for name in ("state", "unit"))
    assert PureWindowsPath(file_at(neighbour, root)) == PureWindowsPath(
        r"\\studio\games\spec\unit.schema.json"
    )
    with pytest.raises(InputError, match="nothing is ever fetched"):
        file_at(neighbour, "file:///games/spec/state.schema.json")
