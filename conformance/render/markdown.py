"""A report as a Markdown summary, for a CI page or a pull request."""

import re
from collections.abc import Iterable

from ..core.failure import Failure
from ..core.report import Report, Result
from .board import agreement, boards
from .claims import headline, notes, totals
from .code import never_called
from .failures import described
from .mutants import details, status_of
from .omissions import excused, unexcused
from .table import figures, headings, matrix
from .wording import counted, summary, visible

_MAX_FAILURES = 20
"""GitHub drops a summary of over 1 MiB, and one failure can take some tens of KiB."""
# Whatever could start markup, a link, a mention, an emoji code or, at the start of a line, a list.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$@:]|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= |$)", re.IGNORECASE)


def render(report: Report) -> str:
    """The report as GitHub's Markdown."""
    blocks = [f"## conformance {report.command}: {_text(headline(report))}", f"{totals(report)}."]
    blocks += (f"**Not checked:** {_text(paragraph)}" for paragraph in unexcused(report.account))
    blocks += (f"**Warning:** {_text(warning)}" for warning in report.warnings)
    if report.results:
        blocks.append(_table(report))
    blocks += map(_fenced, boards(report))
    uncalled = "" if report.failures else never_called(report.coverage)
    sentences = [uncalled, agreement(report), *notes(report), *report.notes, *excused(report.account)]
    blocks += map(_text, filter(None, sentences))
    blocks += (_fenced(visible(block)) for block in details(report))
    blocks += map(_failure, report.failures[:_MAX_FAILURES])
    if (more := len(report.failures) - _MAX_FAILURES) > 0:
        blocks.append(f"{counted(more, 'more failure')} can be found in the JSON and HTML reports.")
    return "\n\n".join(blocks) + "\n"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(visible(text).split()))


def _table(report: Report) -> str:
    _, rows = matrix(report)
    columns = figures(report)
    titles = ["Suite", *map(_text, headings(report)), *map(str.capitalize, columns)]
    lines = [_row(titles), _row(["---"] * len(titles))]
    for row, (suite, results) in enumerate(rows.items()):
        cells = (_cell(report, one) for one in results)
        lines.append(_row([_text(suite), *cells, *(_text(column[row]) for column in columns.values())]))
    return "\n".join(lines)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(report: Report, result: Result | None) -> str:
    if result is None:
        return ""
    status = status_of(report, result)
    parts = [
        f"**{status}**" if result.status in ("failed", "incomplete") else status,
        counted(result.cases, "case") if result.cases else "",
        _text(result.note),
    ]
    return ", ".join(filter(None, parts))


def _failure(failure: Failure) -> str:
    heading = f"{_text(failure.implementation)}, {_text(failure.suite)}: {_text(summary(failure))}"
    return f"### {heading}\n\n{_fenced(described(failure))}"


def _fenced(body: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}text\n{body}\n{fence}"
