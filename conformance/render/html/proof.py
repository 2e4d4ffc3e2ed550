"""The page's results: who passed which suite, by which checks, and what was ignored or forgiven."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from ...core.report import Detail, Report, Result
from ..claims import STAGES, allowances, checks, exceptions
from ..mutants import status_of
from ..table import figures, headings, matrix
from ..wording import counted
from .markup import facts, folded, paragraph, prose, section, table, tag


def results(report: Report) -> Iterator[Element]:
    """The table of implementations by suites, with the report's notes.

    A mutation score has a table of its own, and one cell would only repeat the heading.
    """
    lone = report.command in ("diff", "replay") and len(report.results) == 1 and not report.results[0].note
    shown = report.results and not lone and "scores" not in report.extra
    notes = [note for note in report.notes if not isinstance(note, Detail)]
    if (shown or notes) and "scores" not in report.extra:
        yield section("Results", _matrix(report) if shown else None, *map(paragraph, notes))


def _matrix(report: Report) -> Element:
    numbered = reversed(list(enumerate(report.failures, 1)))
    first = {(failure.implementation, failure.suite): number for number, failure in numbered}

    def cell(result: Result | None) -> Element:
        if result is None:
            return tag("td")
        word = status_of(report, result)
        number = first.get((result.implementation, result.suite))
        return tag(
            f"td.{result.status}",
            tag("a.status", word, href=f"#failure-{number}") if number else tag("span.status", word),
            " ",
            tag("span.count", counted(result.cases, "case")) if result.cases else None,
            tag("div.count", f"{result.code.percent}% of its code ran") if result.code else None,
            tag("div.muted", *prose(result.note)) if result.note else None,
        )

    # Each share of code is in its implementation's cell, so it needs no column.
    columns = {name.capitalize(): texts for name, texts in figures(report).items() if name != "code run"}
    rows = (
        tag(
            "tr",
            tag("th", suite, scope="row"),
            *map(cell, results),
            *(tag("td.count", texts[row]) for texts in columns.values()),
        )
        for row, (suite, results) in enumerate(matrix(report)[1].items())
    )
    return tag("div.scrolls", table("matrix", ["Suite", *headings(report), *columns], rows))


def what_was_checked(report: Report) -> Iterator[Element]:
    """The checks that ran, what was ignored or forgiven, and the versions."""
    if not (report.cases or report.versions or report.notes):
        return
    versions = {name: text for name, text in report.versions.items() if text}
    identity = versions | {f"schemas of {suite}": digest for suite, digest in report.spec.items()}
    yield section(
        "What was checked",
        _stages(report) if report.stages else tag("p", checks(report)),
        *(() if report.command == "mutate" else _allowances(report)),
        *(paragraph(note) for note in report.notes if isinstance(note, Detail)),
        folded("Versions and hashes", facts(identity, "whole")) if identity else None,
    )


def _stages(report: Report) -> Element:
    rows = []
    for check, (name, meaning) in STAGES.items():
        ran = [stage for stage in report.stages if stage.check == check]
        cases = counted(sum(stage.cases for stage in ran), "case") if ran else "not run"
        rows.append(
            tag(
                "tr",
                tag("th", name.capitalize(), tag("small", meaning), scope="row"),
                tag("td" if ran else "td.muted", cases, tag("small", exceptions(report, check))),
            )
        )
    return tag("table.stages", tag("tbody", *rows))


def _allowances(report: Report) -> Iterator[Element]:
    if sentences := allowances(report):
        yield tag("div", tag("h3", "Ignored or forgiven"), tag("ul", *(tag("li", one) for one in sentences)))
    elif report.cases:
        yield tag("p", "No field was ignored, and no difference was forgiven.")
