"""Turns failures into permanent regression vectors."""

from dataclasses import replace

from ...core.errors import InputError
from ...core.report import Report
from ...project.project import Project
from ...session.session import Selection
from . import regenerate


def keep_failures(project: Project, selection: Selection, report: Report) -> Report:
    """Add a report's failing cases to the vectors, and say in its notes what came of that."""
    additions = [
        (failure.case, failure.cause.title if failure.cause else f"A port that {failure.message}")
        for failure in report.failures
        if failure.case and failure.implementation != project.suite(failure.suite).reference
    ]
    if not additions:
        return report
    selection = Selection(
        sorted({case.suite for case, _ in additions}), timeouts=selection.timeouts, builds=selection.builds
    )
    try:
        # Regenerating would also bless whatever else has changed in the reference.
        if not regenerate(project, selection, check=True).ok:
            raise InputError("the reference has drifted from the vectors; settle that first")
        notes = regenerate(project, selection, additions=additions).notes
    except InputError as error:  # The findings are still worth reporting.
        notes = (f"Not kept: {error.message}",)
    return replace(report, notes=(*report.notes, *notes))
