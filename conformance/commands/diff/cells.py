"""The value that a table's cell, or a word of text, stands for."""

import json
import math
import re

from ...core.lossless import every_member, fraction, without_half_characters
from ...core.values import Json, too_deep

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
    """The list or object that some text spells, or `None`. A number that no double can hold stays a word."""
    try:
        value = json.loads(
            without_half_characters(text),
            object_pairs_hook=every_member,
            parse_constant=str,
            parse_float=_number,
        )
    except (ValueError, RecursionError):
        return None
    return None if too_deep(value) else value


def _number(numeral: str) -> Json:
    return fraction(numeral) if math.isfinite(float(numeral)) else numeral
