"""`python -m impl_python formulas`: evaluate a designer's sheet."""

import argparse
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from ...errors import InvalidInput
from ...formulas import Instance, Sheet, compile_sheet, layers
from ...formulas.modes import MODES
from .display import excerpt, printable, table, tree
from .files import UnknownEncoding, read
from .rows import SheetError, plain


def main(arguments: list[str]) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    outputs = [output for output in (options.json, options.export) if output]
    if outputs.count("-") + ("-" in outputs and options.explain is not None) > 1:
        parser.error("only one of --json, --export and --explain can use standard output")
    if len({Path(output).resolve() for output in outputs}) < len(outputs):
        parser.error("--json and --export name the same file")
    try:
        rows, sheet = _load(options)
        instance = Instance(sheet)
        for name, value in options.set:
            _set(instance, name, value)
        values = {name: sheet.mode.format(value) for name, value in instance.values().items()}
        if options.explain is not None and options.explain not in values:
            raise SheetError(f"--explain: the sheet has no name {options.explain!r}")
        config = {"mode": options.mode, "formulas": [row for row in rows if row], "layered": options.layered}
        _write(options.json, values, options.sheet)
        _write(options.export, config, options.sheet)
    except SheetError as error:
        print(printable(f"{options.sheet}: {error}"), file=sys.stderr)
        return 2
    except OSError as error:
        print(printable(f"{error.filename}: {error.strerror}"), file=sys.stderr)
        return 2
    if "-" not in outputs:
        print(*(tree(sheet, values, options.explain) if options.explain else table(values)), sep="\n")
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m impl_python formulas", description="Print every value of a sheet of formulas."
    )
    add = parser.add_argument
    add("sheet", type=Path, help="`name = expression` lines, or CSV or xlsx with the columns name, formula")
    add("--set", type=_assignment, action="append", default=[], metavar="NAME=VALUE", help="set an input")
    add("--layered", type=_typed, action="append", default=[], metavar="NAME", help="make NAME layered")
    add("--mode", choices=MODES, default="fixed", help="the kind of arithmetic (default: fixed)")
    add("--explain", type=_typed, metavar="NAME", help="print one value as its tree of dependencies")
    add("--json", metavar="FILE", help="write the values as exact decimal strings; - is standard output")
    add("--export", metavar="FILE", help="write the sheet as a config for either engine; - likewise")
    add("--encoding", help="the encoding of a text or CSV sheet, such as gbk or big5")
    add("--worksheet", metavar="TITLE", help="the worksheet to read from an xlsx workbook")
    return parser


def _typed(text: str) -> str:
    # In an ASCII locale, the bytes of a UTF-8 argument arrive as escapes.
    return plain(text.encode(errors="surrogateescape").decode(errors="replace"))


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = _typed(text).partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"expected NAME=VALUE, found {text!r}")
    return name.strip(), value.strip()


def _load(options: argparse.Namespace) -> tuple[list[str], Sheet[Any]]:
    try:
        rows = read(options.sheet, options.encoding, options.worksheet)
    except UnknownEncoding as unknown:
        return _settle(unknown.readings, options)
    return rows, _compile(rows, options)


def _settle(readings: dict[str, list[str]], options: argparse.Namespace) -> tuple[list[str], Sheet[Any]]:
    """Accept an encoding only if the sheet's syntax, or the names in the options, rule out the others."""
    sheets = {}
    for encoding, rows in readings.items():
        with suppress(SheetError):
            sheets[encoding] = _compile(rows, options)
    named = {name for name, _ in options.set} | ({options.explain} - {None})
    sheets = {key: sheet for key, sheet in sheets.items() if named <= sheet.registers.keys()} or sheets
    if not sheets:
        raise SheetError("it is not UTF-8, and no usual encoding gives a valid sheet: give --encoding")
    if len({tuple(readings[encoding]) for encoding in sheets}) > 1:
        choices = ", ".join(f"--encoding {key} ({_sample(sheet)})" for key, sheet in sheets.items())
        raise SheetError(f"its encoding is ambiguous; choose the one whose name reads right: {choices}")
    encoding, sheet = next(iter(sheets.items()))
    if not all(row.isascii() for row in readings[encoding]):
        print(printable(f"{options.sheet}: read as {encoding} ({_sample(sheet)})"), file=sys.stderr)
    return readings[encoding], sheet


def _sample(sheet: Sheet[Any]) -> str:
    return next((name for name in sheet.registers if not name.isascii()), "")


def _compile(rows: list[str], options: argparse.Namespace) -> Sheet[Any]:
    try:
        sheet = compile_sheet(MODES[options.mode], rows, options.layered)
    except InvalidInput as error:
        position = cast("dict[str, int]", error.detail)
        row, column = position["row"], position.get("column")
        if row > len(rows):
            reason = str(error).partition(": ")[2]
            raise SheetError(f"--layered {options.layered[row - len(rows) - 1]}: {reason}") from None
        raise SheetError(
            f"{error} [{error.code}]{excerpt(rows[row - 1], column) if column else ''}"
        ) from None
    if not sheet.formulas:
        raise SheetError("it holds no formulas")
    return sheet


def _set(instance: Instance[Any], name: str, value: str) -> None:
    try:
        instance.set(name, instance.sheet.mode.parse(value))
    except InvalidInput as error:
        hint = f"; its base is {layers(name).base}" if name in instance.sheet.layered else ""
        raise SheetError(f"--set {name}: {error}{hint}") from None


def _write(destination: str | None, content: object, source: Path) -> None:
    text = json.dumps(content, ensure_ascii=False, indent=2)
    if destination == "-":
        print(text)
    elif destination:
        path = Path(destination)
        if path.exists() and path.samefile(source):
            raise SheetError("the output would overwrite the sheet")
        try:
            path.write_text(text + "\n", encoding="utf-8")
        except OSError as error:  # A full disk gives no file name of its own.
            raise OSError(error.errno, error.strerror, destination) from None
