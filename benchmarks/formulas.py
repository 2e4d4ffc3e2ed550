"""Times setting one input and reading one output, against recomputing the whole sheet.

Each read is of an attribute that depends on the input just changed. Every contender gets the same sheet and
the same work, has parsed its formulas beforehand, and must give the same values. `formulas.mjs` is the Node
half. The exit status is 1 if the gain on 200 layered attributes is under 5 times.
"""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Any

from simpleeval import SimpleEval

from impl_python.formulas import BINARY64, FIXED, Instance, Sheet, compile_sheet, layers
from impl_python.formulas.expression import run

TARGET = 5
ATTRIBUTES = 200
TIERS = 5
OPERATIONS = 200

Contender = Callable[[str, Any, str], Any]  # Sets an input to a value, then reads an output.
Work = list[tuple[str, str, str]]
Timings = dict[str, dict[str, tuple[float, list[Any]]]]  # By mode and contender: seconds, and what was read.


def design(attributes: int) -> tuple[list[str], list[str], Work]:
    """Layered attributes in tiers, each base computed from three attributes of the tier below."""
    random = Random(1)
    names = [f"属性{number}" for number in range(attributes)]
    size = attributes // TIERS
    sources = {name: {name} for name in names}
    formulas = []
    for index, name in enumerate(names[size:], size):
        tier = index // size
        a, b, c = random.sample(names[(tier - 1) * size : tier * size], 3)
        formulas.append(f"{layers(name).base} = {a} * 1.5 + ({b} - {c}) / 4 + 10")
        sources[name] |= sources[a] | sources[b] | sources[c]
    work = []
    for number in range(OPERATIONS):
        output = random.choice(names)
        changed = layers(random.choice(sorted(sources[output])))
        work.append((random.choice((changed.addition, changed.ratio)), f"0.{number + 1:04}", output))
    return formulas, names, work


def lazy(sheet: Sheet[Any]) -> Contender:
    instance = Instance(sheet)

    def operate(name: str, value: Any, output: str) -> Any:
        instance.set(name, value)
        return instance.get(output)

    return operate


def whole_sheet(sheet: Sheet[Any]) -> Contender:
    """The same stack machine over every formula, with no book-keeping."""
    values = [sheet.mode.zero] * len(sheet.registers)

    def operate(name: str, value: Any, output: str) -> Any:
        values[sheet.registers[name]] = value
        for target, formula in sheet.formulas.items():
            values[target] = run(sheet.mode, formula.code, values)
        return values[sheet.registers[output]]

    return operate


def simpleeval(sheet: Sheet[Any]) -> Contender:
    values = dict.fromkeys(sheet.registers, 0.0)
    evaluator = SimpleEval(names=values)
    rows = [formula.text.split(" = ") for formula in sheet.formulas.values()]
    trees = [(name, text, evaluator.parse(text)) for name, text in rows]

    def operate(name: str, value: Any, output: str) -> Any:
        values[name] = value
        for target, text, tree in trees:
            values[target] = evaluator.eval(text, previously_parsed=tree)
        return values[output]

    return operate


def measure(operate: Contender, sheet: Sheet[Any], work: Work) -> tuple[float, list[Any]]:
    """Give the best of three passes. The second and third write new values, so every write is a change."""
    passes = []
    for whole in range(3):
        parsed = [(name, sheet.mode.parse(f"{whole}{value[1:]}"), output) for name, value, output in work]
        began = perf_counter()
        read = [operate(*operation) for operation in parsed]
        passes.append((perf_counter() - began) / len(work))
    return min(passes), read


def in_python(formulas: list[str], layered: list[str], work: Work) -> Timings:
    fixed, binary = compile_sheet(FIXED, formulas, layered), compile_sheet(BINARY64, formulas, layered)
    return {
        "fixed": {make.__name__: measure(make(fixed), fixed, work) for make in (lazy, whole_sheet)},
        "binary64": {
            make.__name__: measure(make(binary), binary, work) for make in (lazy, whole_sheet, simpleeval)
        },
    }


def in_node(formulas: list[str], layered: list[str], work: Work) -> Timings:
    rows = [formula.text for formula in compile_sheet(FIXED, formulas, layered).formulas.values()]
    job = json.dumps({"formulas": formulas, "layered": layered, "rows": rows, "work": work})
    output = subprocess.check_output(["node", Path(__file__).with_suffix(".mjs")], input=job, text=True)
    timings: Timings = json.loads(output)
    return timings


def main() -> int:
    gains: dict[int, list[float]] = {ATTRIBUTES: [], 30: []}  # The second has about 200 names in all.
    for attributes, ratios in gains.items():
        formulas, layered, work = design(attributes)
        sheet = compile_sheet(FIXED, formulas, layered)
        print(
            f"{attributes} layered attributes: {len(sheet.registers)} names, {len(sheet.formulas)} formulas"
        )
        expected: dict[str, list[Any]] = {}
        for language, half in (("python", in_python), ("typescript", in_node)):
            for mode, contenders in half(formulas, layered, work).items():
                ours = contenders["lazy"][0]
                ratios.append(contenders["whole_sheet"][0] / ours)
                for name, (seconds, read) in contenders.items():
                    if read != expected.setdefault(mode, read):
                        raise SystemExit(f"{language} {mode} {name} read other values")
                    print(f"  {language:11}{mode:10}{name:12}{seconds * 1e6:9.1f} us{seconds / ours:8.1f}x")
        print(f"  lowest gain over recomputing: {min(ratios):.1f}x")
    met = min(gains[ATTRIBUTES]) >= TARGET
    print(f"target of {TARGET}x on {ATTRIBUTES} layered attributes: {'met' if met else 'missed'}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
