"""Values, trees and error positions as text for a terminal."""

import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

from ...formulas import Sheet
from ...formulas.parser import is_name

_MAX_INDENT = 30
_CONTEXT = 60


def table(values: Mapping[str, str]) -> Iterator[str]:
    width = max(map(_width, values))
    for name, value in values.items():
        yield f"{name}{' ' * (width - _width(name))} = {value}"


def tree(sheet: Sheet[Any], values: Mapping[str, str], root: str) -> Iterator[str]:
    """Expand each formula once, so that the tree is no longer than the sheet."""
    names = list(sheet.registers)
    expanded = set()
    pending = [(sheet.registers[root], 0)]
    while pending:
        register, depth = pending.pop()
        formula = sheet.formulas.get(register)
        if formula is None:
            source = "input"
        elif register in expanded:
            source = "see above"
        else:
            source = " ".join(formula.text.partition("=")[2].split())
            expanded.add(register)
            pending += [(operand, depth + 1) for operand in reversed(formula.operands)]
        indent = "  " * min(depth, _MAX_INDENT) + (f"(depth {depth}) " if depth > _MAX_INDENT else "")
        yield f"{indent}{names[register]} = {values[names[register]]}  [{source}]"


def excerpt(row: str, column: int) -> str:
    """Give two further lines of a message: the row, and a caret under the column."""
    before = printable(row[: column - 1][-_CONTEXT:])
    after = row[column - 1 :][:_CONTEXT]
    odd = after[:1]
    label = "" if odd.isascii() or is_name(odd) else f" U+{ord(odd):04X} {unicodedata.name(odd, '')}"
    return f"\n  {before}{after}\n  {' ' * _width(before)}^{label}"


def printable(text: str) -> str:
    """Escape what a terminal would obey or hide."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
