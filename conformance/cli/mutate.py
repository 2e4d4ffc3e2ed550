"""The options and output of `conformance mutate`."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from ..commands.mutate import mutate
from ..commands.vectors import regenerate
from ..core.cases import Case
from ..core.errors import InputError
from ..core.report import Report
from ..project.project import Project
from ..session.session import Selection
from .options import (
    add_jobs,
    add_repeatable,
    add_selection,
    checked_number,
    positive_integer,
    project_of,
    selection_of,
)
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("--sample", type=positive_integer, metavar="N", help="only N mutants for each suite")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the sample's seed (default: 0)")
    add_repeatable(parser, "--exclude", "PATH", "do not mutate this file or folder", Path)
    parser.add_argument(
        "--fail-under", type=_percentage, default=0, metavar="PERCENT", help="exit 1 if a suite scores less"
    )
    parser.add_argument("--fuzz", action="store_true", help="look for a case that kills each survivor")
    parser.add_argument("--keep", action="store_true", help="as --fuzz, and make vectors of the cases found")
    add_jobs(parser)
    add_selection(parser, implementations=False)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    project, selection = project_of(arguments), selection_of(arguments)
    if project.builtin and arguments.keep:
        raise InputError("the built-in project is never written to", "Use --fuzz, or work in a checkout.")
    for path in arguments.exclude:
        if not path.exists():
            raise InputError(f"--exclude {path}: there is no such file or folder")
    with progress_line() as progress:
        report = mutate(
            project,
            selection,
            sample=arguments.sample,
            seed=arguments.seed,
            excluded=[path.resolve() for path in arguments.exclude],
            fuzz=arguments.fuzz or arguments.keep,
            fail_under=arguments.fail_under,
            jobs=arguments.jobs,
            progress=progress,
        )
    return deliver(_kept(project, selection, report) if arguments.keep else report, arguments)


def _kept(project: Project, selection: Selection, report: Report) -> Report:
    additions = [
        (Case.from_json(one["case"]), f"`{one['after']}` in place of `{one['before']}` in {one['file']}")
        for one in report.extra["survivors"]
        if one["case"]
    ]
    if not additions:
        return report
    selection = replace(selection, suites=sorted({case.suite for case, _ in additions}))
    notes = regenerate(project, selection, additions=additions).notes
    return replace(report, notes=(*report.notes, *notes))


def _percentage(text: str) -> float:
    return checked_number(
        text.removesuffix("%"), lambda share: 0 <= share <= 100, "a percentage from 0 to 100"
    )
