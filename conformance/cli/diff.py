"""The options and output of `conformance diff`."""

import glob
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import fields
from pathlib import Path
from typing import get_args

from ..commands.diff import ReadOptions, compare_logs
from ..commands.diff.reading import Format, Repeats
from ..core.account import Excuses
from ..core.equality import Rules
from ..core.errors import InputError
from ..core.files import shown
from ..core.values import pointer
from .options import add_repeatable, checked_number, whole_number
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("a", type=Path, metavar="A", help="a log: JSON, a table or text, gzipped or not")
    parser.add_argument("others", type=Path, nargs="+", metavar="B", help="the logs to compare with it")
    parser.add_argument("--all", action="store_true", help="list every tick that differs, not only the first")

    group = parser.add_argument_group("pairing", "FIELD is a top-level name or a JSON Pointer")
    group.add_argument("--tick", type=_field, metavar="FIELD", help="pair states by this field, not by line")
    group.add_argument("--hex-ticks", action="store_true", help="the ticks are hexadecimal, without 0x")
    group.add_argument(
        "--repeats",
        choices=get_args(Repeats),
        default="all",
        help="which records of one tick to compare: last and last-run are for rollbacks (default: all)",
    )

    group = parser.add_argument_group("what counts as equal", "* is any key or index")
    add_repeatable(group, "--ignore", "FIELD", "leave this field out", _field)
    add_repeatable(group, "--tolerance", "[FIELD=]GAP", "let numbers be this far apart", _tolerance)
    add_repeatable(group, "--unordered", "FIELD", "let this list's items come in any order", _field)

    group = parser.add_argument_group("what may go uncompared")
    add_repeatable(group, "--allow-gaps", "LOG", "this log may lack ticks, or end early", Path)
    group.add_argument("--ignore-headers", action="store_true", help="what precedes the states may differ")
    add_repeatable(group, "--decimal-comma", "COLUMN", "3,10 is 3,1 in this column, or * for all")

    group = parser.add_argument_group("reading")
    group.add_argument("--format", choices=get_args(Format), help="the logs' format, if it is mistaken")
    add_repeatable(group, "--encoding", "NAME", "such as windows-1252, for all logs or for each", _encoding)
    group.add_argument(
        "--skip", type=whole_number, default=0, metavar="N", help="skip each log's first N lines"
    )
    group.add_argument(
        "--match", type=_pattern, metavar="REGEX", help="read only such lines; named groups are their fields"
    )
    group.add_argument("--allow-nan", action="store_true", help="compare NaN and Infinity in JSON as words")
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    reading = ReadOptions(**{field.name: getattr(arguments, field.name) for field in fields(ReadOptions)})
    rules = Rules(tuple(arguments.ignore), dict(arguments.tolerance), tuple(arguments.unordered))
    paths = [arguments.a, *arguments.others]
    with progress_line() as progress:
        report = compare_logs(
            paths,
            reading,
            rules,
            excuses=_excuses(arguments, paths),
            encodings=arguments.encoding,
            everything=arguments.all,
            histories=arguments.html is not None,
            progress=progress,
        )
    return deliver(report, arguments)


def _excuses(arguments: Namespace, paths: list[Path]) -> Excuses:
    for log in arguments.allow_gaps:
        if shown(log) not in map(shown, paths):
            raise InputError(f"--allow-gaps {log} is not one of the logs")
    return {
        "gaps": {glob.escape(shown(log)): "--allow-gaps" for log in arguments.allow_gaps},
        "headers": {"*": "--ignore-headers"} if arguments.ignore_headers else {},
        "commas": dict.fromkeys(arguments.decimal_comma, "--decimal-comma"),
    }


def _field(text: str) -> str:
    if not text:
        raise ArgumentTypeError("expected a field's name or a JSON Pointer")
    return text if text.startswith("/") else pointer([text])


def _tolerance(text: str) -> tuple[str, float]:
    field, equals, number = text.rpartition("=")
    gap = checked_number(number, lambda gap: gap >= 0, "a gap from 0 up, as in x=1e-6")
    return _field(field) if equals else "", gap


def _encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not a known text encoding") from None
    return name


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except (re.error, OverflowError) as error:
        raise ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
