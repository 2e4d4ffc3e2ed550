"""The options and output of `conformance vectors`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..commands.vectors import regenerate
from ..core.errors import InputError
from ..corpus.casefiles import read_case
from .options import add_repeatable, add_selection, project_of, selection_of
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--check", action="store_true", help="write nothing, and fail if the vectors would change"
    )
    mode.add_argument("--redraw", action="store_true", help="search anew for the cases of generated.json")
    mode.add_argument("--adopt", action="store_true", help="add the best cases that `fuzz` has discovered")
    add_repeatable(mode, "--add", "FILE", "keep this case file as a regression vector", Path)
    add_selection(parser, implementations=False)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, selection = project_of(arguments), selection_of(arguments)
    if project.builtin and not arguments.check:
        raise InputError("the built-in project is never written to", "Add --check, or work in a checkout.")
    additions = [(read_case(project, path), f"The failure in {path.name}") for path in arguments.add]
    if additions:
        selection = replace(
            selection, suites=sorted({*selection.suites, *(case.suite for case, _ in additions)})
        )
    with progress_line() as progress:
        report = regenerate(
            project,
            selection,
            check=arguments.check,
            redraw=arguments.redraw,
            adopt=arguments.adopt,
            additions=additions,
            progress=progress,
        )
    return deliver(report, arguments)
