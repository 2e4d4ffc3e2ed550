"""Keeps what a JSON parser would lose: a long fraction's digits, a repeated key and a lone surrogate."""

import re
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal, InvalidOperation

from .values import Json

_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..|\\u(d[89a-f]..)", re.IGNORECASE)


class LongFraction(str):
    """The digits of a fraction that no double spells. A tolerance takes it for the number that it is."""

    __slots__ = ()
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        """It never equals a string, just as `0.5` does not equal `"0.5"`."""
        return isinstance(other, LongFraction) and super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def fraction(text: str) -> float | str:
    """The double that a finite numeral spells to some number of digits, or else all of its digits."""
    double = float(text)
    if repr(double) == text:
        return double
    try:
        exact = Decimal(text)
    except InvalidOperation:  # Its exponent is beyond any arithmetic.
        return text
    digits = Context(len("".join(map(str, exact.as_tuple().digits)).rstrip("0")) or 1)
    if exact in (Decimal(repr(double)), digits.create_decimal_from_float(double)):
        return double
    return LongFraction(digits.normalize(exact))


def distinct(names: Iterable[str]) -> Iterator[str]:
    """The names, with `x#2` for the second `x`, so that no field takes another's place."""
    counts: dict[str, int] = {}
    for name in names:
        unused = name
        while unused in counts:
            counts[name] += 1
            unused = f"{name}#{counts[name]}"
        counts[unused] = 1
        yield unused


def every_member(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
    """An object in which a repeated key keeps each of its values."""
    members = dict(pairs)
    if len(members) == len(pairs):
        return members
    return dict(zip(distinct(name for name, _ in pairs), (value for _, value in pairs), strict=True))


def without_half_characters(text: str) -> str:
    """JSON text with each lone surrogate, which UTF-8 cannot hold, as U+FFFD, `u` and its number."""
    return _ESCAPE.sub(lambda escape: f"\ufffdu{escape[1].lower()}" if escape[1] else escape[0], text)
