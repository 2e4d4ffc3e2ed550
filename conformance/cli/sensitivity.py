"""The options and output of `conformance sensitivity`."""

from argparse import ArgumentParser, Namespace
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir

from ..commands.sensitivity import DEFAULT_EDITS, MIN_EDITS, sensitivity
from ..core.errors import InputError
from ..generation.pool import FIXED_SEED
from ..session.opening import open_session
from .options import add_selection, positive_integer, project_of, selection_of
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "--cases",
        type=positive_integer,
        default=DEFAULT_EDITS,
        metavar="N",
        help=f"edits for each suite (default: {DEFAULT_EDITS})",
    )
    parser.add_argument("--seed", type=int, default=FIXED_SEED, metavar="S", help=f"(default: {FIXED_SEED})")
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    if arguments.cases < MIN_EDITS:
        raise InputError(
            f"--cases must be {MIN_EDITS} or more: with fewer, a sound engine could fail by chance"
        )
    project, selection = project_of(arguments), selection_of(arguments)
    with (
        open_session(project, selection) as session,
        progress_line() as progress,
        TemporaryDirectory() as scratch,
    ):
        set_hypothesis_home_dir(scratch)  # Otherwise it leaves a cache in the current folder.
        report = sensitivity(session, arguments.cases, arguments.seed, progress)
    return deliver(report, arguments)
