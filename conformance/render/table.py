"""The summary table of a report: a row for each suite, with its results and how much was compared."""

from collections.abc import Sequence

from ..core.report import Report, Result


def matrix(report: Report) -> tuple[list[str], dict[str, list[Result | None]]]:
    """The implementations, and for each suite its results in that order."""
    names = list(dict.fromkeys(result.implementation for result in report.results))
    cells = {(result.suite, result.implementation): result for result in report.results}
    return names, {suite: [cells.get((suite, name)) for name in names] for suite, _ in cells}


def headings(report: Report) -> list[str]:
    """The implementations' names, with a mark on one that is the reference of every suite."""
    names, rows = matrix(report)
    references = {report.references.get(suite) for suite in rows}
    marked = len(names) > 1 and len(references) == 1
    return [f"{name} (reference)" if marked and name in references else name for name in names]


def figures(report: Report, *, narrow: bool = False) -> dict[str, list[str]]:
    """By heading, the columns that follow the results. One that would be empty is left out.

    A `narrow` table has room only for the implementation that ran the least of its code.
    """
    _, rows = matrix(report)
    reaches = [report.reach.get(suite) for suite in rows]
    columns = {
        "commands": [f"{reach.compared:,}" if reach else "" for reach in reaches],
        "longest game": [f"{reach.longest:,}" if reach else "" for reach in reaches],
        "least code run" if narrow else "code run": [_shares(row, narrow=narrow) for row in rows.values()],
    }
    return {heading: cells for heading, cells in columns.items() if any(cells)}


def _shares(results: Sequence[Result | None], *, narrow: bool) -> str:
    shares = [(one.code.percent, one.implementation) for one in results if one and one.code]
    return ", ".join(f"{name} {percent}%" for percent, name in (sorted(shares)[:1] if narrow else shares))
