"""The options and output of `conformance shrink`."""

from argparse import ArgumentParser, Namespace

from ..commands.shrink import shrink
from ..session.loop import RunLoop
from ..session.opening import open_session
from .options import add_case, add_selection, case_of, positive_seconds
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_case(parser)
    parser.add_argument(
        "--seconds", type=positive_seconds, metavar="T", help="stop after this long, and keep the best so far"
    )
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, selection, case = case_of(arguments)
    with open_session(project, selection, also=case.savers) as session, progress_line() as progress:
        report = shrink(session, case, RunLoop(progress), arguments.seconds)
    return deliver(report, arguments)
