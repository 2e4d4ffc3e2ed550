"""Functions such as `sin` and `pow`, whose last bit is each runtime's own choice."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, permutations

from ...core.failure import Cause, Failure
from ...core.values import Difference, Json, lookup, walk
from .inputs import are_numbers

_FIX = (
    "No standard fixes the last bit of sin, cos, exp, log, pow and the like, so it differs between Node, "
    "browsers, C libraries and their versions. Share one implementation made of + - * / and sqrt, or a "
    "table. If the value never feeds back into the rules, give its path a [tolerance] in suite.toml."
)
_UNARY = ("sin", "cos", "tan", "exp", "log", "atan", "asin", "acos", "tanh", "log2", "log10", "cbrt")
_BINARY = ("pow", "atan2", "hypot")
_EXACT_POWERS = (-1, 0.5, 2)
"""These are as likely to be a division, a square root or a product, which every runtime rounds alike."""
_MAX_OPERANDS = 20  # With more, one of the calls that are tried might fit by chance.
_MAX_PLACES = 3  # Each further field is another such chance.
_CLOSE = 1e-9
"""Numbers that are relatively further apart differ by more than a last bit can explain."""
_CONSTANT_DIGITS = 4
"""A factor with more digits could be fitted to any two numbers."""


def math_library(failure: Failure) -> Cause | None:
    """The cause, if both sides' numbers follow from one call, such as `sin(x)`, rounded either way.

    Each must be `base + factor * f(x)`, where `x` comes from the step's command, the config or the states,
    and `base` is 0 or the old value. Matching 53 bits on both sides is no coincidence.
    """
    if failure.aspect != "state" or not failure.frames or failure.case is None:
        return None
    frames = failure.frames[-2:]
    for place in filter(_is_slight, failure.differences[:_MAX_PLACES]):
        owners = [lookup(frame.expected, place.path.rpartition("/")[0]) for frame in frames]
        sources = [frames[-1].command, *owners, failure.case.config, failure.case.seed]
        numbers = dict.fromkeys(_numbers([*sources, *(frame.expected for frame in frames)]))
        operands = list(islice((number for number in numbers if number != place.expected), _MAX_OPERANDS))
        bases = dict.fromkeys([0.0, *_numbers(lookup(frames[0].expected, place.path))])
        for name, arguments, value in _calls(operands):
            if any(_explains(value, base, operands, place) for base in bases):
                return library_cause(
                    name,
                    f"{place.path or 'The value'} is {place.actual!r} for {place.expected!r}. Both follow "
                    f"exactly from {call_text(name, arguments)}, rounded one way or the other.",
                )
    return None


def library_cause(name: str, evidence: str) -> Cause:
    """The cause for a function of `Math` whose last bit differs between runtimes."""
    return Cause("math-library", f"Math.{name} gives another last bit in another runtime", evidence, _FIX)


def call_text(name: str, arguments: Sequence[float]) -> str:
    """A call as it is written, such as `pow(2, 0.5)`."""
    return f"{name}({', '.join(repr(argument).removesuffix('.0') for argument in arguments)})"


def _is_slight(place: Difference) -> bool:
    pair = (place.expected, place.actual)
    return are_numbers(*pair) and math.isclose(*pair, rel_tol=_CLOSE)


def _numbers(value: Json) -> Iterator[float]:
    return (float(part) for _, part in walk(value) if are_numbers(part) and 0 < abs(part) < 1e300)


def _calls(operands: Sequence[float]) -> Iterator[tuple[str, tuple[float, ...], float]]:
    """Each function's name, arguments and value, but for values that plain arithmetic would give too."""
    pairs = list(permutations(operands, 2))
    angles = (angle for x in operands for angle in (x * math.pi / 180, math.radians(x), x * math.pi))
    scaled = (part for x in operands for part in (x * 0.1, x / 10, x * 0.01, x / 100, x / 2))
    combined = (x for a, b in pairs for x in (a + b, a - b, a * b, a / b))
    calls = chain(
        ((name, (x,)) for x in operands for name in _UNARY),
        ((name, pair) for pair in pairs for name in _BINARY if name != "pow" or pair[1] not in _EXACT_POWERS),
        ((name, (x,)) for x in dict.fromkeys(chain(angles, scaled, combined)) for name in _UNARY),
    )
    for name, arguments in calls:
        function: Callable[..., float] = getattr(math, name)
        with suppress(ValueError, OverflowError):
            value = function(*arguments)
            trivial = (*arguments, arguments[0] / arguments[-1], _rounded(value, 10))
            if not any(math.isclose(abs(value), abs(other), rel_tol=1e-14) for other in trivial):
                yield name, arguments, value


def _explains(value: float, base: float, operands: Sequence[float], place: Difference) -> bool:
    """The factor is one of the operands, or else a short constant from the code."""
    factor = (place.expected - base) / value
    roundings = (math.nextafter(value, -math.inf), value, math.nextafter(value, math.inf))
    return any(
        {place.expected, place.actual} <= {base + candidate * rounding for rounding in roundings}
        for candidate in (_rounded(factor, _CONSTANT_DIGITS), *(math.copysign(x, factor) for x in operands))
        if math.isclose(candidate, factor, rel_tol=_CLOSE)
    )


def _rounded(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")
