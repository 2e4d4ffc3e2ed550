"""The rules once more, by other means than the engines': recursive descent over exact fractions.

It uses no floating point, no registers and no staleness, and expects formulas that compile.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import cache

Value = Fraction | str

# The bits of the exponent and of the fraction.
_FORMATS = {"binary64": (11, 52), "binary32": (8, 23)}
_TOKEN = re.compile(r"[-+*/()]|[^-+*/() \t]+")


def rounded(mode: str, exact: Fraction) -> Value:
    if mode == "fixed":
        units = int(exact * 10_000)
        return Fraction(units, 10_000) if abs(units) < 2**53 else "overflow"
    double = _nearest("binary64", exact)
    return double if mode == "binary64" or isinstance(double, str) else _nearest(mode, double)


def _nearest(mode: str, exact: Fraction) -> Value:
    exponent_bits, fraction_bits = _FORMATS[mode]
    bias = (1 << exponent_bits - 1) - 1
    exponent = exact.numerator.bit_length() - exact.denominator.bit_length()
    if abs(exact) < _two_to(exponent):
        exponent -= 1
    spacing = _two_to(max(exponent, 1 - bias) - fraction_bits)
    nearest = round(exact / spacing) * spacing  # Halves go to even.
    return nearest if abs(nearest) < 2 << bias else "overflow"


@cache
def _two_to(exponent: int) -> Fraction:
    return Fraction(2) ** exponent


def decoded(mode: str, saved: int | str) -> Value:
    """Read a value of a state. The bits of an infinity or NaN come out as numbers that are out of range."""
    if isinstance(saved, int):
        return Fraction(saved, 10_000)
    if saved in ("div0", "overflow"):
        return saved
    exponent_bits, fraction_bits = _FORMATS[mode]
    upper, fraction = divmod(int(saved, 16), 1 << fraction_bits)
    negative, exponent = divmod(upper, 1 << exponent_bits)
    significand = fraction + (1 << fraction_bits if exponent else 0)
    scale = max(exponent, 1) - ((1 << exponent_bits - 1) - 1) - fraction_bits
    return (-significand if negative else significand) * _two_to(scale)


def apply(mode: str, operator: str, left: Value, right: Value) -> Value:
    if isinstance(left, str):
        return left
    if isinstance(right, str):
        return right
    if operator == "/":
        return rounded(mode, left / right) if right else "div0"
    if operator == "*":
        return rounded(mode, left * right)
    return rounded(mode, left + right if operator == "+" else left - right)


def names(expression: str) -> list[str]:
    return [token for token in _TOKEN.findall(expression) if token[0] not in "+-*/().0123456789"]


def evaluate(mode: str, expression: str, values: Mapping[str, Value]) -> Value:
    tokens: list[str] = ["", *reversed(_TOKEN.findall(expression))]

    def total() -> Value:
        value = product()
        while tokens[-1] in ("+", "-"):
            value = apply(mode, tokens.pop(), value, product())
        return value

    def product() -> Value:
        value = unary()
        while tokens[-1] in ("*", "/"):
            value = apply(mode, tokens.pop(), value, unary())
        return value

    def unary() -> Value:
        sign = 1
        while (token := tokens.pop()) == "-":
            sign = -sign
        if token == "(":
            value = total()
            tokens.pop()
        else:
            value = rounded(mode, Fraction(token)) if token[0] in ".0123456789" else values[token]
        return value if isinstance(value, str) else sign * value

    return total()
