"""The options and output of `conformance draft`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.draft import draft
from ..core.files import shown
from ..render.wording import counted, visible
from ..transport.launcher import Timeouts
from .options import positive_seconds


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "files", type=Path, nargs="+", metavar="PATH", help="a case file, a recording, or a folder of them"
    )
    parser.add_argument("--project", type=Path, metavar="DIR", help="the folder to write spec/SUITE in")
    parser.add_argument("--suite", metavar="NAME", help="the new suite, if the recordings do not name it")
    parser.add_argument("--adapter", metavar="COMMAND", help="take states from this, not from the reference")
    parser.add_argument(
        "--timeout",
        type=positive_seconds,
        default=Timeouts.reply,
        metavar="SECONDS",
        help=f"the wait for one reply (default: {Timeouts.reply})",
    )


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    done = draft(
        arguments.files,
        project=arguments.project,
        suite=arguments.suite,
        adapter=arguments.adapter,
        timeouts=Timeouts(arguments.timeout),
    )
    summary = f"\nDrafted from {counted(done.cases, 'case')} and {counted(done.states, 'state')}."
    print(visible("\n".join([*(f"wrote {shown(file)}" for file in done.files), summary, *done.advice])))
    return 0
