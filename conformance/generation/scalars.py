"""The numbers and strings at which ports go wrong."""

import math
import string
from enum import Enum, auto
from fractions import Fraction
from random import Random

from ..core.values import MAX_INTEGER

_ROUND_NUMBERS = (5, 10, 20, 25, 50, 99, 100, 101, 150, 1000)  # Where rules put their limits.
_WORD_SIZES = (7, 8, 15, 16, 24, 31, 32, 53)  # The bits of the integer types, float32 and doubles.
AWKWARD_WORDS = (
    *("__proto__", "constructor", "toString", "length", "null", "true", "NaN"),
    *("10", "9", "1", "01", "0", "-1", "1e3", "", " ", " a", "a", "A", "B", "ch", "d", "a/b", "~0"),
    *("é", "e\u0301", "ß", "İ", "中文", "\u2028", "\uffff", "😀", 'é</"\\\u2028\x7f\x1f'),
)
_AWKWARD_CHARACTERS = "aAzZ09 _-.,:/\\\"'<&%\n\t\x00\x1f\x7féßİı中\u0301\u2028\ue000\uffff😀𐐀"


class Scale(Enum):
    """How large a drawn number or length is. Ties need tiny values, and overflows extreme ones."""

    TINY = auto()
    TYPICAL = auto()
    EXTREME = auto()


def draw_multiple(
    random: Random, scale: Scale, low: float, high: float, unit: int | Fraction
) -> int | float | None:
    """A multiple of `unit` within the bounds, or `None` if there is none."""
    # Half of the time, so that the edges of 32 bits are tried as often as those beyond.
    low, high = _within_32_bits(low, high) if random.random() < 0.5 else (low, high)
    low, high = max(low, -MAX_INTEGER), min(high, MAX_INTEGER)
    first, last = math.ceil(Fraction(low) / unit), math.floor(Fraction(high) / unit)
    return _plain(draw_integer(random, scale, first, last) * unit) if first <= last else None


def draw_fraction(random: Random, scale: Scale, low: float, high: float) -> int | float | None:
    """A number within the bounds, often a half or a short decimal, or `None` if there is none."""
    low, high = _within_32_bits(low, high)
    if low > high:
        return None
    whole = draw_integer(random, scale, math.floor(low), math.floor(high))
    parts = random.choice((1, 1, 2, 2, 2, 4, 10, 100, 3, 2**40))
    value = (whole * parts + random.randrange(parts > 1, parts)) / parts
    return _plain(value if low <= value <= high else min(high, max(low, random.uniform(low, high))))


def _within_32_bits(low: float, high: float) -> tuple[float, float]:
    """Bounds for where the schema sets none."""
    if low == -math.inf:
        low = -(2**31) if high > -(2**31) else high - 2**31
    if high == math.inf:
        high = 2**31 - 1 if low < 2**31 - 1 else low + 2**31
    return max(low, -MAX_INTEGER), min(high, MAX_INTEGER)


def _plain(value: float | Fraction) -> int | float:
    return int(value) if value % 1 == 0 else float(value)


def draw_integer(random: Random, scale: Scale, low: int, high: int) -> int:
    """An integer within the bounds. An extreme one is often at a bound or at the edge of a word size."""
    origin = min(max(0, low), high)
    sign = -1 if origin == high or (origin > low and random.random() < 0.35) else 1
    room = high - origin if sign > 0 else origin - low
    if scale is Scale.TINY:
        if random.random() < 0.05 and origin - low < 1000:
            return low
        return origin + sign * random.randint(0, min(room, random.choice((2, 4, 9))))
    if scale is Scale.TYPICAL:
        if random.random() < 0.15 and low <= (value := sign * random.choice(_ROUND_NUMBERS)) <= high:
            return value
        return origin + sign * random.randint(0, min(room, random.choice((20, 100, 100, 1000))))
    bits = random.choice(_WORD_SIZES) if random.random() < 0.6 else random.randint(1, room.bit_length() + 1)
    candidates = (
        origin + sign * (room - random.choice((0, 0, 1))),
        sign * (2**bits + random.randint(-1, 1)),
        origin + sign * random.getrandbits(random.randint(1, room.bit_length() + 1)),
        # Only factors whose low bits are busy give a product that loses something past 2^53.
        origin + sign * random.randint(0, room),
    )
    return random.choice([value for value in candidates if low <= value <= high])


def draw_length(random: Random, scale: Scale, least: int, most: float) -> int:
    """The length of a list or string, within the bounds."""
    if scale is Scale.TINY:
        extra = random.randint(0, 2)
    elif scale is Scale.TYPICAL:
        extra = random.randint(1, 8)
    else:
        # Sorts that are stable on short lists stop being so at 6 to 21 items, depending on the language.
        extra = random.randint(40, 64) if random.random() < 0.7 else random.randint(9, 39)
    if least + extra <= most or scale is Scale.EXTREME:
        return int(min(least + extra, most))
    return random.randint(least, int(most))


def draw_text(random: Random, length: int, *, awkward: bool) -> str:
    """A string of lower-case letters or, if `awkward`, of characters that languages treat differently."""
    return "".join(random.choices(_AWKWARD_CHARACTERS if awkward else string.ascii_lowercase, k=length))
