"""`conformance certify`"""

from argparse import ArgumentParser, Namespace

from ..commands.certify import DEEP_FACTOR, certify
from ..commands.vectors.regressions import keep_failures
from .options import add_jobs, add_keep, add_selection, project_of, selection_of
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--deep", action="store_true", help=f"add the slow vectors, and fuzz {DEEP_FACTOR} times as much"
    )
    add_jobs(parser)
    add_keep(parser)
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    project, selection = project_of(arguments), selection_of(arguments)
    with progress_line() as progress:
        report = certify(project, selection, deep=arguments.deep, jobs=arguments.jobs, progress=progress)
    return deliver(keep_failures(project, selection, report) if arguments.keep else report, arguments)
