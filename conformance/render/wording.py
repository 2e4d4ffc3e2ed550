"""The phrases, escapes and clipping that all renderings share."""

import itertools
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..core.failure import Cause, Failure
from ..core.values import ABSENT, Difference, Json, compact, keys_of, shared_start

_MAX_VALUE = 400
"""About four lines of a terminal."""
# Controls, line separators, direction overrides, and what XML cannot hold.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_NOT_ASCII = re.compile("[^ -~]")
# Joiners, fillers, the blank Braille pattern and variation selectors, which Python counts as printable.
_PRINTS_NOTHING = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
_PLACES_IN_A_HEADING = 3  # More would not fit on a line.
_NAMES_IN_A_SENTENCE = 8  # More would not fit in a sentence.


def visible(text: str) -> str:
    """Text with escapes for the characters that would hide, reorder or break what is around them."""
    return _UNSHOWABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", text.replace("\r\n", "\n"))


def exposed(text: str) -> str:
    """Compared text, with JSON's escapes for the characters that look like nothing or like a space."""
    return _NOT_ASCII.sub(lambda found: _escaped(found[0]) if _is_blank(found[0]) else found[0], text)


def _is_blank(character: str) -> bool:
    return not character.isprintable() or bool(_PRINTS_NOTHING.match(character))


def _escaped(text: str) -> str:
    return _NOT_ASCII.sub(lambda found: json.dumps(found[0])[1:-1], text)


def counted(count: int, noun: str) -> str:
    """A count with its noun, as in "1 case" and "1,200 cases"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """Names as "a, b and c". Those past the eighth are only counted."""
    *others, last = dict.fromkeys(names) or [""]
    if len(others) >= _NAMES_IN_A_SENTENCE:
        others, last = others[: _NAMES_IN_A_SENTENCE - 1], f"{len(others) + 2 - _NAMES_IN_A_SENTENCE:,} more"
    return f"{', '.join(others)} and {last}" if others else last


def first_few(texts: Sequence[str], count: int) -> str:
    """So many of the texts, as "a, b" or "a, b and more"."""
    return ", ".join(texts[:count]) + " and more" * (len(texts) > count)


def spelled(value: Json) -> str:
    """A value as JSON with its blank characters escaped, or a word for one that is absent."""
    return "(absent)" if value is ABSENT else exposed(compact(value))


def clipped(text: str, start: int = 0, *, width: int = _MAX_VALUE) -> str:
    """At most `width` characters of a text from `start`, with an ellipsis where it is cut."""
    end = start + width
    return ("…" if start else "") + text[start:end] + ("…" if len(text) > end else "")


def contrasted(expected: Json, actual: Json) -> tuple[str, str]:
    """Two values as texts, clipped so that the place where they part stays in view."""
    left, right = spelled(expected), spelled(actual)
    if left != right and unicodedata.normalize("NFKC", left) == unicodedata.normalize("NFKC", right):
        # Such as é in one character and in two. What they begin and end with alike stays readable.
        head = shared_start(left, right)
        tail = shared_start(left[head:][::-1], right[head:][::-1])
        left, right = (
            text[:head] + _escaped(text[head : len(text) - tail]) + text[len(text) - tail :]
            for text in (left, right)
        )
    parting = shared_start(left, right)
    start = parting - _MAX_VALUE // 4 if parting > _MAX_VALUE * 3 // 4 else 0
    return clipped(left, start), clipped(right, start)


def foremost(places: Sequence[Difference], count: int) -> list[Difference]:
    """The `count` differences that are most worth showing, in their order.

    The top-level fields take turns, and so do the fields within each, so a long list crowds out no other.
    """
    fields = [tuple("*" if key.isdecimal() else key for key in keys_of(place.path)) for place in places]
    within = sorted(range(len(places)), key=_turns(fields).__getitem__)
    among = dict(zip(within, _turns([fields[index][:1] for index in within]), strict=True))
    return [places[index] for index in sorted(sorted(within, key=among.__getitem__)[:count])]


def _turns(keys: Sequence[object]) -> list[int]:
    """For each key, how often it has come before."""
    counters: defaultdict[object, Iterator[int]] = defaultdict(itertools.count)
    return [next(counters[key]) for key in keys]


def summary(failure: Failure) -> str:
    """What happened, and to which fields: "diverges at step 3: unit 96 is missing, /winner"."""
    places = [place for place in failure.differences if place.path and failure.kind != "invariant"]
    names = [exposed(place.note or place.path) for place in foremost(places, _PLACES_IN_A_HEADING)]
    more = " and more" if len(places) > len(names) else ""
    return f"{failure.message}: {', '.join(names)}{more}" if names else failure.message


def cause_title(cause: Cause) -> str:
    """The heading of a cause, which says whether only the kind of fault is known."""
    return f"{'Kind of fault' if cause.family else 'Cause'}: {cause.title}"


def shrinking(failure: Failure) -> str:
    """How much shorter shrinking made a failure's case, or nothing if it did not."""
    if failure.case is None or (failure.shrunk_from or 0) <= len(failure.case.commands):
        return ""
    return f"shrunk from {failure.shrunk_from:,} commands to {len(failure.case.commands):,}"
