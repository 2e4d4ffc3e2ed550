"""The value that a table's cell, or a word of text, stands for."""

import math
import re
from collections.abc import Iterable, Iterator

import orjson

from ...core.values import Json, too_deep

# No leading zeros, and an exponent only with a point or a sign: 0E10 and 0E20 are different hexadecimals.
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})")
_FRACTION = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)")
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]+")
_BOOLEANS = {"true": True, "false": False}
PAST_64_BITS = re.compile(r"\d{19}")
"""orjson rounds such an integer, which would hide a difference in its last digits."""


def value_of(text: str, *, decimal_comma: bool = False) -> Json:
    """A number, a boolean or a piece of JSON where the text can be nothing else, and otherwise the text."""
    if _INTEGER.fullmatch(text):
        return int(text)
    numeral = text.replace(",", ".") if decimal_comma else text
    if _FRACTION.fullmatch(numeral) and math.isfinite(number := float(numeral)):
        return number
    if _HEXADECIMAL.fullmatch(text):
        return text.lower()
    if text.startswith(("[", "{")) and not PAST_64_BITS.search(text):
        try:
            return text if too_deep(value := orjson.loads(text)) else value
        except orjson.JSONDecodeError:
            return text
    return _BOOLEANS.get(text.lower(), text)


def distinct(names: Iterable[str]) -> Iterator[str]:
    """The names, with `x#2` for the second `x`, so that no field takes another's place."""
    counts: dict[str, int] = {}
    for name in names:
        counts[name] = counts.get(name, 0) + 1
        yield name if counts[name] == 1 else f"{name}#{counts[name]}"
