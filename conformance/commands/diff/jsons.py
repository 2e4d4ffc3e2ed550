"""Reads a log in JSON: one value a line, values spread over several lines, or the items of one array."""

import re
from collections.abc import Iterator, Sequence

from ...core.errors import InputError
from ...core.lines import MAX_LINE
from ...core.parsing import UNFINISHED, BadJson, parse_exactly
from .lines import Line, Lines
from .pieces import Piece, pieces
from .reading import Record

# `[1] jump` is text, though it may open like an array.
_OPENING = re.compile(r'\s*(?:\[\s*(?:$|[\["{]|-?[\d.]+\s*,\s*(?:$|-?\d))|\{\s*(?:$|["}]))')
_HINT = "Leave out lines that are not JSON with --match, or compare the lines as they are with --format text."


def first_line(sample: Sequence[Line]) -> int | None:
    """Where the JSON begins in a log that starts with these lines, if the log is JSON."""
    number, top = next((line for line in sample if not line.text.startswith(("#", "//"))), sample[0])
    if top.lstrip().startswith(("{", "[")) and (_is_json(top) or _OPENING.match(top)):
        return number
    if all(_is_json(line.text) for line in sample):
        return sample[0].number
    starts = [line.number for line in sample if line.text.startswith("{") and _OPENING.match(line.text)]
    below = [line for line in sample if starts and line.number >= starts[0]]
    return starts[0] if len(starts) * 2 > len(below) else None


def _is_json(text: str) -> bool:
    try:
        parse_exactly(text, allow_nan=True)
    except BadJson:
        return False
    return True


def records(
    source: Lines, lines: Iterator[Line], sample: Sequence[Line], *, allow_nan: bool
) -> Iterator[Record]:
    """The records of a JSON log. `sample` holds the first few of `lines` that are not blank."""
    spread = not _is_json(sample[0].text)
    if sample[0].text.lstrip().startswith("[") and (spread or len(sample) == 1):
        values = _items(source, pieces(lines, inside=True))
    elif spread:
        values = pieces(lines, inside=False)
    else:
        values = (Piece(number, 1, text) for number, text in lines if text.strip())
    for piece in values:
        text = piece.text.rstrip()
        try:
            yield Record(piece.line, text + "\n", parse_exactly(text, allow_nan=allow_nan))
        except BadJson as error:
            if error.reason != UNFINISHED:
                raise _refusal(source, piece, error) from None
            if len(text) > MAX_LINE:
                raise _refusal(source, piece, BadJson(f"the value is over {MAX_LINE // 2**20} MiB")) from None
            if next(values, None):
                raise _refusal(source, piece, error) from None
            source.cut = True


def _items(source: Lines, parts: Iterator[Piece]) -> Iterator[Piece]:
    """The items among the pieces inside an array. The log is cut off if they lack the closing bracket."""
    for index, piece in enumerate(parts):
        if piece.text == "]":
            for extra in parts:
                raise _refusal(source, extra, BadJson("there is more after the end of the array", 0))
            return
        if index % 2 and piece.text != ",":
            raise _refusal(source, piece, BadJson("expected ',' or ']'", 0))
        if not index % 2 and not (piece.unended and piece.text[-1].isdigit()):
            yield piece
    source.cut = True


def _refusal(source: Lines, piece: Piece, error: BadJson) -> InputError:
    line, column = error.position(piece.text.encode())
    place = f"line {piece.line + line - 1}"
    if error.offset is not None:
        place += f", column {column if line > 1 else piece.column + column - 1}"
    not_finite = "JSON can hold" in error.reason or "Number out of range" in error.reason
    hint = "Give --allow-nan to compare it as a word." if not_finite else _HINT
    return InputError(f"{source.name}: {place}: {error.reason}", hint)
