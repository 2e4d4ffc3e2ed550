"""Ordinary values that a language treats specially: zero, and the names that every object inherits."""

import json
import re
from dataclasses import replace

from ...comparison.outcomes import agree
from ...core.cases import Case
from ...core.failure import Cause
from ...core.values import same
from .experiments import Experiments
from .families import family
from .inputs import NumericInput

_INHERITED = family(
    "inherited-name",
    "A name collides with one that every object inherits",
    others="a rule that treats this one name specially",
    fix="Keep data that is looked up by name in a Map or Object.create(null), and test with Object.hasOwn.",
)
_FALSY = family(
    "falsy-zero",
    "Zero is taken for a missing value",
    others="a default that the rules apply on one side only",
    fix="Test for absence itself: x ?? 1 for x || 1 in JavaScript, and `is None` for `or` in Python.",
)
_FALSY_OR_RAISED = family(
    "falsy-zero",
    "Zero acts as one: it is raised to a minimum, or mistaken for no value",
    others="a special case for zero, such as a guard against dividing by it",
    fix="Look for max(1, x) where the reference has none, and for x || 1 or `x or 1`.",
)

_INHERITED_NAME = re.compile(r"\b(?:__proto__|constructor|toString|valueOf|hasOwnProperty|toJSON|length)\b")
_DEFAULTS = (1, 2, 3, 4, 5, 6, 10, 20, 50, 100, 1000)  # What programmers put after `||`.


def inherited_name(experiments: Experiments) -> Cause | None:
    """The cause, if the fault needs a name that every JavaScript object has, such as `constructor`."""
    case = experiments.case
    text = json.dumps([case.config, list(case.commands)])
    for name in dict.fromkeys(_INHERITED_NAME.findall(text)):
        # One longer and one shorter, so that neither its length nor its place in a sort is what matters.
        renamed = (json.loads(re.sub(rf"\b{name}\b", other, text)) for other in (f"{name}x", name[:-1]))
        cured = all(
            experiments.agrees(replace(case, config=config, commands=commands))
            for config, commands in renamed
        )
        if cured and _fails(experiments, case):
            return _INHERITED(f'The fault vanishes when "{name}" is renamed "{name}x" or "{name[:-1]}".')
    return None


def _fails(experiments: Experiments, case: Case) -> bool:
    outcomes = experiments.outcomes(case)
    if outcomes is None:
        return experiments.failure.kind == "crash"
    return not agree(experiments.suite, *outcomes, experiments.failure.implementation)


def falsy_zero(experiments: Experiments) -> Cause | None:
    """The cause, if the port treats an input of 0 as one other value."""
    for variable in experiments.variables:
        if (
            variable.value
            or variable.span
            or not all(experiments.agrees(variable.with_value(experiments.case, n)) for n in (1, 2, 3))
        ):
            continue
        if (negative := experiments.sample_with(variable, -1)) and not negative.agrees:
            continue
        # In a shrunk case so much is zero that many values act alike, so make room for them to differ.
        roomier = (
            other.with_value(experiments.case, other.value + 3)
            for other in experiments.variables
            if other != variable
        )
        for case in (experiments.case, *roomier):
            if default := _stand_in(experiments, case, variable):
                # Only a number below zero tells `x || 1` from `max(1, x)`.
                kind = _FALSY_OR_RAISED if default == 1 and negative is None else _FALSY
                return kind(
                    f"With {variable.path} at 0, the result is the reference's for "
                    f"{variable.shown(default)}. Other values agree."
                )
    return None


def _stand_in(experiments: Experiments, case: Case, variable: NumericInput) -> int | None:
    """The one value for which the reference does what the implementation does for zero."""
    zero = experiments.sample(case)
    if zero is None or zero.agrees:
        return None

    def acts_alike(value: int) -> bool | None:
        sample = experiments.sample(variable.with_value(case, value))
        return None if sample is None else sample.agrees and same(sample.expected, zero.actual)

    default = next(filter(acts_alike, _DEFAULTS), None)
    return default if default and acts_alike(default + 1) is False else None
