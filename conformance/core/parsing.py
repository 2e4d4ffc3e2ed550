"""The JSON reader, for files, recordings, replies and logs alike.

Most parsers silently drop the first of two equal keys, and round 0.99999999999999999999 to 1. Either can hide
a difference between two states, so this one does not.
"""

import json
import math
import re
from collections import Counter

import msgspec

from .lossless import every_member, fraction, without_half_characters
from .values import MAX_DEPTH, Json, decoded, encoded, same, too_deep

UNFINISHED = "ends too soon"
"""The reason given for text that is sound as far as it goes."""
_NEARLY_WHOLE = re.compile(rb"\.(?:0{4,}+[1-9]|9{4}|(?<=[0-9]{12}\.)0*+[1-9])[0-9]*")
"""The fraction of any numeral that a double rounds to a whole number, and of few others."""
_ESCAPED_COLON = re.compile(rb"\\u003[aA]")
_BACKSLASH, _POINT = b"\\."  # As integers, which `in` looks for several times as quickly as it does bytes.
_NOT_FINITE = re.compile(rb"NaN|-?Infinity")
_STRING_OR_LARGE = re.compile(r'"(?:[^"\\]|\\.)*+"?|(NaN|-?Infinity|-?(?<!\d)\d++(?:\.\d++)?[eE]\+?\d{3,})')
_WHOLE_DIGITS = 20  # A double with more digits before its point has no fraction anyway.


class BadJson(ValueError):
    """Text that the reader refuses. `offset` is in bytes, and `None` where no one place is at fault."""

    def __init__(self, reason: str, offset: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.offset = offset

    def position(self, text: bytes) -> tuple[int, int]:
        """The line and the column of the fault in the text that was refused, each counted from 1."""
        lines = text[: self.offset or 0].decode(errors="ignore").split("\n")
        return len(lines), len(lines[-1]) + 1


class TooDeep(BadJson):
    """JSON that nests past the limit."""

    def __init__(self) -> None:
        super().__init__(f"nests deeper than the limit of {MAX_DEPTH} levels")


def parse(text: bytes, *, keep_repeats: bool = False, keep_digits: bool = False) -> Json:
    """The value of JSON text. Raises `BadJson`, as it does for NaN, a lone surrogate or a repeated key.

    With `keep_repeats`, a key that comes again with another value is a further field. With `keep_digits`, a
    fraction that a double would round to a whole number stays text.

    >>> parse(b'{"a": 1, "a": 1, "a": 2, "b": 0.99999999999999999999}', keep_repeats=True, keep_digits=True)
    {'a': 1, 'b': '0.99999999999999999999', 'a#2': 2}
    """
    value = _checked(text)
    if not may_have_lost(text, encoded(value)):
        return value
    return reread(text, keep_repeats=keep_repeats, keep_digits=keep_digits)


def parse_exactly(text: str, *, allow_nan: bool) -> Json:
    """The value of JSON text in a log, with every digit, repeated key and lone surrogate. Raises `BadJson`.

    With `allow_nan`, a number that no double can hold is a string.

    >>> parse_exactly('{"a": 0.10000000000000000001, "a": NaN}', allow_nan=True)
    {'a': '0.10000000000000000001', 'a#2': 'NaN'}
    """
    if allow_nan:
        text = _STRING_OR_LARGE.sub(_quoted_unless_finite, text)
    data = without_half_characters(text).encode()
    value = _checked(data)
    if encoded(value).replace(b" ", b"") == data.rstrip().replace(b" ", b""):  # So nothing was lost.
        return value
    return json.loads(data, object_pairs_hook=every_member, parse_float=fraction)


def _quoted_unless_finite(token: re.Match[str]) -> str:
    return f'"{token[1]}"' if token[1] and not math.isfinite(float(token[1])) else token[0]


def _checked(text: bytes) -> Json:
    try:
        value = decoded(text)
    except RecursionError:
        raise TooDeep from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise _refusal(str(error), text) from None
    require_shallow(text)
    return value


def _refusal(message: str, text: bytes) -> BadJson:
    """msgspec's message as a reason and a place, in plainer words for the commonest mistakes."""
    reason, _, place = message.removeprefix("JSON is malformed: ").partition(" (byte ")
    offset = int(place.rstrip(")")) if place else None
    # msgspec takes a lone surrogate near the end for a text that is cut off.
    if "surrogate" in reason or ("truncated" in reason and re.search(rb'(?i)\\ud[89ab].."', text[-12:])):
        return BadJson("an escape is half a character", offset)
    if "truncated" in reason or (reason == "invalid number" and offset == len(text)):
        return BadJson(UNFINISHED, len(text))
    if offset is not None and (word := _NOT_FINITE.match(text, offset - text.endswith(b"-", 0, offset))):
        return BadJson(f"{word[0].decode()} is not a number that JSON can hold", word.start())
    return BadJson(reason, offset)


def require_shallow(text: bytes) -> None:
    """Raise `TooDeep` if valid JSON nests past the limit. Indenting is six times as quick as walking."""
    if len(text) > 2 * MAX_DEPTH:
        indented = msgspec.json.format(text, indent=1)
        if b"\n" + b" " * MAX_DEPTH in indented and too_deep(json.loads(text)):
            raise TooDeep


def may_have_lost(text: bytes, written: bytes) -> bool:
    """Whether decoding may have dropped a member or rounded a fraction away, given the value written again.

    A member that was dropped takes its colon with it. An escaped colon could make up the number.
    """
    if text.count(b":") != written.count(b":") or (_BACKSLASH in text and _ESCAPED_COLON.search(text)):
        return True
    for tail in _NEARLY_WHOLE.finditer(text) if _POINT in text else ():
        before = text[max(0, tail.start() - _WHOLE_DIGITS) : tail.start()]
        if float(before[len(before.rstrip(b"0123456789")) :] + tail[0]).is_integer():
            return True
    return False


def reread(text: bytes, *, keep_repeats: bool, keep_digits: bool) -> Json:
    """Valid JSON, read with a look at every member and numeral. That takes three times as long."""
    members = _distinct_members if keep_repeats else _unique_members
    return json.loads(
        text, object_pairs_hook=members, parse_float=_double_or_digits if keep_digits else float
    )


def _double_or_digits(text: str) -> float | str:
    double = float(text)
    return fraction(text) if double.is_integer() else double


def _unique_members(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise BadJson(f"the key {key!r} appears twice in one object; keep one")
    return members


def _distinct_members(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """Some serialisers write a field twice, which loses nothing while its value is the same."""
    firsts = dict(reversed(pairs))
    others = [
        (name, value) for name, value in pairs if not (value is firsts[name] or same(value, firsts[name]))
    ]
    return every_member([*((name, firsts[name]) for name in dict(pairs)), *others])
