"""Where a command's progress and its report go."""

import os
import shutil
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import TextIO

from ..core.errors import InputError
from ..core.failure import Failure
from ..core.files import shown, write_together
from ..core.report import Report
from ..core.schemas import builtin_root
from ..core.values import Json
from ..project.project import project_root
from ..render import terminal
from ..render.wording import summary, visible
from ..session.loop import Progress
from ..session.saving import replayed_from
from .destinations import RENDERINGS, is_a_file, rendered, stream_of
from .options import project_of, selection_of

_SECONDS_A_REDRAW = 0.1  # Often enough to look alive.
_SECONDS_TO_THE_FIRST_LINE = 6  # A short run then prints no progress in a log.
_SECONDS_A_LINE = 10  # A long run then prints just enough to show that it is alive.


def add_outputs(parser: ArgumentParser) -> None:
    """Add the options that say how much to print, and which reports to write."""
    group = parser.add_argument_group(
        "reports", "FILE may be - for standard output, which then holds nothing else"
    )
    group.add_argument("--verbose", action="store_true", help="also print what was checked, and how far")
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


def _coloured(stream: TextIO) -> bool:
    """Whether a stream is a terminal that wants colour."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _is_live() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def _overwriting(text: str) -> str:
    width = shutil.get_terminal_size().columns - 1
    return f"\r{text[:width]:<{width}}\r"


@contextmanager
def progress_line() -> Iterator[Progress]:
    """One line that is rewritten on a terminal; in a pipe, a plain line now and then.

    A thread of its own writes it, so that it shows while the run waits for a slow adapter.
    """
    live, latest, over = _is_live(), "starting", threading.Event()
    pauses = (
        repeat(_SECONDS_A_REDRAW) if live else chain([_SECONDS_TO_THE_FIRST_LINE], repeat(_SECONDS_A_LINE))
    )

    def note(text: str) -> None:
        nonlocal latest
        latest = text

    def show() -> None:
        with suppress(OSError):  # Nobody reads it any more, which the report will find out.
            while not over.wait(next(pauses)):
                sys.stderr.write(_overwriting(latest) if live else f"{latest}\n")
                sys.stderr.flush()

    writer = threading.Thread(target=show, daemon=True)
    writer.start()
    try:
        yield note
    finally:
        over.set()
        writer.join()
        if live:
            sys.stderr.write(_overwriting(""))


def announce(text: str) -> None:
    """Say something that cannot wait for the report, above the line of progress."""
    sys.stderr.write(f"{_overwriting('') if _is_live() else ''}{visible(text)}\n")
    sys.stderr.flush()


def announce_failure(failure: Failure) -> None:
    """Say that a failure was found, while the run goes on to shrink it."""
    what = ": ".join(filter(None, (summary(failure), failure.exception)))
    saved = f". Saved, not yet shrunk, as {failure.file}" if failure.file else ""
    announce(f"found: {failure.implementation} on {failure.suite} {what}{saved}")


def deliver(report: Report, arguments: Namespace, *, as_json: Json = None) -> int:
    """Print a report, write the files that were asked for, and return the exit status."""
    stream = console(arguments)
    locate = partial(_from_here, arguments)
    stream.write(terminal.render(report, colour=_coloured(stream), verbose=arguments.verbose, locate=locate))
    stream.flush()  # If the disk is full, no file may be left to say that all went well.
    requested = _requested(arguments)
    if "html" in requested and "project" in arguments and not (report.interrupted or report.vectors_only):
        report = _with_histories(report, arguments)
    # The forms that hold whole cases. The commands in each other form refer to the first that is written.
    carriers = {
        name: file
        for name in ("html", *(["json"] if as_json is None else []))
        if (file := requested.get(name)) and is_a_file(file)
    }
    texts = {}
    for name, file in requested.items():
        carrier = carriers.get(name) or next(iter(carriers.values()), None)
        text = rendered(name, replayed_from(report, shown(Path(carrier))) if carrier else report, as_json)
        if target := stream_of(file):
            target.write(text)
        else:
            texts[Path(file)] = text
    write_together(texts)
    if report.interrupted:
        return 130
    if report.account.has_bad_input and not report.failures:
        return 2
    return 0 if report.ok else 1


def _from_here(arguments: Namespace, file: str) -> str:
    """A file of the project, by a path that an editor opens from the current folder."""
    if "project" not in arguments:
        return file
    root = builtin_root() if arguments.builtin else project_root(arguments.project)
    return shown(root / file)


def _with_histories(report: Report, arguments: Namespace) -> Report:
    from ..commands.replay.histories import with_histories  # Only a page needs these.
    from ..commands.replay.matches import with_matches

    project, selection = project_of(arguments), selection_of(arguments)
    return with_matches(project, selection, with_histories(project, selection, report))
