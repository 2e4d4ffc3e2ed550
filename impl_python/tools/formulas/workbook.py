"""Reads xlsx, taking each formula as it was typed rather than what Excel made of it."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from .rows import Grid, SheetError, from_grid, grid_of, header_row

_MAX_UNPACKED_MEBIBYTES = 32


def read_workbook(data: bytes, title: str | None) -> list[str]:
    try:
        import openpyxl
    except ImportError:
        raise SheetError(
            "reading xlsx needs openpyxl: install it, or the extra `xlsx`, or save the sheet as CSV"
        ) from None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_MEBIBYTES << 20:
                raise SheetError(f"it unpacks to more than {_MAX_UNPACKED_MEBIBYTES} MiB")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            worksheets = openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets
            if title is not None and title not in [sheet.title for sheet in worksheets]:
                raise SheetError(
                    f"it has no worksheet {title!r}, only {[sheet.title for sheet in worksheets]}"
                )
            grids = {
                sheet.title: grid_of(_records(sheet))
                for sheet in worksheets
                if sheet.title == title or (title is None and sheet.sheet_state == "visible")
            }
    except SheetError:
        raise
    except Exception as error:  # openpyxl has no exception of its own for a damaged file.
        raise SheetError(f"it is not a readable xlsx workbook ({error})") from None

    titles = [key for key, grid in grids.items() if header_row(grid)] or [key for key in grids if grids[key]]
    if len(titles) > 1:
        raise SheetError(f"choose one of its worksheets with --worksheet: {titles}")
    grid = grids[titles[0]] if titles else {}
    rows = from_grid(grid)
    _refuse_addresses(grid, rows)
    return rows


def _records(worksheet: Any) -> Iterator[Iterator[str]]:
    worksheet.reset_dimensions()  # Some writers state a wrong size, which would hide rows.
    return (map(_text, values) for values in worksheet.iter_rows(values_only=True))


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if type(value) in (int, float):
        return f"{Decimal(repr(value)):f}"
    # Excel turns a typed 1/2 into a date. In brackets it is an error in a formula, and harmless in a note.
    return f"[{type(value).__name__} cell: format it as text and type it again]"


def _refuse_addresses(grid: Grid, rows: list[str]) -> None:
    """`=B2*10` would otherwise be read as using an input called B2, worth 0."""
    defined = {cell for cells in grid.values() for cell in cells} | {
        row.split("=")[0].strip() for row in rows
    }
    for row, text in enumerate(rows, 1):
        if not any(cell.startswith("=") for cell in grid.get(row, ())):
            continue
        for match in re.finditer(r"\b([A-Z])([0-9]{1,7})\b", text):
            if match[0] not in defined and ord(match[1]) - ord("A") < len(grid.get(int(match[2]), ())):
                raise SheetError(
                    f"row {row}: {match[0]} is the address of a cell. Use the attribute's name, "
                    f"or list {match[0]} among the names if it is an input"
                )
