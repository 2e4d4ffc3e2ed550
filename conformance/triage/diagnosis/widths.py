"""Numbers that do not fit their type: 32-bit integers, doubles past 2^53, float32, and the last bits."""

import math
import re
import struct
from collections.abc import Sequence
from functools import partial

from ...core.failure import Cause
from ...core.values import Difference, Json, same
from .experiments import Experiments
from .families import family
from .inputs import are_numbers

_KEEP_THE_WIDTH = (
    "Use the reference's width and signedness throughout, for products too. In JavaScript, | 0, ~~ and the "
    "shifts cut a number to 32 bits, and >>> 0 makes it unsigned."
)
WRAP = partial(Cause, "integer-width", "An integer does not fit its type", fix=_KEEP_THE_WIDTH)
_WRAP_OR_CLAMP = family(
    "integer-width",
    "An integer wraps at the end of its type on one side, and is clamped on the other",
    others="a rule that stops or starts again at that very number",
    fix=_KEEP_THE_WIDTH,
)
PAST_2_53 = partial(
    Cause,
    "past-2-53",
    "An integer past 2^53 is rounded to a double",
    fix="Compute it with 64-bit integers or BigInt. Math.imul gives the low 32 bits of a product.",
)
FLOAT32 = partial(
    Cause,
    "float32",
    "One side computes in float32",
    fix="Use one width on both sides: double for float, no f suffix, or Math.fround after each operation.",
)
_LAST_BITS = partial(
    Cause,
    "last-bits",
    "Floating-point results differ in their last bits",
    fix="Do the same operations in the same order. Avoid fused multiply-add; Math.sin, pow, exp and the "
    "like, which differ between runtimes; and Python's sum, which compensates from 3.12 on. Or give the path "
    "a [tolerance] in suite.toml.",
)

_LAST_PLACES = 8
"""The rounding error that a few operations in another order can add up to."""
_FLOAT32_ERROR = 2**-21  # The same 8 roundings, of 2^-24 each.


def narrowed(place: Difference) -> Cause | None:
    """The cause, if an integer is exactly what a narrower type makes of the other side's."""
    expected, actual = integer(place.expected), integer(place.actual)
    if expected is None or actual is None or expected == actual:
        return None
    seen = f"{place.path or 'The value'} is {actual} for {expected}"
    if max(abs(expected), abs(actual)) >= 2**31:
        for bits in (64, 32):
            if (expected - actual) % 2**bits == 0:
                return WRAP(f"{seen}: the two are equal in their low {bits} bits.")
    for wide, narrow in ((expected, actual), (actual, expected)):
        if narrow and abs(wide) >= 2**15 and narrow in (wide % 2**16, (wide + 2**15) % 2**16 - 2**15):
            return WRAP(f"{seen}: one is the low 16 bits of the other.")
        # A float32 rounds 2^31 - 1 up, which looks the same as the reference stopping there.
        if narrow == max(-(2**31), min(wide, 2**31 - 1)) and (expected, actual) != (2**31 - 1, 2**31):
            return WRAP(f"{seen}: one side stops at the limit of a signed 32-bit integer.")
    for bits in (16, 32, 64):
        if sorted((expected, actual)) in ([-(2 ** (bits - 1)), 2 ** (bits - 1) - 1], [0, 2**bits - 1]):
            return _WRAP_OR_CLAMP(f"{seen}: the two ends of {bits} bits.")
    if abs(expected) > 2**53 and float(expected) == float(actual):
        return PAST_2_53(f"{seen}: both round to the same double.")
    return None


def narrow_result(experiments: Experiments) -> Cause | None:
    """The cause, if one side's number is what a narrower type makes of the other's."""
    for place in experiments.failure.differences if experiments.failure.aspect == "state" else ():
        if (cause := _sign(experiments, place)) and _recurs(experiments, place, cause):
            return cause
    return None


def _sign(experiments: Experiments, place: Difference) -> Cause | None:
    return narrowed(place) or _fraction(experiments, place) or _clamped_or_wrapped(place)


