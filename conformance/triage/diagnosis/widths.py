"""Numbers that do not fit their type: 32-bit integers, doubles past 2^53, float32, and the last bits."""

import math
import re
import struct
from collections.abc import Iterator
from functools import partial
from random import Random

from ...core.report import Cause
from ...core.values import Difference, Json, walk
from .experiments import Experiments, Sample
from .inputs import NumericInput

_WRAP = partial(
    Cause,
    "integer-width",
    "An integer does not fit its type",
    fix="Use the reference's width and signedness throughout, for products too. In JavaScript, | 0, ~~ and "
    "the shifts cut a number to 32 bits, and >>> 0 makes it unsigned.",
)
_PAST_2_53 = partial(
    Cause,
    "past-2-53",
    "An integer past 2^53 is rounded to a double",
    fix="Compute it with 64-bit integers or BigInt. Math.imul gives the low 32 bits of a product.",
)
_FLOAT32 = partial(
    Cause,
    "float32",
    "One side computes in float32",
    fix="Use one width on both sides: double for float, no f suffix, or Math.fround after each operation.",
)
_LAST_BITS = partial(
    Cause,
    "last-bits",
    "Floating-point results differ in their last bits",
    fix="Do the same operations in the same order. Avoid fused multiply-add, pow, exp and the like, and "
    "Python's sum, which compensates from 3.12 on.",
)

_LAST_PLACES = 8
_FLOAT32_ERROR = 2**-21
_SCALES = (1, 2, 10, 100, 1000, 10_000)
_SAMPLES = 24
_LARGE = 2**16


def narrowed(place: Difference) -> Cause | None:
    """An integer that is exactly what a narrower type makes of the other side's."""
    expected, actual = _integer(place.expected), _integer(place.actual)
    if expected is None or actual is None or expected == actual:
        return None
    seen = f"{place.path or 'The value'} is {actual} for {expected}"
    if max(abs(expected), abs(actual)) >= 2**31:
        for bits in (64, 32):
            if (expected - actual) % 2**bits == 0:
                return _WRAP(f"{seen}: the two are equal in their low {bits} bits.")
    for wide, narrow in ((expected, actual), (actual, expected)):
        if narrow and abs(wide) >= 2**15 and narrow in (wide % 2**16, (wide + 2**15) % 2**16 - 2**15):
            return _WRAP(f"{seen}: one is the low 16 bits of the other.")
        # A float32 rounds 2^31 - 1 up, which looks the same as the reference stopping there.
        if narrow == max(-(2**31), min(wide, 2**31 - 1)) and (expected, actual) != (2**31 - 1, 2**31):
            return _WRAP(f"{seen}: one side stops at the limit of a signed 32-bit integer.")
    if abs(expected) > 2**53 and float(expected) == float(actual):
        return _PAST_2_53(f"{seen}: both round to the same double.")
    return None


def narrow_result(experiments: Experiments) -> Cause | None:
    """A difference that shows the type it went through."""
    for place in experiments.failure.differences if experiments.failure.aspect == "state" else ():
        if cause := narrowed(place) or _fraction(experiments, place):
            return cause
    return None


def _fraction(experiments: Experiments, place: Difference) -> Cause | None:
    pair = expected, actual = place.expected, place.actual
    if not all(type(value) in (int, float) for value in pair) or all(map(_is_small_integer, pair)):
        return None
    if not experiments.suite.settings.fractions and all(value == int(value) for value in pair):
        return None
    seen = f"{place.path or 'The value'} is {actual!r} for {expected!r}"
    if (units := abs(expected - actual) / math.ulp(max(abs(expected), abs(actual)))) <= _LAST_PLACES:
        return _LAST_BITS(f"{seen}, {math.ceil(units)} in the last place of a double.")
    if _close_as_float32(expected, actual) and any(map(_is_float32, pair)):
        return _FLOAT32(f"{seen}: one is a float32, and they agree to its 7 digits.")
    return None


