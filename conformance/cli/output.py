"""Where a command's progress and its report go."""

import os
import shutil
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from ..core.errors import InputError
from ..core.files import write_together
from ..core.report import Report
from ..core.values import Json
from ..render import terminal
from ..session.loop import Progress
from .destinations import RENDERINGS, rendered, stream_of


def add_outputs(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reports", "FILE may be - for standard output, which then holds nothing else"
    )
    for name, contents in RENDERINGS.items():
        group.add_argument(f"--{name}", metavar="FILE", help=f"write {contents}")


def _requested(arguments: Namespace) -> dict[str, str]:
    return {name: file for name in RENDERINGS if (file := getattr(arguments, name)) is not None}


def console(arguments: Namespace) -> TextIO:
    """The stream for what people read."""
    takers = [name for name, file in _requested(arguments).items() if stream_of(file) is sys.stdout]
    if len(takers) > 1:
        raise InputError(f"--{takers[0]} and --{takers[1]} cannot both have standard output")
    return sys.stderr if takers else sys.stdout


def coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line that is rewritten on a terminal; in a pipe, a plain line now and then."""
    live = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
    interval = 0.1 if live else 10
    due = time.monotonic() + (0 if live else interval)
    width = shutil.get_terminal_size().columns - 1

    def show(text: str) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + interval
            sys.stderr.write(f"\r{text[:width]:<{width}}" if live else f"{text}\n")
            sys.stderr.flush()

    try:
        yield show
    finally:
        if live:
            sys.stderr.write(f"\r{'':<{width}}\r")


def deliver(report: Report, arguments: Namespace, *, as_json: Json = None) -> int:
    """Print a report, write the files that were asked for, and return the exit status."""
    stream = console(arguments)
    stream.write(terminal.render(report, colour=coloured(stream)))
    texts = {}
    for name, file in _requested(arguments).items():
        if target := stream_of(file):
            target.write(rendered(name, report, as_json))
        else:
            texts[Path(file)] = rendered(name, report, as_json)
    write_together(texts)
    if report.interrupted:
        return 130
    return 0 if report.ok else 1