def _clamped_or_wrapped(place: Difference) -> Cause | None:
    """The cause, if one side stays at its type's limit while the other comes in from the far end."""
    pair = integer(place.expected), integer(place.actual)
    for bits in (16, 32, 64):
        for limit in (2 ** (bits - 1) - 1, -(2 ** (bits - 1))):
            if limit in pair and any(other and 0 < -other / limit < 1 for other in pair):
                seen = f"{place.path or 'The value'} is {place.actual} for {place.expected}"
                return _WRAP_OR_CLAMP(f"{seen}: one side stops at the limit of {bits} bits.")
    return None


def _recurs(experiments: Experiments, place: Difference, cause: Cause) -> bool:
    """Whether most failures near this one show a type too. A single pair of numbers may by chance."""
    is_float32 = cause.id == "float32"
    cases = [*experiments.nearby_cases(), *(experiments.with_long_fractions() if is_float32 else ())]
    departures = filter(None, map(experiments.departure, cases))
    pairs = {str(pair): pair for step in departures if not same(*(pair := step.at(place.path)))}
    if is_float32 and not _always_float32([(place.expected, place.actual), *pairs.values()]):
        return False
    signs = [_sign(experiments, Difference(place.path, *pair)) for pair in pairs.values()]
    return 2 * signs.count(None) <= len(signs)


def _fraction(experiments: Experiments, place: Difference) -> Cause | None:
    pair = expected, actual = place.expected, place.actual
    if not are_numbers(*pair) or all(map(_is_small_integer, pair)):
        return None
    if not experiments.suite.settings.fractions and all(value == int(value) for value in pair):
        return None
    seen = f"{place.path or 'The value'} is {actual!r} for {expected!r}"
    # Where only short numbers could be tried, digits that are lost in writing look the same.
    cut = expected == round(actual, 6) or actual == round(expected, 6)
    doubt = " This could also be a JSON writer that keeps too few digits." * cut
    if (units := abs(expected - actual) / math.ulp(max(abs(expected), abs(actual)))) <= _LAST_PLACES:
        return _LAST_BITS(f"{seen}, {math.ceil(units)} in the last place of a double.{doubt}")
    if close_as_float32(expected, actual) and any(map(_is_float32, pair)):
        return FLOAT32(f"{seen}: one is a float32, and they agree to its 7 digits.{doubt}")
    return None


def _always_float32(pairs: Sequence[tuple[Json, Json]]) -> bool:
    """Whether one side only ever has float32s. Any short number is one, so some must be longer."""
    sides = ([value for value in side if are_numbers(value)] for side in zip(*pairs, strict=True))
    return any(
        all(map(_is_float32, side)) and any(float(f"{value:.6g}") != value for value in side)
        for side in sides
    )


def integer(value: Json) -> int | None:
    """A whole number, also one that is sent as decimal text, or else `None`."""
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,40}", value):
        return int(value)
    return int(value) if are_numbers(value) and value == int(value) else None


def _is_small_integer(number: float) -> bool:
    return number == int(number) and abs(number) <= 2**53


def float32(number: float) -> float:
    """The nearest number in single precision."""
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 3e38 else math.inf


def _is_float32(number: float) -> bool:
    """Whether a number is a float32, or what C#, Go, Java, Rust or C's %.9g print for one."""
    single = float32(number)
    return number in (single, short_float32(number), float(f"{single:.8g}"), float(f"{single:.9g}"))


def short_float32(number: float) -> float:
    """The shortest decimal that stands for the nearest float32."""
    single = float32(number)
    decimals = (float(f"{single:.{digits}g}") for digits in range(1, 10))
    return next((decimal for decimal in decimals if float32(decimal) == single), single)


def close_as_float32(a: float, b: float) -> bool:
    """Whether two numbers differ by no more than a few roundings to single precision."""
    return math.isclose(a, b, rel_tol=_FLOAT32_ERROR)
