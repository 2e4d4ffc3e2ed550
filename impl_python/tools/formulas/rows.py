"""From a designer's lines or cells to `name = expression` rows (RULES.md, "Designers' sheets")."""

import re
from collections.abc import Iterable, Iterator

from ...formulas.parser import is_name

# The rows that hold anything, by the number that an editor or spreadsheet shows. Cells are `plain`.
Grid = dict[int, list[str]]

MAX_ROWS = 20_000
_MAX_TITLE_ROWS = 20
_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "×÷−\u3000\xa0\r\n", "*/-    "
)
_NAME_HEADINGS = {"name", "names", "attribute", "名称", "名稱", "名字", "属性", "屬性", "属性名", "屬性名"}
_FORMULA_HEADINGS = {"formula", "formulas", "expression", "公式", "表达式", "表達式", "计算公式", "計算公式"}


class SheetError(Exception):
    """Something that the user must mend."""


def plain(text: str) -> str:
    """Replace what a Chinese keyboard or a word processor types for operators, digits and spaces."""
    return text.translate(_ASCII)


def from_lines(lines: Iterable[str]) -> list[str]:
    rows = [plain(line).rstrip(" \t") for line in lines]
    rows = ["" if row.lstrip().startswith("#") else row for row in rows]
    if sum(map(bool, rows)) > MAX_ROWS:
        raise SheetError(f"it has more than {MAX_ROWS} rows")
    return rows


def grid_of(records: Iterable[Iterable[str]]) -> Grid:
    grid: Grid = {}
    for row, record in enumerate(records, 1):
        cells = [plain(cell).strip(" \t") for cell in record]
        if any(cells):
            grid[row] = cells
        if len(grid) > MAX_ROWS:
            raise SheetError(f"it has more than {MAX_ROWS} rows")
    return grid


def header_row(grid: Grid) -> int | None:
    rows = list(grid)[: _MAX_TITLE_ROWS + 1]
    return next((row for row in rows if all(_headed(grid[row]))), None)


def _headed(cells: list[str]) -> tuple[list[int], list[int]]:
    """Find the columns that these cells, as a header, give to names and to formulas."""
    headings = [cell.casefold() for cell in cells]
    return (
        [column for column, heading in enumerate(headings) if heading in _NAME_HEADINGS],
        [column for column, heading in enumerate(headings) if heading in _FORMULA_HEADINGS],
    )


def from_grid(grid: Grid, *, decimal_comma: bool = False) -> list[str]:
    """Give one text for each row, empty where there is no formula, so that errors keep their row numbers."""
    rows = [""] * max(grid, default=0)
    header = header_row(grid)
    for row, name, formula in _without_header(grid) if header is None else _under_header(grid, header):
        if name.startswith("#") or (not formula and (not name or is_name(name))):
            continue  # A comment, a note in another column, or an input.
        # Spreadsheets need the apostrophe to keep a leading = or - as text.
        formula = formula.removeprefix("'").removeprefix("=").lstrip()
        text = f"{name} = {formula}" if formula or "=" not in name else name
        rows[row - 1] = _with_points(text, row) if decimal_comma else text
    return rows


def _under_header(grid: Grid, header: int) -> Iterator[tuple[int, str, str]]:
    headings = grid[header]
    names, formulas = _headed(headings)
    if len(names) > 1 or len(formulas) > 1:
        raise SheetError(f"row {header}: more than one column is headed as the names or as the formulas")
    for row, cells in grid.items():
        padded = cells + [""] * len(headings)
        name, formula = padded[names[0]], padded[formulas[0]]
        if cells == headings or (row < header and not (is_name(name) and formula)):
            continue
        if row < header:
            raise SheetError(f"row {row} looks like a formula but is above the header: move it, or add a #")
        if any(cells[len(headings) :]):
            # Ignoring them would read an unquoted `b * 1,5` as `b * 1`.
            raise SheetError(f"row {row} has more cells than the header in row {header}")
        yield row, name, formula


def _without_header(grid: Grid) -> Iterator[tuple[int, str, str]]:
    filled = {row: [cell for cell in cells if cell] for row, cells in grid.items()}
    first = next((row for row, cells in filled.items() if len(cells) > 1 or set(cells[0]) & set("=+*")), 0)
    left = next((column for column, cell in enumerate(grid.get(first, ())) if cell), 0)
    for row, cells in grid.items():
        if row < first:
            continue  # A title.
        name, formula, *rest = [*cells[left:], "", ""]
        if any(cells[:left]) or any(rest):
            raise SheetError(
                f"row {row} has more than two columns: head the two to read `name` and `formula`"
            )
        yield row, name, formula


def _with_points(text: str, row: int) -> str:
    if grouped := re.search(r"(?<![\w.,])[1-9][0-9]{0,2},[0-9]{3}(?![0-9])", text):
        decimal, whole = grouped[0].replace(",", "."), grouped[0].replace(",", "")
        raise SheetError(f"row {row}: {grouped[0]} is ambiguous: write {decimal} or {whole}")
    return re.sub(r"(?<=[0-9]),(?=[0-9])", ".", text)
