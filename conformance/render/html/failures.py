"""The page's failures: what differs, why, how to see it again, and then the replay."""

import base64
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from ...core.cases import Case
from ...core.report import PAGE_DATA_ID, Failure, Report
from ...core.values import ABSENT, Difference, compact
from ..wording import (
    cause_title,
    clipped,
    contrasted,
    counted,
    exposed,
    foremost,
    listed,
    log_entries,
    shared_start,
    shrinking,
    summary,
)
from .markup import data, facts, folded, table, tag
from .viewer import Replay, viewer

_OPEN_FAILURES = 3
_FIELDS_AT_FIRST = 8
_SHORT_CASE = 300
_FIELDS_IN_A_HEADING = 3


def parts(report: Report, limit: int) -> Iterator[Element]:
    """The replays share `limit` bytes."""
    replays = sum(bool(failure.frames) for failure in report.failures)
    for number, failure in enumerate(report.failures, 1):
        card = tag(
            "details.failure",
            _title(report, failure, number),
            *_findings(failure),
            _reproduction(failure, number),
            *_case(failure.case),
            _viewer(report, failure, limit // max(1, replays)),
            id=f"failure-{number}",
        )
        if number <= _OPEN_FAILURES:
            card.set("open", "")
        yield card
    if report.failures:
        failures = tuple(replace(failure, frames=(), differences=()) for failure in report.failures)
        yield data(
            Report(report.command, references=report.references, failures=failures).to_json(), id=PAGE_DATA_ID
        )


def fields_of(report: Report) -> str:
    """For a heading, the first field that differs in each failure."""
    firsts = (place for one in report.failures if one.paths for place in foremost(one.differences, 1))
    paths = [*dict.fromkeys(exposed(re.sub(r"/\d+(?=/|$)", "/*", one.path)) for one in firsts if one.path)]
    return listed(paths[:_FIELDS_IN_A_HEADING] + ["more"] * (len(paths) > _FIELDS_IN_A_HEADING))


def _title(report: Report, failure: Failure, number: int) -> Element:
    origin = failure.origin and (failure.origin if failure.tick is not None else f"found by {failure.origin}")
    remarks = " · ".join(filter(None, (failure.kind, origin, shrinking(failure))))
    alone = len(report.failures) == 1  # The page's heading then says the rest.
    return tag(
        "summary",
        tag(
            "h2",
            None if alone else f"{number}. ",
            tag("b", failure.implementation),
            *(() if report.command == "diff" else (" on ", tag("b", failure.suite))),
            None if alone else f" {summary(failure)}",
        ),
        tag("span.muted", remarks),
    )


def _names(failure: Failure) -> tuple[str, str]:
    return failure.expected_side or "Expected", failure.implementation


def _findings(failure: Failure) -> Iterator[Element]:
    first = foremost(failure.differences, _FIELDS_AT_FIRST)
    if first:
        yield _differences(failure, first)
    if rest := [place for place in failure.differences if place not in first]:
        yield folded(f"{counted(len(rest), 'more difference')}", _differences(failure, rest))
    if failure.log:
        entries = [_difference(replace(failure.log, note=""), "log")] if log_entries(failure) else []
        parting = table("differences", ["Entry", *_names(failure)], entries) if entries else None
        yield tag("div", tag("p", failure.log.note), parting)
    if cause := failure.cause:
        fix = tag("p", tag("b", "Usual fix: "), cause.fix)
        yield tag("div.cause", tag("h3", cause_title(cause)), tag("p", cause.evidence), fix)
    if failure.hint:
        yield tag("p.note", failure.hint)
    if failure.stderr:
        yield tag("div", tag("h3", "Standard error"), tag("pre", failure.stderr))


def _differences(failure: Failure, places: Sequence[Difference]) -> Element:
    rows = [_difference(place, failure.aspect or "state") for place in places]
    return table("differences", ["Field", *_names(failure)], rows)


def _difference(place: Difference, whole: str) -> Element:
    """`whole` names the value at the empty path."""
    path, note = exposed(place.path) or whole, exposed(place.note)
    if place.moved_to is not None:
        return tag("tr.differs", tag("th", path, scope="row"), tag("td", note, colspan="2"))
    left, right = contrasted(place.expected, place.actual)
    # Within two strings, such as digests, only the part that differs is marked.
    head = tail = 0
    if isinstance(place.expected, str) and isinstance(place.actual, str):
        head = shared_start(left, right)
        tail = shared_start(left[head:][::-1], right[head:][::-1])

    def cell(name: str, text: str) -> Element:
        if ABSENT in (place.expected, place.actual):
            return tag(name, text)
        end = len(text) - tail
        return tag(name, text[:head], tag("mark", text[head:end]), text[end:])

    heading = tag("th", path, tag("small", note) if note else None, scope="row")
    return tag("tr.differs", heading, cell("td.expected", left), cell("td.actual", right))


def _reproduction(failure: Failure, number: int) -> Element | None:
    command = [_command(failure.reproduce), tag("button", "Copy")] if failure.reproduce else []
    download = _download(failure.case, number) if failure.case else None
    return tag("div.reproduce", *command, download) if command or download is not None else None


def _command(line: str) -> Element:
    """Where the command replays this very page, the script can put in where the page now is."""
    with suppress(ValueError):
        _, verb, file, *_ = shlex.split(line)
        before, name, after = line.partition(f" {shlex.quote(file)} ")
        if verb == "replay" and file.lower().endswith((".html", ".htm")) and name:
            return tag("code", f"{before} ", tag("span.this-file", name.strip()), f" {after}")
    return tag("code", line)


def _download(case: Case, number: int) -> Element:
    text = json.dumps(case.to_json(), ensure_ascii=False) + "\n"
    address = (
        f"data:application/json;base64,{base64.b64encode(text.encode(errors='backslashreplace')).decode()}"
    )
    return tag("a.button", "Download the case", href=address, download=f"{case.suite}-failure-{number}.json")


def _case(case: Case | None) -> Iterator[Element]:
    if case:
        fields = {name: exposed(compact(value)) for name, value in case.to_json().items() if name != "suite"}
        brief = f"The case: seed {clipped(fields['seed'])}, {counted(len(case.commands), 'command')}"
        whole = facts(fields, "whole")
        yield whole if sum(map(len, fields.values())) <= _SHORT_CASE else folded(brief, whole)


def _viewer(report: Report, failure: Failure, limit: int) -> Element | None:
    if not failure.frames:
        return None
    opening = failure.frames[-1].step if failure.step is None else failure.step
    length = (len(failure.case.commands) if failure.case else report.commands) + 1
    return viewer(
        Replay(failure.history or failure.frames, failure.rules, _names(failure), length, opening), limit
    )
