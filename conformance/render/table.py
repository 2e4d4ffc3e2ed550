"""The summary table of a report: a row for each suite, with its results and how much was compared."""

from collections.abc import Sequence

from ..core.report import Report, Result
from .wording import matrix


def headings(report: Report) -> list[str]:
    """The implementations' names, with a mark on one that is the reference of every suite."""
    names, rows = matrix(report)
    references = {report.references.get(suite) for suite in rows}
    marked = len(names) > 1 and len(references) == 1
    return [f"{name} (reference)" if marked and name in references else name for name in names]


def figures(report: Report, *, named: bool = True) -> dict[str, list[str]]:
    """By heading, the columns that follow the results. One that would be empty is left out.

    Unless they are `named`, a suite's shares of code come in the order of the implementations.
    """
    _, rows = matrix(report)
    reaches = [report.reach.get(suite) for suite in rows]
    columns = {
        "commands": [f"{reach.compared:,}" if reach else "" for reach in reaches],
        "longest game": [f"{reach.longest:,}" if reach else "" for reach in reaches],
        "code run": [_shares(results, named=named) for results in rows.values()],
    }
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def _shares(results: Sequence[Result | None], *, named: bool) -> str:
    if named:
        return ", ".join(f"{one.implementation} {one.code.percent}%" for one in results if one and one.code)
    return " ".join(f"{one.code.percent}%" if one and one.code else "-" for one in results).rstrip(" -")
