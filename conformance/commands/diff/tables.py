"""Reads a log in CSV, TSV or aligned columns. Each row is a state, with the columns' names for fields."""

import csv
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import multimode

from ...core.errors import InputError
from ...core.lines import MAX_LINE
from ...core.lossless import distinct
from .cells import value_of
from .lines import Line
from .reading import Record

_DELIMITERS = "\t;,| "
_SELDOM_QUOTED = "\t|"
"""Most programs that part cells with these write quotation marks like any other character."""
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;]*\s*')
_NAME = re.compile(r"(?![-+.]?\d|[0-9a-fA-F]*\d[0-9a-fA-F]*$)[^=:]*")
_NOT_A_CELL = re.compile(r"[^\W\d]\w*[=:]|\S\s+\S")
_MOST_ROWS = 0.8
"""The share of the first lines that must look like rows, which allows for a few stray messages."""
_WIDEST_TITLE = 2
"""A title has at most a label and a value. A wider line is data."""

Span = tuple[int, int]
"""Where a word begins and ends in its line."""


@dataclass(frozen=True)
class Layout:
    """How a table's cells are parted, and where its columns are named."""

    delimiter: str
    names_line: int | None
    """The number of the line that names the columns. Without one, they are called 1, 2 and so on."""


def layout_of(sample: Sequence[Line], *, certain: bool) -> Layout | None:
    """The layout of a log that begins with `sample`, or `None` if it does not look like a table.

    A log that is `certain` to be a table always gets one.
    """
    declared = _DECLARED.fullmatch(sample[0].text)
    for delimiter in declared[1] if declared else _DELIMITERS:
        rows = {line.number: cells for line in sample if any(cells := _cells(line.text, delimiter))}
        width = max(multimode(len(cells) for cells in rows.values()), default=0)
        if width < 2 or (certain and delimiter == " " and len(rows) < 2):
            continue
        names_line = _names_line(rows)
        data = [cells for number, cells in rows.items() if number > (names_line or 0)]
        if declared or _fits(data, width, delimiter, named=names_line is not None, certain=certain):
            return Layout(delimiter, names_line)
    return Layout(",", sample[0].number if _NAME.fullmatch(sample[0].text) else None) if certain else None


def _names_line(rows: dict[int, list[str]]) -> int | None:
    """The first row as wide as the data, if it holds only names and has only titles above it."""
    widths = {number: max(at for at, cell in enumerate(row, 1) if cell) for number, row in rows.items()}
    usual = max(multimode(widths.values()))
    found = None
    for number, cells in rows.items():
        comment = cells[0].startswith("#")
        if widths[number] >= usual and all(map(_NAME.fullmatch, cells)):
            if not comment:
                return number
            found = number  # NumPy and gnuplot name the columns in the last comment.
        elif sum(map(bool, cells)) > min(_WIDEST_TITLE, usual - 1) and not comment:
            break
    return found


def _fits(data: list[list[str]], width: int, delimiter: str, *, named: bool, certain: bool) -> bool:
    if delimiter == " ":  # Any sentence has spaces, so ask for more.
        numbered = sum(len(row) == width and row[0].isdecimal() for row in data)
        return named and numbered >= max(1, len(data) * _MOST_ROWS)
    if certain:
        return True
    rows = [row for row in data if len(row) == width and (named or not any(map(_NOT_A_CELL.search, row)))]
    return bool(rows) and len(rows) >= (len(data) - 1) * _MOST_ROWS


def records(name: str, lines: Iterator[Line], layout: Layout, *, has_ticks: bool) -> Iterator[Record]:
    """A record for each row. Without ticks an empty row is one too, unless only such rows follow it."""
    names: list[str] = []
    spans: list[Span] = []
    for line in lines if layout.names_line else ():
        if line.number == layout.names_line:
            cells = _cells(line.text.lstrip("# "), layout.delimiter)
            names = list(distinct(cell or str(column) for column, cell in enumerate(cells, 1)))
            spans = _spans(line.text)[-len(names) :] if layout.delimiter == " " else []
            break
        if (title := line.text.strip(f"{layout.delimiter} \n")) and not _DECLARED.fullmatch(line.text):
            yield Record(line.number, line.text, title, header=True)
    decimal_comma = layout.delimiter != ","
    empty: list[Record] = []
    for (number, text), cells in _rows(name, lines, layout.delimiter):
        columns = names if len(cells) <= len(names) else distinct(_extended(names, len(cells)))
        if len(cells) < len(spans):
            columns = [names[index] for index in _columns_under(spans, text)]
        filled = {column: cell for column, cell in zip(columns, cells, strict=False) if cell}
        if state := {column: value_of(cell, decimal_comma=decimal_comma) for column, cell in filled.items()}:
            yield from empty
            empty.clear()
            yield Record(number, text, state, cells=filled)
        elif len(cells) > 1 and not has_ticks:
            empty.append(Record(number, text, {}))


def _spans(text: str) -> list[Span]:
    return [word.span() for word in re.finditer(r"\S+", text.expandtabs())]


def _columns_under(names: Sequence[Span], row: str) -> Sequence[int]:
    """The column nearest to each word of a short row. A row that is not lined up fills the first ones."""

    def nearest(word: Span) -> int:
        gaps = [max(start, word[0]) - min(end, word[1]) for start, end in names]
        return gaps.index(min(gaps))

    columns = [nearest(word) for word in _spans(row)]
    return columns if len(set(columns)) == len(columns) else range(len(columns))


def _extended(names: list[str], width: int) -> Iterator[str]:
    return chain(names, map(str, range(len(names) + 1, width + 1)))


def _rows(name: str, lines: Iterator[Line], delimiter: str) -> Iterator[tuple[Line, list[str]]]:
    """Each row's cells, beside its text. A quoted cell may run over several lines."""
    taken: list[Line] = []
    put_back: deque[Line] = deque()

    def texts() -> Iterator[str]:
        while line := put_back.popleft() if put_back else next(lines, None):
            taken.append(line)
            yield line.text

    while True:
        try:
            for cells in _reader(texts(), delimiter, strict=True):
                yield Line(taken[0].number, "".join(line.text for line in taken)), _stripped(cells)
                taken.clear()
            return
        except csv.Error as error:
            if delimiter not in _SELDOM_QUOTED:
                hint = "Is a quotation mark unmatched? --format text compares the lines as they are."
                raise InputError(f"{name}: line {taken[0].number}: {error}", hint) from None
        yield taken[0], _stripped(taken[0].text.split(delimiter))
        put_back.extendleft(reversed(taken[1:]))
        taken.clear()


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return _stripped(next(_reader(iter([line]), delimiter, strict=delimiter in _SELDOM_QUOTED), []))
    except csv.Error:
        return _stripped(line.split(delimiter))


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]


def _reader(texts: Iterator[str], delimiter: str, *, strict: bool) -> Iterator[list[str]]:
    csv.field_size_limit(MAX_LINE)
    if delimiter == " ":
        return map(str.split, texts)
    return csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=strict)
