"""Both engines, through their adapters, against answers that neither of them made."""

import json
import re
import struct
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from fractions import Fraction
from itertools import product
from pathlib import Path
from random import Random

import pytest

from spec.formulas import generators, oracle

ROOT = Path(__file__).parents[3]
ANSWERS = json.loads(Path(__file__).with_name("attrib-answers.json").read_text(encoding="utf-8"))
MODES = ("fixed", "binary64", "binary32")


@contextmanager
def started(command):
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as adapter:

        def run(config, commands=(), **start):
            case = {"commands": commands, **(start or {"seed": 0})}
            message = {"op": "run", "id": 1, "suite": "formulas", "config": config, "trace": True}
            adapter.stdin.write(json.dumps({**message, "cases": [case]}).encode() + b"\n")
            adapter.stdin.flush()
            return json.loads(adapter.stdout.readline())["results"][0]

        yield run


@pytest.fixture(scope="module")
def engines(typescript):
    with started([sys.executable, "-m", "impl_python", "serve"]) as first, started(typescript()) as second:
        yield {"python": first, "typescript": second}


@pytest.fixture(params=["python", "typescript"])
def play(request, engines):
    return engines[request.param]


def exact(mode, state):
    return {name: oracle.decoded(mode, value) for name, value in state["values"].items()}


@pytest.mark.parametrize("mode", MODES)
def test_it_gives_the_original_calculators_values(play, mode):
    for sheet in ANSWERS["sheets"]:
        commands = []
        for step in sheet["steps"]:
            commands += [{"set": name, "value": value} for name, value in step["set"].items()]
            state = play({"mode": mode, "formulas": sheet["formulas"]}, commands)["states"][-1]
            assert exact(mode, state) == {name: Fraction(value) for name, value in step["expect"].items()}


def test_it_refuses_what_the_original_calculator_refuses(play):
    for sheet in ANSWERS["rejected"]:
        assert play({"formulas": sheet["formulas"]})["error"] == sheet["error"]


def operand(random, mode):
    """A decimal of any magnitude that the mode can hold. In the binary modes it needs rounding."""
    if mode == "fixed":
        digits, places = random.getrandbits(random.randint(0, 53)), 4
    else:
        reach = 307 if mode == "binary64" else 37
        digits, places = random.randrange(10**25), 25 + random.choice((-3, 0, 2, reach + 5, reach // 2))
        digits *= 10 ** random.choice((0, 0, reach // 2, reach - 3))
    whole, fraction = divmod(digits, 10**places)
    return f"{random.choice(('', '-'))}{whole}.{fraction:0{places}}"


@pytest.mark.parametrize("mode", MODES)
def test_rounding_agrees_with_exact_fractions(play, mode):
    random = Random(1)
    operators = {"sum": "+", "difference": "-", "product": "*", "quotient": "/"}
    config = {"mode": mode, "formulas": [f"{name} = a {sign} b" for name, sign in operators.items()]}
    commands = [{"set": name, "value": operand(random, mode)} for name in "ab" * 500]
    expected = {"a": Fraction(0), "b": Fraction(0)}
    seen = set()
    for command, state in zip(commands, play(config, commands)["states"][1:], strict=True):
        expected[command["set"]] = oracle.rounded(mode, Fraction(command["value"]))
        for name, sign in operators.items():
            expected[name] = oracle.apply(mode, sign, expected["a"], expected["b"])
        assert exact(mode, state) == expected
        seen |= set(expected.values())
    assert {"div0", "overflow", 0} <= seen


@pytest.mark.parametrize(("mode", "layout"), [("binary64", ">d"), ("binary32", ">f")])
def test_decimals_are_exact_and_restore_takes_any_bits(play, mode, layout):
    random = Random(2)
    for _ in range(50):
        bits = bytes([random.randrange(0x7F) | random.choice((0, 0x80))])
        bits += random.randbytes(struct.calcsize(layout) - 1)
        saved = {"output": None, "values": {"x": bits.hex(), "y": bits.hex()}}
        first, last = play({"mode": mode, "formulas": ["y = x"]}, [{"get": "y"}], state=saved)["states"]
        assert first == saved
        assert Fraction(last["output"]) == Fraction(struct.unpack(layout, bits)[0])
        assert re.fullmatch(r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?", last["output"])


def test_a_write_reaches_the_end_of_a_long_chain(play):
    config = {"formulas": [f"n{index} = n{index + 1} + 1" for index in range(4000)]}
    states = play(config, [{"get": "n0"}, {"set": "n4000", "value": "5"}, {"get": "n0"}])["states"]
    assert [state["output"] for state in states] == [None, "4000", "4000", "4005"]


def test_both_parsers_refuse_damaged_sheets_alike(engines):
    random = Random(4)
    codes = Counter()
    for _ in range(1000):
        config = generators.sheet(random)
        config["formulas"][:1] = [generators.damaged(random, row) for row in config["formulas"][:1]]
        first, second = ({**play(config), "message": None} for play in engines.values())
        assert first == second, config
        codes[first.get("error")] += 1
    assert codes.keys() == {None, "syntax", "limit", "duplicate", "cycle"}


def is_grammatical(text):
    """Decide by rewriting the innermost parts to one operand, which is nothing like the engines' parser."""
    text, before = re.sub(r"[0-9]+(\.[0-9]+)?|\.[0-9]+|a[a0-9]*", "v", text).replace(" ", ""), None
    while text != before:
        text, before = re.sub(r"\(v\)|v[-*]v|(?<![v)])-v", "v", text), text
    return text == "v"


def test_short_texts_are_accepted_exactly_when_the_grammar_allows(play):
    random = Random(3)
    texts = ["".join(letters) for size in range(4) for letters in product("a1.-*() ", repeat=size)]
    operands = ["a", "1.1", "-a", "(a", "1)", "(-a)", "a 1", ""]
    texts += [random.choice("*-").join(random.choices(operands, k=4)) for _ in range(1000)]
    verdicts = {text: play({"formulas": [f"x={text}"]}).get("error") for text in texts}
    assert verdicts == {text: None if is_grammatical(text) else "syntax" for text in texts}
    assert list(verdicts.values()).count(None) > 100
