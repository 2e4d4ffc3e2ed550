"""What holds in every state, checked against exact fractions."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from .oracle import decoded, evaluate, names

_ERROR_VALUES = ("div0", "overflow")


def check(config: dict[str, Any], state: dict[str, Any]) -> Iterator[str]:
    mode, layered = config.get("mode", "fixed"), tuple(config.get("layered", ()))
    values = state["values"]
    numbers = [value for value in values.values() if value not in _ERROR_VALUES]
    digits = {"fixed": 0, "binary64": 16, "binary32": 8}[mode]
    if any((len(number) if isinstance(number, str) else 0) != digits for number in numbers):
        yield "a number is not in the form of the sheet's mode"
        return
    formulas = _formulas(tuple(config["formulas"]), layered)
    if values.keys() != set(formulas).union(*(operands for _, operands in formulas.values())):
        yield "the names are not those of the sheet"
        return

    if "8".ljust(digits, "0") in numbers:
        yield "a value is negative zero"
    if any(value in _ERROR_VALUES for name, value in values.items() if name not in formulas):
        yield "an input holds an error value"
    if any(decoded(mode, values[f"设置{name}"]) not in (0, 1) for name in layered):
        yield "a switch is neither 0 nor 1"
    if not all(
        _holds(mode, values[name], expression, *map(values.get, operands))
        for name, (expression, operands) in formulas.items()
    ):
        yield "a value differs from its formula, recomputed exactly"


# Fractions are slow, and from one step to the next most formulas keep their operands.
@lru_cache(maxsize=4096)
def _holds(mode: str, result: int | str, expression: str, *operands: int | str) -> bool:
    values = {name: decoded(mode, value) for name, value in zip(names(expression), operands, strict=True)}
    return decoded(mode, result) == evaluate(mode, expression, values)


@lru_cache(maxsize=16)
def _formulas(rows: tuple[str, ...], layered: tuple[str, ...]) -> dict[str, tuple[str, list[str]]]:
    expressions = {name.strip(" \t"): text for name, _, text in (row.partition("=") for row in rows) if text}
    for name in layered:
        expressions[f"{name}公式"] = f"(基础{name} + {name}增加) * (1 + {name}增比)"
        expressions[name] = f"{name}公式 * (1 - 设置{name}) + {name}绝对值 * 设置{name}"
    return {name: (text, names(text)) for name, text in expressions.items()}
