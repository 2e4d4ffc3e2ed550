"""Reading the value of a table's cell, a word of text or a piece of JSON, without loss."""

import json
import math
import re
from functools import cache

from ...core.lossless import every_member, fraction, without_half_characters
from ...core.values import Json, too_deep

# No leading zeros, and an exponent only with a point or a sign: 0E10 and 0E20 are different hexadecimals.
_INTEGER = re.compile(r"-?(?:0|[1-9][0-9]{0,99})")
_FRACTION = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+][0-9]+)")
_HEXADECIMAL = re.compile(r"0[xX][0-9a-fA-F]+")
_BOOLEANS = {"true": True, "false": False}


class NotFinite(ValueError):
    """The text has NaN or an infinity."""


@cache
def decoder(*, allow_nan: bool) -> json.JSONDecoder:
    """A JSON decoder that loses no digit or repeated key. With `allow_nan`, NaN and infinities are words."""

    def not_finite(text: str) -> str:
        if not allow_nan:
            raise NotFinite(text)
        return text

    def number(text: str) -> Json:
        return fraction(text) if math.isfinite(float(text)) else not_finite(text)

    return json.JSONDecoder(object_pairs_hook=every_member, parse_constant=not_finite, parse_float=number)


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
        value = decoder(allow_nan=True).decode(without_half_characters(text))
    except (ValueError, RecursionError):
        return None
    return None if too_deep(value) else value
