"""Faults of division, remainder and rounding, recognised by the inputs at which they recur.

One difference of 1 proves nothing. But as an input counts up, each of these faults comes and goes in a
pattern of its own, which an off-by-one or a wrong comparison does not make.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from ...core.failure import Cause
from ...core.values import Json
from .experiments import Experiments
from .families import family
from .inputs import NumericInput

DIVISION = family(
    "negative-division",
    "Floor against truncating division",
    others="a negative half that only one side rounds towards zero",
    fix="-7 / 2 is -4 with Python's and Lua's // and Math.floor, and -3 in most other languages and with "
    "Math.trunc. Write out the one that the rules mean.",
)
MODULO = family(
    "modulo-sign",
    "The sign of a remainder",
    others="a wrap-around below zero that one side lacks",
    fix="-7 mod 3 is 2 in Python and Lua, and -1 in most other languages. ((a % n) + n) % n is 2 in all.",
)
_NEGATIVE_OPERAND = family(
    "negative-operand",
    "Division or remainder of a negative number",
    others="a negative index or shift",
    fix="Python and Lua give -7 // 2 = -4 and -7 % 3 = 2, and most other languages -3 and -1. Write out the "
    "one that the rules mean.",
)
_HALVES = family(
    "rounding-halves",
    "Halves are rounded another way",
    others="a shift or division that rounds the other way, where the divisor is 2",
    fix="2.5 and -1.5 round to 2 and -2 in Python and C#, 3 and -1 in JavaScript and Java, and 3 and -2 in "
    "Go and Rust. Write out the rule in integers, and mind that x - x / 2 rounds a half too.",
)
_STAGE = family(
    "rounding-stage",
    "A fraction is rounded before it is used",
    others="a decimal constant that a binary fraction cannot hold",
    fix="floor(100 * 1.15) is 114, and 100 * 115 // 100 is 115. Multiply first and divide last, in integers.",
)

_REACHES = (16, 70, 420)  # How far an input is swept. Only a promising one goes on to the wider sweeps.
_CONVINCING = 8
"""The fewest values in a row over which a pattern must hold."""


@dataclass(frozen=True)
class _Point:
    """Both sides' results for one value of an input."""

    setting: int
    expected: Json
    actual: Json

    @property
    def differs(self) -> bool:
        return bool(self.expected != self.actual)


_Sweep = Sequence[_Point]


def rounding(experiments: Experiments) -> Cause | None:
    """The cause, if a result changes with an input as it does when it is rounded another way."""
    paths = sorted(experiments.failure.differences, key=lambda place: _number(place.expected) is None)
    sweeps: dict[tuple[NumericInput, str], _Sweep] = {}
    variables = [variable for variable in experiments.variables if _matters(experiments, variable)]
    for reach in _REACHES:
        for variable in variables:
            for path, sweep in _swept(experiments, variable, reach, [place.path for place in paths[:3]]):
                sweeps[variable, path] = sweep
                if cause := _read(sweep, variable, path):
                    return cause
        variables = list(
            dict.fromkeys(variable for (variable, _), sweep in sweeps.items() if _promising(sweep, reach))
        )
    return None


def _matters(experiments: Experiments, variable: NumericInput) -> bool:
    """Whether turning it a little can make the fault vanish, without which there is no rhythm to find."""
    return any(
        experiments.agrees(variable.with_value(experiments.case, variable.value + step))
        for step in (1, -1, 2, -2, 3, -3, 15, -15)
    )


def _swept(
    experiments: Experiments, variable: NumericInput, reach: int, paths: Sequence[str]
) -> Iterator[tuple[str, _Sweep]]:
    """Each path's values as an input goes up and down, as far as the case stays valid."""
    samples = {}
    for direction in (1, -1):
        for setting in range(variable.value, variable.value + direction * reach, direction):
            if (sample := experiments.sample_with(variable, setting)) is None:
                break
            samples[setting] = sample
    for path in paths:
        pairs = ((setting, samples[setting].at(path)) for setting in sorted(samples))
        yield path, [_Point(setting, *map(_comparable, pair)) for setting, pair in pairs]


def _promising(sweep: _Sweep, reach: int) -> bool:
    """Whether a wider sweep could show a rhythm: there is room, and the error is on or off, never graded."""
    errors = _errors(sweep)
    return len(sweep) >= reach and errors is not None and len(errors) == 2 and 0 in errors


def _errors(sweep: _Sweep) -> set[Fraction] | None:
    if not all(isinstance(value, Fraction) for point in sweep for value in (point.expected, point.actual)):
        return None
    return {abs(point.actual - point.expected) for point in sweep}


