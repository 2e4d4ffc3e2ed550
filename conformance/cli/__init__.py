"""The command line: a thin shell over the library. Each command is the module of its name."""

import argparse
import errno
import gc
import io
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import TYPE_CHECKING, TextIO

from ..core.errors import InputError, unknown_name

if TYPE_CHECKING:
    from .destinations import Destinations

COMMANDS = {
    "certify": "check every implementation: vectors, repeatability, rollback and a short fuzz",
    "vectors": "regenerate the golden vectors from the reference, or check them for drift",
    "replay": "show one case step by step, alone or beside the reference",
    "shrink": "make a failing case as short as it can be",
    "feed": "give one case, once, to an adapter under a debugger",
    "fuzz": "compare implementations with the reference on generated cases",
    "verify": "replay recorded matches, and hold every implementation to them",
    "merge": "join the reports of the shards of `fuzz` or `verify`",
    "sensitivity": "show that seeds and commands really change the result",
    "explore": "check every transition reachable from a case's config and seed",
    "diff": "find where two or more logs of a game part",
    "mutate": "score how many planted faults the vectors catch",
    "init": "start a project",
    "new": "add a binding in another language",
    "draft": "draft a suite's schemas from example cases or recordings",
}

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

EPILOG = """\
exit status:
  0 conforms   1 does not conform   2 bad usage, input or set-up
  3 a fault in the harness   130 interrupted

an adapter answers one JSON object a line:
  > {"op":"hello","protocol":1}
  < {"protocol":1,"suites":["game"]}
  > {"op":"run","id":7,"suite":"game","config":{},"trace":false,"cases":[{"seed":1,"commands":[]}]}
  < {"id":7,"results":[{"states":[{"score":0}]}]}
"""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return the exit status."""
    _prepare_process()
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except InputError as error:
        from ..render.wording import visible

        print(visible(f"error: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # The reader has gone, as `head` does, so the verdict was never delivered.
        _discard(sys.stdout)
        return 130
    except Exception as error:
        if isinstance(error, OSError) and error.errno in _NO_ROOM:
            with suppress(OSError):
                place = error.filename or "the output"
                print(f"error: {place} cannot be written: {error.strerror}", file=sys.stderr, flush=True)
            _discard(sys.stdout, sys.stderr)
            return 2
        import traceback

        traceback.print_exc()
        print(
            "error: this is a fault in the harness, not in your project. Please report it.", file=sys.stderr
        )
        return 3
    return status


def _discard(*streams: TextIO) -> None:
    """Drop what the streams still hold. Python would try to write it again on exit, and change the status."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _run(argv: list[str]) -> int:
    began = time.time()  # Before a command's imports, which take seconds on a busy machine.
    try:
        arguments = _parse(argv)
        _freeze_imports()
        destinations = _destinations(argv)
        destinations.check()
        destinations.withdraw("it is still going, or was killed")
        arguments.destinations, arguments.began = destinations, began
        status: int = arguments.run(arguments)
    except BaseException as stop:
        if argv and not (isinstance(stop, SystemExit) and not stop.code):  # That is --help or --version.
            reasons = {SystemExit: "bad usage", KeyboardInterrupt: "interrupted"}
            _destinations(argv).withdraw(reasons.get(type(stop)) or str(stop))
        raise
    return status


def _destinations(argv: list[str]) -> "Destinations":
    from .destinations import Destinations  # Not at the top, which keeps --help quick.

    return Destinations.of(argv)


def _prepare_process() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A cancelled CI job or a closed terminal must clean up as Ctrl-C does.
    for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
        number = getattr(signal, name, None)
        if number and not (name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, signal.default_int_handler)
    gc.set_threshold(100_000)  # Parsed replies are many small containers and no cycles, so collect seldom.
    sys.setrecursionlimit(5000)  # jsonschema and DeepDiff take several frames for each level of nesting.


@cache
def _freeze_imports() -> None:
    """Hide what has been imported from the garbage collector, which runs after each batch and at exit."""
    gc.freeze()


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="conformance",
        description="Certify that two copies of deterministic game logic agree, or show why not.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"conformance {version('conformance')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    chosen = argv[0] if argv else "--help"
    if not chosen.startswith("-") and chosen not in COMMANDS:
        raise unknown_name("command", chosen, COMMANDS)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False
        )
        if name == chosen:  # Importing only this one keeps --help quick.
            module = import_module(f".{name}", __name__)
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)
