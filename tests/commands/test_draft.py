import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from conformance.commands.draft.schemas import draft_schemas

WORDS = st.sampled_from(["id", "op", "a", "7", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-999, 999) | st.floats(-1e20, 1e20) | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)
CONFIG = {"mode": "hard", "units": [{"id": "orc", "hp": 30}, {"id": "elf", "hp": 8, "boss": True}]}


def drafted(part, commands=("go",), states=({},)):
    schemas = draft_schemas([CONFIG] * 3, commands, states)
    return Draft202012Validator(schemas[f"{part}.schema.json"]).is_valid


@settings(max_examples=60)
@given(st.lists(VALUES, min_size=1, max_size=4))
def test_a_draft_is_a_schema_that_admits_its_examples(values):
    for schema in draft_schemas(values, values, values).values():
        Draft202012Validator.check_schema(schema)
        assert all(map(Draft202012Validator(schema).is_valid, values))


def test_a_config_keeps_its_fixed_words_and_frees_its_ids():
    admits = drafted("config")
    assert admits({"mode": "hard", "units": [{"id": "anyone", "hp": 100}]})
    for change in ({"mode": "x"}, {"units": []}, {"units": [{"id": "a", "hp": 0}]}, {"other": 1}):
        assert not admits(CONFIG | change)


@pytest.mark.parametrize(
    ("commands", "good", "bad"),
    [
        (["roll", "hold"], "hold", "fold"),
        ([0, 1, 1, 0], 1, 2),
        ([1, 6, 3, 6, 1, 4], 2, 7),
        ([3, 4], 10, 11),
        ([1, 30, 1, 30], 100, 101),
        ([{"to": [3, 40]}], {"to": [5, 5]}, {"to": [5]}),
        ([["a", "b"], ["b", "a"], ["a", "a"]], ["b", "b"], ["a", "b", "a"]),
        ([[1], [2, 3], [4]], [1, 2, 3, 4], []),
        ([-3, 40], -100, 101),
        ([{"op": "hit", "who": "orc"}, {"op": "rest"}], {"op": "hit", "who": "x"}, {"op": "hit"}),
        ([{"add": 1}, {"scale": 0.5}], {"scale": 0.25}, {"add": 1, "scale": 0.5}),
        ([["move", 3, "n"], ["pass"]], ["move", 9, "n"], ["move"]),
    ],
)
def test_each_kind_of_command_keeps_its_own_shape(commands, good, bad):
    admits = drafted("command", commands)
    assert admits(good)
    assert not admits(bad)


def test_the_state_schema_is_loose_but_typed():
    admits = drafted("state", states=[{"phase": "play", "hp": {"orc": 1}, "winner": None, "log": []}])
    later = {"phase": "over", "hp": {"troll": -500}, "winner": 1, "log": ["x"], "new": 1}
    assert admits(later)
    assert not admits(later | {"hp": {"troll": "5"}})
    assert not admits({})
