import pytest

from spec.formulas.invariants import check

FIXED = {"formulas": ["y = -x / 3", ""], "layered": ["a"]}
LAYERS = dict.fromkeys(["a", "a公式", "基础a", "a增加", "a增比", "a绝对值", "设置a"], 0)
SINGLE = {"mode": "binary32", "formulas": ["y = x / 3"]}
WRONG = "a value differs from its formula, recomputed exactly"


@pytest.mark.parametrize(
    ("config", "values", "broken"),
    [
        (FIXED, {**LAYERS, "x": 20_000, "y": -6666}, []),
        (FIXED, {**LAYERS, "x": 20_000, "y": -6667}, [WRONG]),
        (FIXED, {**LAYERS, "x": 0, "y": 0, "a增加": 1}, [WRONG]),
        (FIXED, {**LAYERS, "x": 0, "y": 0, "设置a": 1}, ["a switch is neither 0 nor 1"]),
        (FIXED, {**LAYERS, "x": "div0", "y": "div0"}, ["an input holds an error value"]),
        (FIXED, {**LAYERS, "y": 0}, ["the names are not those of the sheet"]),
        (FIXED, {**LAYERS, "x": "00000000", "y": 0}, ["a number is not in the form of the sheet's mode"]),
        (SINGLE, {"x": "3f800000", "y": "3eaaaaab"}, []),
        (SINGLE, {"x": "3f800000", "y": "3eaaaaaa"}, [WRONG]),
        (SINGLE, {"x": "80000000", "y": "00000000"}, ["a value is negative zero"]),
        (SINGLE, {"x": "7f800000", "y": "7f800000"}, [WRONG]),
    ],
)
def test_each_invariant_catches_its_fault(config, values, broken):
    assert list(check(config, {"values": values, "output": None})) == broken
