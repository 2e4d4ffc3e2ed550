"""A report as one HTML page that needs no other file and no network."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from ..core.report import Failure, Report, Result
from ..core.values import ABSENT, compact
from .markup import table, tag
from .viewer import difference_table, viewer
from .wording import cause_title, clipped, counted, headline, matrix, notes, shrinking, summary, totals

_OPEN_FAILURES = 5


def render(report: Report) -> str:
    style, script = (files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js"))
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("title", f"{headline(report)} · conformance {report.command}"),
        tag("style", style),
    )
    page = tag("html", head, tag("body", _main(report), tag("script", script)), lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


def _main(report: Report) -> Element:
    header = tag(
        f"header.{report.verdict}",
        tag("p.command", f"conformance {report.command}"),
        tag("h1", headline(report)),
        tag("p.muted", totals(report) if report.cases else ""),
        None if report.complete else tag("p", "The run stopped short of what was asked."),
        *(tag("p.note", tag("b", "Warning: "), warning) for warning in report.warnings),
    )
    failures = [_failure(failure, number) for number, failure in enumerate(report.failures, 1)]
    main = tag("main", header, *failures)
    if report.frames and not report.failures:
        paired = any(ABSENT not in (frame.expected, frame.actual) for frame in report.frames)
        names = ("Expected", "Actual") if paired else ("Value", "Value")
        main.append(tag("section", tag("h2", "Replay"), viewer(report.frames, names, None, report.rules)))
    if report.results or report.notes:
        lines = [tag("p.note", note) for note in notes(report)]
        main.append(tag("section", tag("h2", "Results"), _matrix(report) if report.results else None, *lines))
    checked = {
        **report.versions,
        **{f"spec of {suite}": digest for suite, digest in report.spec.items()},
        **{name: clipped(compact(value)) for name, value in report.extra.items()},
    }
    if checked:
        main.append(tag("section", tag("h2", "What was checked"), _facts(checked)))
    return main


def _facts(facts: Mapping[str, str]) -> Element:
    return tag("dl", *(part for name, text in facts.items() for part in (tag("dt", name), tag("dd", text))))


def _matrix(report: Report) -> Element:
    numbered = reversed(list(enumerate(report.failures, 1)))
    first = {(failure.implementation, failure.suite): number for number, failure in numbered}

    def cell(result: Result | None) -> Element:
        if result is None:
            return tag("td")
        word = result.status.replace("-", " ")
        number = first.get((result.implementation, result.suite))
        return tag(
            f"td.{result.status}",
            tag("a.status", word, href=f"#failure-{number}") if number else tag("span.status", word),
            tag("span.muted", " ", counted(result.cases, "case")) if result.cases else None,
            tag("div.muted", result.note) if result.note else None,
        )

    names, suites = matrix(report)
    rows = [tag("tr", tag("th", suite, scope="row"), *map(cell, cells)) for suite, cells in suites.items()]
    return tag("div.scrolls", table("matrix", ["Suite", *names], rows))


def _failure(failure: Failure, number: int) -> Element:
    names = (failure.expected_side or "Expected", failure.implementation)
    remarks = filter(None, (failure.kind, failure.origin, shrinking(failure)))
    card = tag(
        "details.failure",
        tag(
            "summary",
            tag(
                "h2", tag("b", failure.implementation), " · ", tag("b", failure.suite), " ", summary(failure)
            ),
            tag("span.muted", " · ".join(remarks)),
        ),
        id=f"failure-{number}",
    )
    if number <= _OPEN_FAILURES:
        card.set("open", "")
    if cause := failure.cause:
        fix = tag("p", tag("b", "Usual fix: "), cause.fix)
        card.append(tag("div.cause", tag("h3", cause_title(cause)), tag("p", cause.evidence), fix))
    if failure.hint:
        card.append(tag("p.note", failure.hint))
    if failure.differences and not _replay_shows_differences(failure):
        card.append(difference_table(failure.differences, names, failure.aspect or "state"))
    if failure.frames:
        opening = failure.frames[-1].step if failure.step is None else failure.step
        card.append(viewer(failure.frames, names, opening, failure.rules))
    if failure.case:
        fields = {name: value for name, value in failure.case.to_json().items() if name != "suite"}
        card.append(_facts({name: clipped(compact(value)) for name, value in fields.items()}))
    if failure.stderr:
        card.extend([tag("h3", "Standard error"), tag("pre", failure.stderr)])
    if failure.reproduce:
        card.append(tag("div.reproduce", tag("code", failure.reproduce), tag("button", "Copy")))
    return card


def _replay_shows_differences(failure: Failure) -> bool:
    return failure.aspect == "state" and any(
        frame.step == failure.step and ABSENT not in (frame.expected, frame.actual)
        for frame in failure.frames
    )
