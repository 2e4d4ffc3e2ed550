"""The report for a terminal or a log: failures, one table, what the user should act on, and the verdict."""

import textwrap
from collections.abc import Callable, Iterator

from ..core.report import Detail, Report, Result
from .board import agreement, boards
from .claims import allowances, caveats, headline, notes, tone, totals
from .code import Locate, every_uncalled, never_called
from .columns import WIDTH, one_line, padded, width_of, wrapped
from .failures import described, in_brief
from .mutants import details, status_of
from .omissions import excused, unexcused
from .table import figures, headings, matrix
from .wording import listed, visible

Paint = Callable[[str, str], str]

_COLOURS = {"passed": "32", "failed": "1;31", "partial": "33", "incomplete": "33", "skipped": "33"}
_MATCHES_IN_FULL = 3
"""One fault spoils many recorded matches alike, so each further one gets a line."""
_WITHOUT_A_TABLE = ("diff", "vectors")
"""These compare no implementations, and their notes say what they found."""


def render(report: Report, *, colour: bool = False, verbose: bool = False, locate: Locate = str) -> str:
    """The report as text. With `verbose`, it also describes the checks and the search."""

    def paint(text: str, status: str) -> str:
        return f"\x1b[{_COLOURS[status]}m{text}\x1b[0m" if colour and status in _COLOURS else text

    remarks = [
        *map(visible, _notes(report, locate, verbose=verbose)),
        *(paint(wrapped("warning: ", warning), "partial") for warning in report.warnings),
    ]
    blocks = [
        *_failures(report, paint("FAIL", "failed"), locate),
        *boards(report),
        "\n".join(_table(report, paint)),
        *map(visible, details(report)),
        "\n".join(remarks),
        *(paint(_left_out(paragraph), "incomplete") for paragraph in unexcused(report.account)),
        f"{paint(one_line(headline(report)), tone(report))}: {totals(report)}",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _failures(report: Report, label: str, locate: Locate) -> Iterator[str]:
    brief = []
    for index, failure in enumerate(report.failures):
        if index >= _MATCHES_IN_FULL and failure.tick is not None and report.command != "diff":
            brief.append(f"{label} {in_brief(failure)}")
        else:
            yield f"{label} {described(failure, locate)}"
    yield "\n".join(brief)


def _table(report: Report, paint: Paint) -> Iterator[str]:
    _, rows = matrix(report)
    if not rows or report.command in _WITHOUT_A_TABLE:
        return
    heading, *lines = _cells(report, roomy=True)
    if any(width_of("".join(line).rstrip()) > WIDTH for line in (heading, *lines)):
        heading, *lines = _cells(report, roomy=False)
    yield "".join(heading).rstrip()
    for line, results in zip(lines, rows.values(), strict=True):
        statuses = {column: result.status for column, result in enumerate(results, 1) if result}
        yield "".join(paint(cell, statuses.get(column, "")) for column, cell in enumerate(line)).rstrip()


def _cells(report: Report, *, roomy: bool) -> list[list[str]]:
    _, rows = matrix(report)
    columns = figures(report, narrow=not roomy)
    lines = (
        [suite, *(_cell(report, one) for one in results), *(cells[row] for cells in columns.values())]
        for row, (suite, results) in enumerate(rows.items())
    )
    return padded([["suite", *headings(report), *columns], *lines], gap=3 if roomy else 2)


def _cell(report: Report, result: Result | None) -> str:
    if result is None:
        return "-"
    if result.status == "failed":
        return f"FAILED ({result.cases:,} run)" if result.cases else "FAILED"
    status = status_of(report, result)
    return f"{status} {result.cases:,}" if result.cases else status


def _notes(report: Report, locate: Locate, *, verbose: bool) -> Iterator[str]:
    yield from _notes_of_results(report)
    if verbose or report.vectors_only:
        yield from filter(None, [agreement(report)])
    if verbose:
        yield from notes(report)
        yield from every_uncalled(report.coverage, locate)
    else:
        yield from caveats(report)
        yield from allowances(report)
        if not report.failures:  # A failure ends the search, and much is then left unrun.
            yield from filter(None, [never_called(report.coverage, locate)])
    yield from (note for note in report.notes if verbose or not isinstance(note, Detail))
    yield from excused(report.account)


def _notes_of_results(report: Report) -> Iterator[str]:
    suites: dict[tuple[str, str], list[str]] = {}
    for result in report.results:
        if result.note:
            suites.setdefault((result.implementation, result.note), []).append(result.suite)
    every = len({result.suite for result in report.results})
    for (name, note), names in suites.items():
        yield f"{name} on {'every suite' if len(names) == every > 1 else listed(names)}: {note}"


def _left_out(paragraph: str) -> str:
    return "Not checked:\n" + textwrap.indent(visible(paragraph), "  ")