def _read(sweep: _Sweep, variable: NumericInput, path: str) -> Cause | None:
    for ray in (sweep, sweep[::-1]):
        wrong = [index for index, point in enumerate(ray) if point.differs]
        if len(wrong) < 2:
            return None
        settings = ", ".join(variable.shown(ray[index].setting) for index in wrong[:4])
        seen = f"As {variable.path} counts {'up' if ray is sweep else 'down'}, {path} differs at {settings}"
        if cause := _past_zero(ray, wrong, seen) or _at_ties(ray, wrong, seen):
            return cause
    return None


def _past_zero(ray: _Sweep, wrong: list[int], seen: str) -> Cause | None:
    """Faults that begin where some quantity turns negative."""
    calm, rest = ray[: wrong[0]], ray[wrong[0] :]
    # A stretch that agrees only because both sides are clamped says nothing of the sign.
    moving = any(point.expected != calm[0].expected for point in calm)
    negative_input = bool(calm) and all(point.setting < 0 for point in rest) and calm[-1].setting >= 0
    if not (moving or (negative_input and len(calm) == 1)):
        return None
    if period := _period([not point.differs for point in rest]):
        if len(calm) <= period and not negative_input:
            return None
        cause = _quotient_or_remainder(ray, wrong[0], period)
        return cause(f"{seen} and so on: from there, only one value in {period} agrees.") if cause else None
    # A slightly wrong rate also errs at even intervals at first, until its errors run together.
    period = _period([point.differs for point in rest], laps=4)
    if not period or period % 2 or len(calm) <= period or len(_errors(rest[: period * 2]) or ()) != 2:
        return None
    # An inexact constant errs at even intervals for long stretches too, but those begin anywhere.
    if min(abs(rest[0].setting), abs(rest[0].expected)) <= period:
        return _HALVES(f"{seen} and so on: once in {period} values, and only on one side of zero.")
    return None


def _period(marks: Sequence[bool], laps: int = 2) -> int | None:
    """The distance between marks, if they recur evenly from the start for long enough to convince."""
    places = [index for index, mark in enumerate(marks) if mark]
    if len(places) < 3 or (period := places[1] - places[0]) < 2 or places[0] >= period:
        return None
    length = max(places[0] + laps * period + 1, _CONVINCING)
    even = [index % period == places[0] for index in range(length)]
    return period if list(marks[:length]) == even else None


def _quotient_or_remainder(ray: _Sweep, start: int, period: int) -> Callable[[str], Cause] | None:
    window = ray[max(0, start - period - 1) : start + 2 * period]
    if any(all(value == side[0] for value in side) for side in _sides(ray[start:])):
        return None  # A side that stands still is clamped, not dividing.
    if (errors := _errors(window)) is None:
        return _NEGATIVE_OPERAND
    # One side keeps its stride across zero. The other lingers there if it truncates.
    strides = sorted((_strides(series, period) for series in _sides(window)), key=len)
    if strides[0] == {0}:
        return MODULO if len(errors) == 2 else None
    hurries = max(map(abs, strides[1])) > max(map(abs, strides[0]))
    return _HALVES if period == 2 and hurries else DIVISION


def _at_ties(ray: _Sweep, wrong: list[int], seen: str) -> Cause | None:
    """Faults that touch only the values where one side's exact staircase takes a step."""
    start = next((a for a, b in pairwise(wrong) if ray[a].actual != ray[b].actual), len(ray))
    window = ray[start:]
    wrong = [index - start for index in wrong if index >= start][:5]
    window = window[: wrong[-1] + 1] if wrong else ()
    if len(wrong) < 3 or len(_errors(window) or ()) != 2:
        return None
    periods = (
        period
        for period in range(1, len(window) // 4 + 1)
        if any(
            len(strides := _strides(series, period)) == 1 and 0 not in strides for series in _sides(window)
        )
    )
    period = next(periods, 1)
    gaps = {b - a for a, b in pairwise(wrong)}
    if period == 1 or any(gap % period for gap in gaps):
        return None
    if gaps == {2 * period} and period % 2 == 0:
        return _HALVES(f"{seen} and so on: at every second half, as when one side rounds to even.")
    if len(gaps) > 1 and max(_errors(window) or ()) == 1:
        return _STAGE(f"{seen}: irregularly, and only where the exact result is on the edge of a step.")
    return None


def _sides(sweep: _Sweep) -> tuple[list[Json], list[Json]]:
    return [point.expected for point in sweep], [point.actual for point in sweep]


def _strides(series: Sequence[Fraction], period: int) -> set[Fraction]:
    return {later - earlier for earlier, later in zip(series, series[period:], strict=False)}


def _comparable(value: Json) -> Json:
    return value if (number := _number(value)) is None else number


def _number(value: Json) -> Fraction | None:
    if type(value) in (int, float) or (isinstance(value, str) and re.fullmatch(r"-?\d{1,40}(\.\d+)?", value)):
        return Fraction(str(value))
    return None
