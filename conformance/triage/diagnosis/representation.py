"""The right value in the wrong JSON form."""

import sys
import unicodedata
from collections.abc import Sequence
from functools import partial

from ...core.failure import Cause, Failure
from ...core.values import ABSENT, Difference, Json, compact, lookup, same
from ...project.suite import Suite
from .experiments import Experiments

_TYPE = partial(
    Cause,
    "json-type",
    "A value has the wrong JSON type",
    fix="Write booleans as true and false, numbers unquoted and strings quoted, as the state schema says.",
)
_EMPTY = partial(
    Cause,
    "empty-container",
    "An empty list or object is written as something else",
    fix="Write [] and {} as such. In Go, make the slice or map, since nil is null; in Lua, mark arrays.",
)
_ABSENT = partial(
    Cause,
    "absent-null-zero",
    "Absent, null and zero are confused",
    fix="Write exactly the reference's fields. Drop Go's omitempty, and in JavaScript use null, since "
    "undefined is left out.",
)
_DIGITS = partial(
    Cause,
    "digits-lost",
    "A large integer loses digits on the way",
    fix="Write integers in full. lua-cjson and %g keep 14 or 15 digits, and a safe integer has up to 16.",
)
_NORMALISED = partial(
    Cause,
    "text-encoding",
    "Text is re-encoded or normalised",
    fix="Read and write UTF-8, keep surrogate pairs together, and never normalise.",
)


def misrepresented(suite: Suite, failure: Failure) -> Cause | None:
    """A cause that explains the first difference, provided that none is left unexplained."""
    if failure.aspect != "state" or not failure.frames:
        return None
    frame = failure.frames[-1]
    # `null` for 0 may be the rules' own doing (nobody has won, or player 0 has), unless no rule has run yet
    # or the schema rules it out.
    certain = frame.step == 0 or suite.state.problem(frame.actual) is not None
    if reshaped(frame.expected, failure.differences):
        return None
    causes = []
    for place in failure.differences:
        dropped = place.actual is ABSENT and all(
            lookup(earlier.expected, place.path) is not ABSENT for earlier in failure.frames
        )
        causes.append(wrong_form(place, certain=certain or dropped))
    return causes[0] if causes and all(causes) else None


def wrong_form(place: Difference, *, certain: bool) -> Cause | None:
    """The cause, if a difference is one value in two JSON forms.

    `certain` says that a blank in place of another blank, such as null for 0, is no decision of the rules.
    """
    expected, actual = place.expected, place.actual
    seen = f"{place.path or 'The value'} is {_shown(actual)} for {_shown(expected)}"
    pair = (expected, actual)
    if all(value in ([], {}) for value in pair):
        return _EMPTY(f"{seen}.")
    if all(value is None or value is ABSENT for value in pair):
        return _ABSENT(f"{seen}.")
    if _retyped(expected, actual) or _retyped(actual, expected):
        return _TYPE(f"{seen}.")
    if certain and any(value is None or value is ABSENT for value in pair):
        if None in pair and any(value in ([], {}) for value in pair):
            return _EMPTY(f"{seen}.")
        if any(value in (0, "", [], {}) for value in pair):
            return _ABSENT(f"{seen}.")
    if type(expected) is int and 10**14 <= abs(expected) <= sys.float_info.max:
        for digits in (15, 14):
            if actual == float(f"{expected:.{digits}g}"):
                return _DIGITS(f"{seen}, which is that number rounded to {digits} digits.")
    if isinstance(expected, str) and not expected.isascii() and actual in _damaged(expected):
        return _NORMALISED(f"{place.path or 'The value'} is {actual!a} for {expected!a}.")
    return None


def nil_container(experiments: Experiments) -> Cause | None:
    """The cause, if one side has `null` for an empty list or object, and filled ones agree."""
    place, *others = experiments.failure.differences
    pair = (place.expected, place.actual)
    if others or None not in pair or not any(value in ([], {}) for value in pair):
        return None
    nearby = (sample.at(place.path) for sample in experiments.neighbours())
    filled = [pair for pair in nearby if any(value and isinstance(value, list | dict) for value in pair)]
    if not filled or not all(same(*pair) for pair in filled):
        return None
    return _EMPTY(
        f"{place.path} is {_shown(place.actual)} for {_shown(place.expected)}, and right when not empty."
    )


def reshaped(expected: Json, places: Sequence[Difference]) -> bool:
    """Whether a list has another length or a key another name, so that what is absent was not left out."""
    missing = {place.path.rpartition("/")[0] for place in places if place.actual is ABSENT}
    extra = {place.path.rpartition("/")[0] for place in places if place.expected is ABSENT}
    return bool(missing & extra) or any(isinstance(lookup(expected, path), list) for path in missing | extra)


def _retyped(value: Json, other: Json) -> bool:
    if isinstance(value, bool) and type(other) is int:
        return value == other
    if isinstance(value, int | float):
        return other in (compact(value), str(value))
    # Lua and PHP write a list with a gap, or one that starts at another index, as an object.
    return isinstance(value, list) and any(
        same({str(index): item for index, item in enumerate(value, first)}, other) for first in (0, 1)
    )


def _damaged(text: str) -> list[str]:
    return [
        *(unicodedata.normalize(form, text) for form in ("NFC", "NFD")),
        *(text.encode().decode(encoding, "replace") for encoding in ("latin-1", "cp1252", "ascii")),
        text.encode("ascii", "replace").decode(),
        "".join("\ufffd\ufffd" if ord(character) > 0xFFFF else character for character in text),
    ]


def _shown(value: Json) -> str:
    return "absent" if value is ABSENT else compact(value)[:80]
