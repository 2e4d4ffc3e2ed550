"""The options and output of `conformance explore`."""

from argparse import ArgumentParser, Namespace

from ..commands.explore import DEFAULT_STATES, Bounds, explore
from ..session.opening import open_session
from .options import (
    add_case,
    add_jobs,
    add_selection,
    case_of,
    positive_integer,
    positive_seconds,
    whole_number,
)
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    add_case(parser)
    parser.add_argument(
        "--from-step",
        type=whole_number,
        default=0,
        metavar="N",
        help="start from this step of the case (default: 0)",
    )
    parser.add_argument("--depth", type=positive_integer, metavar="N", help="stop after this many commands")
    parser.add_argument(
        "--states",
        type=positive_integer,
        default=DEFAULT_STATES,
        metavar="N",
        help=f"stop past this many states (default: {DEFAULT_STATES:,})",
    )
    parser.add_argument("--seconds", type=positive_seconds, metavar="T", help="stop after this long")
    add_jobs(parser)
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, selection, case = case_of(arguments)
    bounds = Bounds(arguments.depth, arguments.states, arguments.seconds)
    with open_session(project, selection) as session, progress_line() as progress:
        report = explore(session, case, arguments.from_step, bounds, arguments.jobs, progress)
    return deliver(report, arguments)
