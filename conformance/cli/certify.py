"""The options and output of `conformance certify`."""

import sys
from argparse import ArgumentParser, Namespace

from ..commands.certify import DEEP_FACTOR, Plan, certify
from ..commands.vectors.regressions import keep_failures
from ..commands.watch import Watch
from ..core.errors import InputError
from ..core.files import shown
from ..core.report import Report
from ..project.edits import Edits
from ..project.project import Project
from ..render.wording import visible
from .options import add_jobs, add_keep, add_repeatable, add_selection, add_where, project_of, selection_of
from .output import add_outputs, announce, announce_failure, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "--deep", action="store_true", help=f"add the slow vectors, and fuzz {DEEP_FACTOR} times as much"
    )
    parser.add_argument("--watch", action="store_true", help="run again after every edit, the vectors first")
    parser.add_argument(
        "--vectors-only", action="store_true", help="run only the stored vectors, and start no reference"
    )
    add_where(parser)
    add_repeatable(parser, "--by", "POINTER", "split the board by this field of the config, as /env")
    add_jobs(parser)
    add_keep(parser)
    add_selection(parser)
    add_outputs(parser)


def _plan(arguments: Namespace) -> Plan:
    return Plan(deep=arguments.deep, jobs=arguments.jobs, by=tuple(dict.fromkeys(arguments.by)))


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    if arguments.keep and arguments.vectors_only:
        raise InputError("--keep has nothing to add with --vectors-only, whose failures are vectors already")
    project = project_of(arguments)
    if arguments.watch:
        return _watch(project, arguments)
    with progress_line() as progress:
        report = certify(
            project, selection_of(arguments), _plan(arguments), progress=progress, found=announce_failure
        )
    return _deliver(project, report, arguments)


def _deliver(project: Project, report: Report, arguments: Namespace) -> int:
    if arguments.keep and not report.vectors_only:
        report = keep_failures(project, selection_of(arguments), report)
    return deliver(report, arguments)


def _watch(project: Project, arguments: Namespace) -> int:
    """Certify after every edit until Ctrl-C. Bad input does not end this, since an edit may mend it."""
    edits = Edits(project.root, arguments.destinations.files.values())
    watch = Watch(selection_of(arguments), _plan(arguments), edits, announce=announce, found=announce_failure)
    while True:
        try:
            project = project_of(arguments)
            with progress_line() as progress:
                report = watch.round(project, progress)
            status = _deliver(project, report, arguments)
            if report.interrupted:
                return status
        except InputError as error:
            print(visible(f"error: {error}"), file=sys.stderr)
            arguments.destinations.withdraw(str(error))
        sys.stdout.flush()
        try:
            print("\nWatching for edits. Ctrl-C stops.", file=sys.stderr, flush=True)
            first, *others = edits.wait()
        except KeyboardInterrupt:
            return 130  # Raised, it would withdraw the reports of a round that was finished.
        print(
            visible(f"Changed: {shown(first)}" + (f" and {len(others)} more" if others else "") + "\n"),
            file=sys.stderr,
        )
        arguments.destinations.withdraw("it is still going, or was killed")
