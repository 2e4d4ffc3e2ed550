"""Reads the value of a table's cell, a word of text or a piece of JSON, without loss."""

import math
import re

from ...core.lossless import fraction
from ...core.parsing import BadJson, parse_exactly
from ...core.values import Json

# No leading zeros, and an exponent only with a point or a sign: 0E10 and 0E20 are different hexadecimals.
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})")
_FRACTION = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)")
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]+")
_BOOLEANS = {"true": True, "false": False}


def value_of(text: str, *, decimal_comma: bool = False) -> Json:
    """A number, a boolean or a piece of JSON where the text can be nothing else, and otherwise the text."""
    if _INTEGER.fullmatch(text):
        return int(text)
    numeral = text.replace(",", ".") if decimal_comma else text
    if _FRACTION.fullmatch(numeral) and math.isfinite(float(numeral)):
        return fraction(numeral)
    if _HEXADECIMAL.fullmatch(text):
        return text.lower()
    if text.startswith(("[", "{")) and (value := json_in(text)) is not None:
        return value
    return _BOOLEANS.get(text.lower(), text)


def json_in(text: str) -> Json:
    """The value that some text spells in JSON, or `None`. A number that no double can hold stays a word."""
    try:
        return parse_exactly(text, allow_nan=True)
    except BadJson:
        return None
