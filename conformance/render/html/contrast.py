"""Two texts that differ, each cut into the pieces that are alike and those that are not."""

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from ...core.values import shared_start
from ..wording import spelled

_SHOWN = 400
"""The characters of a text that are shown, which is about five lines of a table cell."""
_LEAD = 100
"""How many of them come before the first difference, where the start of a long text is left out."""
_CHARACTER = re.compile(r"\\u[0-9a-f]{4}|\\?.")


class MarkedText(NamedTuple):
    """A text as plain and marked pieces in turn, beginning with a plain one."""

    pieces: list[str]
    remark: str
    """The first character that differs, by its code and name, where the eye might not tell it."""


def marked(expected: str, actual: str) -> tuple[MarkedText, MarkedText]:
    """Two different strings as JSON, clipped around the place where they part.

    >>> [text.pieces for text in marked("1.5 of 2.5", "1,5 of 2,5")]
    [['"1', '.', '5 of 2', '.', '5"'], ['"1', ',', '5 of 2', ',', '5"']]
    """
    ours, theirs = _characters(spelled(expected)), _characters(spelled(actual))
    head = shared_start(ours, theirs)
    tail = shared_start(ours[head:][::-1], theirs[head:][::-1])
    middles = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail]
    unequal = [a != b for a, b in zip(*middles, strict=False)]
    # Texts such as two digests share a few characters by chance, and those are marked with the rest.
    in_place = len(ours) == len(theirs) and 2 * sum(unequal) <= len(unequal) + 1
    firsts = ["".join(middle[:1]) for middle in middles]
    start = head - _LEAD if head > _SHOWN - _LEAD else 0

    def side(characters: list[str], middle: list[str], first: str) -> MarkedText:
        marks = [False] * head + (unequal if in_place else [True] * len(middle)) + [False] * tail
        if not middle:  # An empty mark shows where the other side has more.
            characters, marks = [*characters[:head], "", *characters[head:]], [*marks]
            marks.insert(head, True)
        shown = list(zip(characters, marks, strict=True))[start : start + _SHOWN]
        shown += [("…", False)] * (len(characters) > start + _SHOWN)
        runs = groupby([("…" if start else "", False), *shown], key=lambda pair: pair[1])
        pieces = ["".join(character for character, _ in run) for _, run in runs]
        return MarkedText(pieces, "" if "".join(firsts).isascii() else _named(first))

    return side(ours, middles[0], firsts[0]), side(theirs, middles[1], firsts[1])


def _characters(text: str) -> list[str]:
    """A text's characters, where an escape counts as one, and so does a letter with its accents."""
    characters: list[str] = []
    for character in _CHARACTER.findall(text):
        if unicodedata.category(character[0]).startswith("M"):
            characters[-1] += character
        else:
            characters.append(character)
    return characters


def _named(character: str) -> str:
    """A character's code points and their names, or nothing for an escape, which shows its own."""
    points = "" if character.startswith("\\") else character
    return ", ".join(f"U+{ord(point):04X} {unicodedata.name(point, '')}".strip() for point in points)
