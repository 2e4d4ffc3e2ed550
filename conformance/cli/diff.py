"""`conformance diff`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from ..commands.diff import compare_logs
from ..core.values import pointer
from .output import add_outputs, deliver


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A", help="a log with one JSON state a line, gzipped or not")
    parser.add_argument("b", type=Path, metavar="B", help="the log to compare with it")
    group = parser.add_argument_group("fields", "FIELD is a top-level name or a JSON Pointer")
    group.add_argument("--tick", type=_field, metavar="FIELD", help="pair states by this field, not by line")
    group.add_argument(
        "--ignore",
        type=_field,
        action="append",
        default=[],
        metavar="FIELD",
        help="leave this field out; * is any key or index (repeatable)",
    )
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    report = compare_logs(arguments.a, arguments.b, tick=arguments.tick, ignore=arguments.ignore)
    return deliver(report, arguments)


def _field(text: str) -> str:
    if not text:
        raise ArgumentTypeError("expected a field's name or a JSON Pointer")
    return text if text.startswith("/") else pointer([text])
