"""Sheets that mostly compile, sheets with one thing wrong, and commands that use their names.

They are built from a seeded `Random`, because a draw for each token would take Hypothesis far too long.
"""

import re
from random import Random
from typing import Any

from hypothesis import strategies as st

_NAMES = (
    *("a", "b", "c", "x", "hp", "HP", "_", "e3", "r0", "neg", "div0", "NaN"),
    *("__proto__", "constructor", "toString", "length"),
    *("力量", "攻击", "耐力", "ちから", "방어", "сила", "α", "dégâts", "𠮷", "𠮷野"),
)
_SMALL = ("0", "1", "2", "3", "7", "10", "0.5", ".25", "0.1", "1.15", "0.0001", "0.9999", "007", "2.50")
_LARGE = ("900719925474.0991", "450359962737.0496", "949062.6562", "214748.3648", "16777217", "429496.7296")
_BINARY = (
    *("9007199254740993", "1.00000005960464477539062500001", "0.30000000000000004"),
    *(f"34028235{'0' * 31}", f"1{'0' * 19}", f".{'0' * 44}1", f".{'0' * 37}1", f".{'0' * 323}5"),
)
_NOT_NUMBERS = ("", "-", "+1", "1.", "1e3", "0x10", " 1", "1\n", "1_0", "１", "٣", "NaN", "Infinity", "--1")
_EDGE_NUMBERS = ("0.00001", "1.00000", "900719925474.0992", f"1{'0' * 39}", f"18{'0' * 307}", "0" * 1101)
_DAMAGE = (
    *"()+-*/=.^,%#$ \t\n\r\0\x0b\x85\xa0×÷（＋\u0301\u2028\u3000\ufeff😀",
    *"/:@[`{\xbf\xc0\u024f\u0250\u036f\u0370\u052f\u0530\u303f\u3040\u30ff\u3100\u33ff\u3400\u9fff\ua000",
    *"\uabff\uac00\ud7a3\ud7a4\U0001ffff\U00020000\U000323af\U000323b0",
    *("", "1e3", "**", "()", "max(", "𠮷" * 63, "n" * 65, "(" * 64, "-" * 1020, *_EDGE_NUMBERS),
)


def configs() -> st.SearchStrategy[dict[str, Any]]:
    return st.randoms(use_true_random=True).map(sheet)


def commands(config: dict[str, Any]) -> st.SearchStrategy[Any]:
    layered = config.get("layered", [])
    computed = {row.partition("=")[0].strip() for row in config["formulas"]} | set(layered)
    names = re.findall(r"(?<!\w)[^\W\d]\w{0,63}", " ".join(config["formulas"]))
    for name in layered:
        names += [name, f"基础{name}", f"{name}增加", f"{name}增比", f"{name}绝对值", f"设置{name}"]
    names = [name[:128] for name in names] or ["a"]
    inputs = [name for name in names if name not in computed] or names
    mode = config.get("mode", "fixed")
    return st.randoms(use_true_random=True).map(lambda random: _command(random, mode, names, inputs, layered))


def sheet(random: Random) -> dict[str, Any]:
    mode = random.choice(("fixed", "fixed", "binary64", "binary32"))
    names = random.sample(_NAMES, random.choice((2, 3, 5, 8, 12)))
    known = [names.pop() for _ in range(1 + len(names) // 4)]
    formulas, layered = [], []
    for name in names:
        if random.random() < 0.15:
            layered.append(name)
            if random.random() < 0.5:
                formulas.append(f"基础{name} = {_expression(random, mode, known, 1)}")
        else:
            formulas.append(f"{name} = {_expression(random, mode, known, random.randint(1, 3))}")
        known.append(name)
    random.shuffle(formulas)

    match random.randrange(20):
        case 0 | 1 | 2 if formulas:
            row = random.randrange(len(formulas))
            formulas[row] = damaged(random, formulas[row])
        case 3:  # The first name was an input, so a formula for it usually closes a cycle.
            formulas.insert(random.randint(0, len(formulas)), f"{known[0]} = {' + '.join(names[::-2])}")
        case 4:
            name = random.choice(layered or known)
            formulas.append(random.choice((f"{name} = 1", f"设置{name} = 1", f"{name}增比 = 1", "", " \t")))
        case 5:
            layered.append(damaged(random, random.choice(known))[:128])
    config = {"formulas": formulas, "layered": layered, "mode": mode}
    return {key: value for key, value in config.items() if key == "formulas" or value not in ([], "fixed")}


def _expression(random: Random, mode: str, names: list[str], depth: int) -> str:
    if depth == 0 or random.random() < 0.15:
        text = random.choice(names) if random.random() < 0.7 else _number(random, mode)
    else:
        left, right = (_expression(random, mode, names, depth - 1) for _ in range(2))
        text = random.choice((" ", " ", "", "\t")).join((left, random.choice("+-*/"), right))
        text = f"({text})" if random.random() < 0.4 else text
    return random.choice(("", "", "", "", "", "", "-", "--")) + text


def _number(random: Random, mode: str) -> str:
    match random.randrange(12):
        case 0:
            return random.choice(_LARGE if mode == "fixed" else _LARGE + _BINARY)
        case 1 | 2 | 3 | 4:
            return f"{random.randrange(10 ** random.choice((1, 2, 3, 6, 11)))}.{random.randrange(10_000):04}"
        case _:
            return random.choice(_SMALL)


def damaged(random: Random, text: str) -> str:
    at = random.randint(0, len(text))
    return text[:at] + random.choice(_DAMAGE) + text[at + random.randrange(2) :]


def _command(random: Random, mode: str, names: list[str], inputs: list[str], layered: list[str]) -> Any:
    value = random.choice(("", "", "-")) + _number(random, mode)
    if random.random() < 0.06:
        value = random.choice((*_NOT_NUMBERS, *_EDGE_NUMBERS, f"17{'0' * 307}"))
    match random.randrange(20):
        case 0:
            return "listing"
        case 1:
            return {random.choice(("set", "add", "override")): random.choice(_NAMES), "value": value}
        case 2 | 3 | 4 if layered:
            return {"override": random.choice(layered), "value": random.choice((value, value, "0", None))}
        case 5 | 6:
            text = _expression(random, mode, names, 2)
            return {"evaluate": damaged(random, text) if random.random() < 0.4 else text}
        case 7 | 8 | 9 | 10:
            return {"get": random.choice(names if random.random() < 0.9 else _NAMES)}
        case _:
            return {random.choice(("set", "set", "add")): random.choice(inputs), "value": value}