def narrow_intermediate(experiments: Experiments) -> Cause | None:
    """A fault that sets in where a product outgrows a type, though the result would fit."""
    seed = [NumericInput(("seed",), experiments.case.seed)] if type(experiments.case.seed) is int else []
    variables = sorted([*experiments.variables, *seed], key=lambda variable: -abs(variable.value))[:4]
    before = [part for frame in experiments.failure.frames[-2:-1] for _, part in walk(frame.expected)]
    numbers = {
        abs(number)
        for number in (*(variable.value for variable in variables), *before)
        if type(number) is int
    }
    factors = sorted({*sorted(numbers)[-6:], *_SCALES} - {0})
    for variable in variables:
        for factor in factors:
            if cause := _overflow(experiments, variable, factor) or _rounded_product(
                experiments, variable, factor
            ):
                return cause
    if not any(abs(_integer(place.expected) or 0) >= _LARGE for place in experiments.failure.differences):
        return None
    sizes = [(variable, abs(variable.value)) for variable in variables]
    surveys = [
        *(_between(experiments, variable, size, size * 2 + 100) for variable, size in sizes),
        *(
            _between(experiments, variable, size // 2, size) for variable, size in sizes
        ),  # It may be at its schema's limit.
    ]
    causes = (
        _noise(experiments, list(filter(None, survey)))
        for survey in (*surveys, experiments.reseeded(_SAMPLES))
    )
    return next(filter(None, causes), None)


def _overflow(experiments: Experiments, variable: NumericInput, factor: int) -> Cause | None:
    sign = -1 if variable.value < 0 else 1
    for bits in (31, 32, 63):
        last = (2**bits - 1) // factor
        if not _SAMPLES < last < abs(variable.value):
            continue
        fits = (variable.turned(experiments.case, sign * (last - step)) for step in range(8))
        spills = (variable.turned(experiments.case, sign * (last + step)) for step in range(2, 10))
        if all(map(experiments.diverges, spills)) and all(map(experiments.agrees, fits)):
            subject = "it" if factor == 1 else f"its product with {factor}"
            return _WRAP(
                f"The fault sets in as {variable.path} passes {variable.shown(sign * last)}, where {subject} "
                f"reaches 2^{bits}."
            )
    return None


def _rounded_product(experiments: Experiments, variable: NumericInput, factor: int) -> Cause | None:
    size, last = abs(variable.value), 2**53 // factor
    if not _SAMPLES * 2 < last < size <= last * 64:
        return None
    if not all(sample and sample.agrees for sample in _between(experiments, variable, last // 2, last)):
        return None
    # Some products past the limit are still exact, which sets this apart from a mere threshold.
    nearby = _between(experiments, variable, max(last, size - 1000), size + 1000)
    verdicts = [sample.agrees for sample in nearby if sample]
    if verdicts.count(False) < 2 or True not in verdicts[verdicts.index(False) :]:
        return None
    return _PAST_2_53(
        f"The fault comes and goes once {variable.path} times {factor} passes 2^53, "
        "and never shows just below."
    )


def _between(
    experiments: Experiments, variable: NumericInput, low: int, high: int
) -> Iterator[Sample | None]:
    random, sign = Random(0), -1 if variable.value < 0 else 1
    return (
        experiments.turn(variable, sign * size)
        for size in sorted(random.randint(low, high) for _ in range(_SAMPLES))
    )


def _noise(experiments: Experiments, samples: list[Sample]) -> Cause | None:
    """Tiny errors of either sign in large integers, as rounding leaves and no rule does."""
    for path in experiments.failure.paths[:4]:
        values = (map(_integer, sample.at(path)) for sample in samples)
        pairs = {(ours, theirs) for ours, theirs in values if ours is not None and theirs is not None}
        wrong = {(ours, theirs) for ours, theirs in pairs if ours != theirs}
        # An error in an earlier step of the same case may have grown into any value.
        near = {(ours, theirs) for ours, theirs in wrong if abs(ours - theirs) * 2**12 <= abs(ours)}
        if len(near) < 4 or len({ours < theirs for ours, theirs in near}) < 2:
            continue
        ours, theirs = max(near)
        seen = f"In {len(near)} nearby cases {path} is slightly high or low, such as {theirs} for {ours}"
        if all(_close_as_float32(*pair) and any(_float32(x) == x for x in pair) for pair in wrong):
            return _FLOAT32(f"{seen}, and always a float32.")
        if len(near) * 2 > len(wrong):
            return _PAST_2_53(f"{seen}, as if a larger product had lost its low bits.")
    return None


def _integer(value: Json) -> int | None:
    """Integers that JSON cannot carry travel as strings."""
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,40}", value):
        return int(value)
    return int(value) if type(value) in (int, float) and value == int(value) else None


def _is_small_integer(number: float) -> bool:
    return number == int(number) and abs(number) <= 2**53


def _float32(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0]) if abs(number) < 3e38 else math.inf


def _is_float32(number: float) -> bool:
    """Exactly so, or as the short decimal that C#, Go, Java and Rust print for one."""
    single = _float32(number)
    shortest = (text for digits in range(1, 10) if _float32(text := float(f"{single:.{digits}g}")) == single)
    return number in (single, next(shortest, None))


def _close_as_float32(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=_FLOAT32_ERROR)
