"""Numbers that are computed rightly, and then written with too few digits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...core.failure import Cause
from .experiments import Experiments
from .families import family
from .inputs import are_numbers
from .widths import short_float32

_CUT = family(
    "digits-lost",
    "A number loses digits on the way",
    others="a rule that rounds on one side only",
    fix="Write doubles with 17 digits, or as the shortest text that reads back the same. Godot 3's to_json, "
    "%f and std::to_string keep 6 decimals; %g and C++ streams 6 digits; Godot 4's JSON.stringify without "
    "full_precision and lua-cjson 14 or 15.",
)

_NOISE = 1e-13
"""Numbers that are relatively closer than this may be one another's rounding by chance."""

_Pair = tuple[float, float]
"""A number in full, and what the other side has for it."""


@dataclass(frozen=True)
class _Format:
    """A way to print a number with fewer digits."""

    precision: int
    notation: str

    def __str__(self) -> str:
        return f"{self.precision} {'decimals' if self.notation == 'f' else 'digits'}"

    def cut(self, number: float) -> float:
        return float(f"{number:.{self.precision}{self.notation}}")

    def fits(self, pairs: Sequence[_Pair]) -> bool:
        return all(self.cut(full) == written for full, written in pairs)

    def is_shown_by(self, pairs: Sequence[_Pair]) -> bool:
        """Whether the pairs need this format. 0.3 for 0.30000000000000004 fits any, and float32 too."""
        coarser, finer = (replace(self, precision=self.precision + step) for step in (-1, 3))
        telling = {
            (full, written)
            for full, written in pairs
            if written not in (full, coarser.cut(full), short_float32(full))
        }
        # A last digit that is off by one is a rounding once in ten times. Four digits hardly ever are.
        return len(telling) > 2 or any(
            finer.cut(full) != full and not math.isclose(full, written, rel_tol=_NOISE)
            for full, written in telling
        )


# Fewer digits than these are a rule's doing, and more are hardly a loss.
_FORMATS = [_Format(precision, notation) for precision in range(5, 16) for notation in "fg"]


def cut_decimals(experiments: Experiments) -> Cause | None:
    """The cause, if printing with one precision predicts every nearby value of a field."""
    places = experiments.failure.differences if experiments.failure.aspect == "state" else ()
    if not places or not all(are_numbers(place.expected, place.actual) for place in places):
        return None
    for side, order in (("The port's", 1), ("The reference's", -1)):
        failing = [(place.expected, place.actual)[::order] for place in places]
        if not (formats := [each for each in _FORMATS if each.fits(failing)]):
            continue
        cases = (*experiments.nearby_cases(), *experiments.with_long_fractions())
        steps = [step for case in cases for step in experiments.steps(case)]
        nearby = (step.at(place.path)[::order] for step in steps for place in places)
        pairs = [*failing, *(pair for pair in nearby if are_numbers(*pair))]
        if found := next((each for each in formats if each.fits(pairs) and each.is_shown_by(pairs)), None):
            place, count = places[0], len(set(pairs))
            return _CUT(
                f"{place.path or 'The value'} is {place.actual!r} for {place.expected!r}. {side} number is "
                f"the other's rounded to {found}{f', for all {count} values tried' * (count > 1)}."
            )
    return None
