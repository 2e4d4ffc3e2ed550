"""Recognises a sheet's format and encoding."""

import codecs
import csv
import io
import re
from contextlib import suppress
from pathlib import Path

from .rows import Grid, SheetError, from_grid, from_lines, grid_of, header_row

_MAX_MEBIBYTES = 8
_DELIMITERS = ",;\t|"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# What Windows saves, for each script that names may use.
_LEGACY = ("gbk", "big5", "shift_jis", "cp949", "cp1251", "cp1252")
_SUPERSETS = {"gbk": "gb18030", "gb2312": "gb18030", "big5": "cp950", "shift_jis": "cp932"}


class UnknownEncoding(SheetError):
    """The file is not Unicode. `readings` holds its rows under each encoding that could be meant."""

    def __init__(self, readings: dict[str, list[str]]) -> None:
        super().__init__("it is not UTF-8: give --encoding")
        self.readings = readings


def read(path: Path, encoding: str | None, worksheet: str | None) -> list[str]:
    """Give a `name = expression` text, or an empty one, for each row of the file."""
    with path.open("rb") as file:
        data = file.read((_MAX_MEBIBYTES << 20) + 1)
    if len(data) > _MAX_MEBIBYTES << 20:
        raise SheetError(f"it is larger than {_MAX_MEBIBYTES} MiB")
    if data.startswith(b"PK\x03\x04"):
        from .workbook import read_workbook  # Importing openpyxl takes longer than all the rest.

        return read_workbook(data, worksheet)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SheetError("it is an xls or password-protected workbook: save it as plain xlsx or CSV")
    if worksheet is not None:
        raise SheetError("--worksheet needs an xlsx workbook")

    is_table = path.suffix.lower() in (".csv", ".tsv")
    known = next((name for mark, name in _MARKS.items() if data.startswith(mark)), encoding)
    try:
        text = _decode(data, known or "utf-8")
    except LookupError:
        raise SheetError(f"--encoding: {encoding!r} is not a known text encoding") from None
    except UnicodeError as error:
        if known:
            raise SheetError(f"it is not valid {known} ({error}): check --encoding") from None
        raise UnknownEncoding(_legacy_readings(data, is_table)) from None
    return _rows(text, is_table)


def _decode(data: bytes, encoding: str) -> str:
    text = data.decode(_SUPERSETS.get(codecs.lookup(encoding).name, encoding))
    if "\0" in text:
        raise UnicodeError("it holds a zero byte")
    return text.lstrip("\ufeff").rstrip("\x1a")


def _legacy_readings(data: bytes, is_table: bool) -> dict[str, list[str]]:
    readings = {}
    for encoding in ("utf-16-le", "utf-16-be") if b"\0" in data else _LEGACY:
        with suppress(UnicodeError, SheetError):
            text = _decode(data, encoding)
            # Nearly all GBK is also valid as Korean, but full of the Han characters that Korean seldom uses.
            if encoding != "cp949" or not re.search("[\u4e00-\u9fff]", text):
                readings[encoding] = _rows(text, is_table)
    return readings


def _rows(text: str, is_table: bool) -> list[str]:
    # Excel's `sep=;` line becomes a blank row.
    hint = re.match(r'"?sep=([,;\t|])"?[,;]*(?=[\r\n])', text)
    delimiters, text = (hint[1], text[hint.end() :]) if hint else (_DELIMITERS, text)
    grids: dict[str, Grid] = {}
    problem = None
    for delimiter in delimiters:
        # Without `strict`, one unmatched quotation mark would swallow the rows below it.
        lines = io.StringIO(text, newline="")
        records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            grids[delimiter] = grid = grid_of(records)
        except csv.Error as error:
            problem = f"line {records.line_num}: {error}: is a quotation mark unmatched?"
        else:
            if header_row(grid) is not None:
                return from_grid(grid, decimal_comma=delimiter == ";")
    if not is_table:
        return from_lines(io.StringIO(text, newline=None))
    split = {key: sum(len(cells) > 1 for cells in grid.values()) for key, grid in grids.items()}
    if problem and not any(split.values()):
        raise SheetError(problem)
    # Of equals, the comma loses: it may be a decimal comma, where the others can only be delimiters.
    delimiter = max(reversed(split), key=split.__getitem__)
    return from_grid(grids[delimiter], decimal_comma=delimiter == ";")
