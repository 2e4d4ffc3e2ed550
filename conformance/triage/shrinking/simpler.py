"""Simpler versions of a JSON value, boldest first."""

import re
from collections.abc import Iterator
from itertools import islice

from ...core.values import ABSENT, Json, Keys, replaced, walk


def spans(length: int) -> Iterator[tuple[int, int]]:
    """Ranges to try deleting from a list: all of it, halves, quarters and so on, later ones first."""
    size = length
    while size:
        for start in reversed(range(0, length, size)):
            yield start, min(start + size, length)
        size = 2 if size == 3 else size // 2


def simpler(whole: Json, keys: Keys, part: Json) -> Iterator[Json]:
    """Copies of `whole` in which `part`, found at `keys`, is simpler at its own level."""
    if isinstance(part, dict):
        for key in part:
            yield replaced(whole, (*keys, key), ABSENT)
    for candidate in _simpler(part):
        yield replaced(whole, keys, candidate)


def reduced(whole: Json) -> Iterator[Json]:
    """Copies of `whole` with one lower number or one shorter list: a few of the simpler ones."""
    for keys, part in walk(whole):
        if type(part) is int and part > 1:
            yield from (replaced(whole, keys, less) for less in dict.fromkeys((part // 2, part - 1)))
        elif isinstance(part, list) and len(part) > 1:
            yield from (replaced(whole, keys, part[:start] + part[end:]) for start, end in spans(len(part)))


def _simpler(value: Json) -> Iterator[Json]:
    if value is True:
        yield False
    elif type(value) is int:
        yield from _smaller_integers(value)
    elif isinstance(value, float):
        rounded = (int(value) if abs(value) < 2**53 else 0, round(value, 1), round(value, 3))
        yield from (
            candidate for candidate in (0, 1, 0.5, *rounded) if len(repr(candidate)) < len(repr(value))
        )
    elif isinstance(value, str | list):
        for start, end in spans(len(value)):
            yield value[:start] + value[end:]  # type: ignore[operator]
        if isinstance(value, str):
            yield from _smaller_numerals(value)
            if len(value) == 1 and not value.isascii():
                yield "a"
    if isinstance(value, dict | list):
        # A tree often fails for the sake of one branch.
        children = value.values() if isinstance(value, dict) else value
        for child in children:
            if isinstance(child, list) and isinstance(value, dict):
                yield from (item for item in child[:4] if isinstance(item, dict))
            elif isinstance(child, dict | list):
                yield child


def _smaller_numerals(text: str) -> Iterator[str]:
    for numeral in islice(re.finditer(r"(\.?)([0-9]{2,40})", text), 4):
        point, digits = numeral.groups()
        for smaller in _smaller_integers(int(digits)):
            spelled = str(smaller).zfill(len(digits) if point else 0)
            yield text[: numeral.start(2)] + spelled + text[numeral.end() :]


def _smaller_integers(value: int) -> Iterator[int]:
    sign, size = (-1 if value < 0 else 1), abs(value)
    if sign < 0:
        yield size
    closer = (size - (size >> shift) for shift in range(1, 5))
    for candidate in dict.fromkeys((0, 1, 2, 3, size >> 8, *closer, size - 1 if size < 100 else 0)):
        if 0 <= candidate < size:
            yield sign * candidate
