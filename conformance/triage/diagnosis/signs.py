"""Remainders and quotients of negative numbers, known by their results, wherever the operand comes from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from ...core.cases import Case
from ...core.failure import Cause
from ...core.values import Difference, Json, lookup
from .experiments import Experiments, Step
from .inputs import NumericInput
from .occasions import occasions
from .rounding import DIVISION, MODULO

_PLACES = 3  # The fields that are tried, each of which costs many runs.
_MOST_REPEATS = 200  # Two laps of a small modulus, within the budget.
_CONVINCING = 8
"""The fewest steps on each side of zero that must fit."""


def remainder_sign(experiments: Experiments) -> Cause | None:
    """The cause, if the sides are always one modulus apart, as 4 and -1 are on a map of 5."""
    for place in experiments.failure.differences[:_PLACES]:
        if (modulus := _gap(place.expected, place.actual)) and (seen := _wraps(experiments, place, modulus)):
            return MODULO(f"{place.path} is {place.actual} for {place.expected}. {seen}")
    return None


def _gap(expected: Json, actual: Json) -> int | None:
    """The one modulus that could make two numbers the remainders, of either sign, of one operand."""
    if type(expected) is not int or type(actual) is not int:
        return None
    return abs(expected - actual) if min(expected, actual) < 0 < max(expected, actual) else None


def _wraps(experiments: Experiments, place: Difference, modulus: int) -> str | None:
    # Far values show a side that takes no remainder at all.
    far = (
        variable.with_value(experiments.case, variable.value + laps * modulus)
        for variable in experiments.variables
        for laps in (-2, 2)
    )
    departures = filter(None, map(experiments.departure, chain(experiments.nearby_cases(), far)))
    wrong = _wrong_at(place.path, list(departures))
    moduli: list[tuple[NumericInput | None, Callable[[Case], Json]]] = [(None, lambda _: modulus)]
    moduli += [(each, each.value_in) for each in experiments.variables if each.value == modulus]
    for variable, modulus_of in moduli:
        if not all(_gap(*step.at(place.path)) == modulus_of(step.case) for step in wrong):
            continue
        if (played_on := _played_on(experiments, place.path, modulus)) is None:
            return None
        if variable and len({modulus_of(step.case) for step in wrong}) > 2:
            return f"Whatever {variable.path} is, they are that far apart, and one is negative."
        elsewhere = _wrong_at(place.path, list(occasions(experiments)))
        if not all(_gap(*step.at(place.path)) == modulus for step in elsewhere):
            return None
        lows = played_on | {min(step.at(place.path)) for step in (*wrong, *elsewhere)}
        if len(lows) >= max(2, min(3, modulus - 1)):
            return f"Wherever they differ, they are {modulus} apart, and one is negative."
    return None


def _wrong_at(path: str, steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if step.at(path)[0] != step.at(path)[1]]


def _played_on(experiments: Experiments, path: str, modulus: int) -> set[int] | None:
    """The negative values as the last command is repeated, or `None` if they sink without wrapping."""
    case = experiments.case
    repeats = list(case.commands[-1:]) * min(2 * modulus, _MOST_REPEATS)
    lows = set()
    for step in experiments.steps(replace(case, commands=[*case.commands, *repeats]), throughout=True):
        expected, actual = step.at(path)
        if type(expected) is not int or type(actual) is not int or (expected - actual) % modulus:
            break  # The wrong value has had consequences.
        if min(expected, actual) <= -modulus:
            return None
        if expected != actual:
            lows.add(min(expected, actual))
    return lows


def quotient_sign(experiments: Experiments) -> Cause | None:
    """The cause, if a result or its change is off by one only below zero, and not always there."""
    failing = experiments.departure(experiments.case)
    suspects = [
        (path, relative)
        for path in experiments.failure.paths[:_PLACES]
        for relative in (False, True)
        for pair in _results([failing] if failing else [], path, relative=relative)
        if abs(pair[0] - pair[1]) == 1 and min(pair) < 0
    ]
    steps = list(occasions(experiments)) if suspects else []
    for path, relative in suspects:
        pairs = list(_results(steps, path, relative=relative))
        wrong = [pair for pair in pairs if pair[0] != pair[1]]
        above = [expected for expected, actual in pairs if expected == actual > 0]
        exact = [expected for expected, actual in pairs if expected == actual < 0]
        one_way = len({expected - actual for expected, actual in wrong}) == 1
        below = all(abs(expected - actual) == 1 and max(expected, actual) <= 0 for expected, actual in wrong)
        enough = all(len(found) >= _CONVINCING and len(set(found)) > 1 for found in (wrong, above))
        # Even a divisor of 2 leaves every second quotient inexact.
        if one_way and below and enough and 0 < len(exact) <= 2 * len(wrong):
            return DIVISION(
                f"As the same command is played in other states, {'the change in ' * relative}{path} is off "
                f"by 1 in {len(wrong)} of the {len(wrong) + len(exact)} where it is negative, and in none of "
                f"the {len(above)} where it is positive."
            )
    return None


def _results(steps: Sequence[Step], path: str, *, relative: bool) -> Iterator[tuple[int, int]]:
    for step in steps:
        expected, actual, base = *step.at(path), lookup(step.before, path) if relative else 0
        if all(type(value) is int for value in (expected, actual, base)):
            yield expected - base, actual - base
