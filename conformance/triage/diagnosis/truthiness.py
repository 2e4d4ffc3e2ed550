"""Ordinary values that a language treats specially: zero, and the names that every object inherits."""

import json
import re
from dataclasses import replace
from functools import partial

from ...comparison.outcomes import agree
from ...core.cases import Case
from ...core.report import Cause
from ...core.values import same
from .experiments import Lab
from .inputs import Dial

_INHERITED = partial(
    Cause,
    "inherited-name",
    "A name collides with one that every object inherits",
    fix="Keep data that is looked up by name in a Map or Object.create(null), and test with Object.hasOwn.",
    family=True,
)
_FALSY = partial(
    Cause,
    "falsy-zero",
    "Zero is taken for a missing value",
    fix="Test for absence itself: x ?? 1 for x || 1 in JavaScript, and `is None` for `or` in Python.",
    family=True,
)

_INHERITED_NAME = re.compile(r"\b(?:__proto__|constructor|toString|valueOf|hasOwnProperty|toJSON|length)\b")
_DEFAULTS = (1, 2, 3, 4, 5, 6, 10, 20, 50, 100, 1000)


def inherited_name(lab: Lab) -> Cause | None:
    case = lab.case
    text = json.dumps([case.config, list(case.commands)])
    for name in dict.fromkeys(_INHERITED_NAME.findall(text)):
        # One longer and one shorter, so that neither its length nor its place in a sort is what matters.
        renamed = (json.loads(re.sub(rf"\b{name}\b", other, text)) for other in (f"{name}x", name[:-1]))
        cured = all(
            lab.agrees(replace(case, config=config, commands=commands)) for config, commands in renamed
        )
        if cured and _fails(lab, case):
            return _INHERITED(f'The fault vanishes when "{name}" is renamed "{name}x" or "{name[:-1]}".')
    return None


def _fails(lab: Lab, case: Case) -> bool:
    outcomes = lab.outcomes(case)
    if outcomes is None:
        return lab.failure.kind == "crash"
    return not agree(lab.suite, *(outcome.to_json() for outcome in outcomes))


def falsy_zero(lab: Lab) -> Cause | None:
    for dial in lab.dials:
        if dial.value or dial.span or not all(lab.agrees(dial.turned(lab.case, n)) for n in (1, 2, 3)):
            continue
        if (negative := lab.turn(dial, -1)) and not negative.agrees:
            continue
        # In a shrunk case so much is zero that many values act alike, so make room for them to differ.
        roomier = (other.turned(lab.case, other.value + 3) for other in lab.dials if other != dial)
        for case in (lab.case, *roomier):
            if default := _stand_in(lab, case, dial):
                return _FALSY(
                    f"With {dial.path} at 0, the result is the reference's for {dial.shown(default)}. "
                    "Other values agree."
                )
    return None


def _stand_in(lab: Lab, case: Case, dial: Dial) -> int | None:
    """The one value for which the reference does what the implementation does for zero."""
    zero = lab.sample(case)
    if zero is None or zero.agrees:
        return None

    def acts_alike(value: int) -> bool | None:
        sample = lab.sample(dial.turned(case, value))
        return None if sample is None else sample.agrees and same(sample.expected, zero.actual)

    default = next(filter(acts_alike, _DEFAULTS), None)
    return default if default and acts_alike(default + 1) is False else None
