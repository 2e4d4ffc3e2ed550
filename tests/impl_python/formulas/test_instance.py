"""What no state shows: how much is evaluated, and what the library does with a caller's own numbers."""

import json
import math
import subprocess

import pytest

from impl_python.errors import InvalidInput
from impl_python.formulas import BINARY32, FIXED, Instance, compile_expression, compile_sheet

SHEET = ["攻击 = 力量 * 10", "HP = (耐力 + 10) * 2", "FOO = 攻击 + HP", "BAR = FOO + 攻击 + HP"]
# Set an input, read a name, and expect this many formulas to be evaluated.
STEPS = [
    ("力量", 3, "攻击", 1),
    ("耐力", 4, "BAR", 3),
    ("力量", 5, "FOO", 2),
    ("力量", 5, "FOO", 0),
    ("耐力", 9, "攻击", 0),
    ("力量", 6, "力量", 0),
    ("力量", 7, "BAR", 4),
]


def test_a_read_evaluates_only_the_stale_formulas_that_it_needs():
    instance = Instance(compile_sheet(FIXED, SHEET))
    for name, value, output, count in STEPS:
        instance.evaluations = 0
        instance.set(name, value)
        instance.get(output)
        assert instance.evaluations == count


def test_typescript_evaluates_as_few(typescript):
    program = f"""
        import {{ compileSheet, FIXED, Instance }} from "./formulas/index.ts";
        const instance = new Instance(compileSheet(FIXED, {json.dumps(SHEET)}));
        for (const [name, value, output] of {json.dumps(STEPS)}) {{
          instance.evaluations = 0;
          instance.set(name, value);
          instance.get(output);
          console.log(String(instance.evaluations));
        }}"""
    counts = subprocess.check_output(typescript(program), text=True).split()
    assert list(map(int, counts)) == [count for *_, count in STEPS]


def test_instances_and_copies_share_nothing_but_the_sheet():
    first = Instance(compile_sheet(FIXED, ["y = x * 2"]))
    first.set("x", 1)
    second, third = first.copy(), Instance(first.sheet)
    first.add("x", 2)
    assert [instance.get("y") for instance in (first, second, third)] == [6, 2, 0]


@pytest.mark.parametrize("write", [Instance.set, Instance.add])
def test_a_callers_float_is_rounded_or_refused(write):
    instance = Instance(compile_sheet(BINARY32, ["y = x"]))
    write(instance, "x", 0.1)
    for number in (math.nan, math.inf, 1e39):
        with pytest.raises(InvalidInput, match="x would be out of range in binary32 mode"):
            write(instance, "x", number)
    assert instance.get("y") == 13421773 / 2**27


def test_an_expression_names_what_it_reads():
    expression = compile_expression(FIXED, "b / a + b")
    assert expression.names == ("b", "a")
    assert expression.evaluate({"a": 20_000, "b": 30_000}.__getitem__) == 45_000
