"""Text laid out for a terminal: in columns, on one line, or wrapped."""

import textwrap
import unicodedata
from collections.abc import Sequence

from .wording import visible

WIDTH = 120
"""The columns that a table or a summary line may fill. CI logs and most terminals show as many."""
PARAGRAPH_WIDTH = 110
"""Wrapped text is narrower, since wrapping counts a wide character as one column."""


def width_of(text: str) -> int:
    """The columns that a text fills, where East Asian characters take two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def one_line(text: str) -> str:
    """A text with escapes for its line breaks and control characters."""
    return visible(text).replace("\n", "\\n")


def padded(rows: Sequence[Sequence[str]], gap: int = 3) -> list[list[str]]:
    """The cells, each on one line and padded to the width of its column and a gap."""
    cells = [[one_line(text) for text in row] for row in rows]
    widths = [max(map(width_of, column)) + gap for column in zip(*cells, strict=True)]
    return [
        [text + " " * (width - width_of(text)) for text, width in zip(row, widths, strict=True)]
        for row in cells
    ]


def aligned(rows: Sequence[Sequence[str]], indent: str) -> list[str]:
    """Rows as lines whose cells stand in columns."""
    return [indent + "".join(row).rstrip() for row in padded(rows)]


def wrapped(label: str, text: str, lines: int = 8) -> str:
    """A label and a paragraph that hangs from it, cut off after so many lines."""
    return textwrap.fill(
        one_line(text),
        PARAGRAPH_WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        max_lines=lines,
        placeholder=" …",
        break_on_hyphens=False,
    )
