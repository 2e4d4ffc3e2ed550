"""Cuts a stream of JSON into its outermost values by counting brackets, so that each can be parsed alone."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...core.lines import MAX_LINE

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_NEXT_TOKEN = re.compile(rf'\s*+([][{{}},:]|{_STRING}|[^][{{}},:"\s]++)')
_NEXT_BRACKET = re.compile(rf'(?:[^][{{}}"]++|{_STRING})*+([][{{}}])')
_NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}


class Piece(NamedTuple):
    """The text of one value or punctuation mark, with the line and the column where it begins."""

    line: int
    column: int
    text: str
    unended: bool = False
    """Whether the file stops at its last character, so that a number may have had more digits."""


def pieces(lines: Iterable[tuple[int, str]], *, inside: bool) -> Iterator[Piece]:
    """The outermost values and marks in some numbered lines, or those `inside` the first bracket.

    A value whose brackets are still open after `MAX_LINE` characters is the last piece.

    >>> [piece.text for piece in pieces([(1, '[{"a": [1]}, 2]')], inside=True)]
    ['{"a": [1]}', ',', '2', ']']
    """
    depth = size = 0
    held: list[str] = []
    for number, text in lines:
        start = end = 0
        while token := (_NEXT_BRACKET if depth else _NEXT_TOKEN).match(text, end):
            end = token.end()
            if inside:
                inside = False
                continue
            if not depth:
                start, held, size = token.start(1), [], 0
                place = number, start + 1
            depth = max(0, depth + _NESTING.get(token[1], 0))
            if not depth:
                yield Piece(*place, "".join([*held, text[start:end]]), end == len(text))
        if depth:
            held.append(text[start:])
            if (size := size + len(held[-1])) > MAX_LINE:
                break
    if depth:
        yield Piece(*place, "".join(held))
