"""A card for each failure: what differs, why, how to see it again, and the replay."""

import base64
import json
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from ...core.cases import Case
from ...core.differences import differences
from ...core.failure import IN_THE_CASE, Failure
from ...core.report import PAGE_DATA_ID, Report
from ...core.values import ABSENT, compact
from ..wording import clipped, counted, exposed, foremost, listed, shrinking, summary
from . import explanation, tables
from .markup import data, facts, folded, paragraph, prose, tag
from .viewer import Replay, unit_of, viewer

_OPEN_FAILURES = 3
"""The others are folded, so that the rest of the page stays in reach."""
_SHORT_CASE = 300
"""The characters of a case that take about four lines. A longer one is folded."""
_FIELDS_IN_A_HEADING = 3
"""More would not fit one line."""
_NO_MATCH = "What follows is the small case that this match was shrunk to. It has steps, and no ticks."
_SAME_STATES = {"moves": "the lists of moves", "digest": "the digests"}


def parts(report: Report, limit: int) -> Iterator[Element]:
    """A card for each failure, and the data that `replay` reads. The replays share `limit` bytes."""
    share = limit // max(1, sum(bool(one.frames) + bool(one.match) for one in report.failures))
    for number, failure in enumerate(report.failures, 1):
        seen = _as_in_the_match(failure)
        yield tag(
            "details.failure",
            _title(report, failure, number),
            tag("p.muted", _NO_MATCH) if IN_THE_CASE in failure.message and not failure.match else None,
            *(tables.parts(seen) if seen else ()),
            paragraph(failure.hint) if failure.hint else None,
            tag("div", tag("h3", "Standard error"), tag("pre", failure.stderr)) if failure.stderr else None,
            *explanation.parts(report, failure),
            _reproduction(failure, number),
            *_replays(report, failure, share),
            id=f"failure-{number}",
            **({"open": ""} if number <= _OPEN_FAILURES else {}),
        )
    if report.failures:
        failures = tuple(replace(failure, frames=(), differences=()) for failure in report.failures)
        yield data(
            Report(report.command, references=report.references, failures=failures).to_json(), id=PAGE_DATA_ID
        )


def what_happened(failure: Failure) -> tuple[Element | str, ...]:
    """A failure in one line. Of a match it speaks in ticks, and leaves the steps to its shrunk case."""
    seen = _as_in_the_match(failure) or replace(failure, differences=())
    return *prose(failure.message.partition(IN_THE_CASE)[0]), summary(replace(seen, message=""))


def _as_in_the_match(failure: Failure) -> Failure | None:
    """The failure with its match's differences and not its shrunk case's, if a state shows them."""
    if not (failure.match and failure.case):
        return failure
    pairs = ((one.expected, one.actual) for one in failure.match if one.step == failure.tick)
    found = next(
        filter(None, (differences(*pair, failure.rules) for pair in pairs if ABSENT not in pair)), ()
    )
    return replace(failure, aspect="state", differences=found, log=None) if found else None


def fields_of(report: Report) -> str:
    """The first field that differs in each failure, for the heading of a page with several."""
    firsts = (place for one in report.failures if one.paths for place in foremost(one.differences, 1))
    paths = [*dict.fromkeys(exposed(re.sub(r"/\d+(?=/|$)", "/*", one.path)) for one in firsts if one.path)]
    return listed(paths[:_FIELDS_IN_A_HEADING] + ["more"] * (len(paths) > _FIELDS_IN_A_HEADING))


def _title(report: Report, failure: Failure, number: int) -> Element:
    origin = failure.origin and (failure.origin if failure.tick is not None else f"found by {failure.origin}")
    remarks = " · ".join(filter(None, (failure.kind, origin, "" if failure.match else shrinking(failure))))
    alone = len(report.failures) == 1  # The page's heading then says the rest.
    return tag(
        "summary",
        tag(
            "h2",
            None if alone else f"{number}. ",
            tag("b", failure.implementation),
            *(() if report.command == "diff" else (" on ", tag("b", failure.suite))),
            *(() if alone else (" ", *what_happened(failure))),
        ),
        tag("span.muted", remarks),
    )


def _reproduction(failure: Failure, number: int) -> Element | None:
    command = [_command(failure.reproduce), tag("button", "Copy")] if failure.reproduce else []
    download = _download(failure.case, number) if failure.case else None
    return tag("div.reproduce", *command, download) if command or download is not None else None


def _command(line: str) -> Element:
    """A command line. If it replays this very page, the script can put in where the page now is."""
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


def _case(case: Case) -> Element:
    fields = {name: exposed(compact(value)) for name, value in case.to_json().items() if name != "suite"}
    brief = f"The case: seed {clipped(fields['seed'])}, {counted(len(case.commands), 'command')}"
    whole = facts(fields, "whole")
    return whole if sum(map(len, fields.values())) <= _SHORT_CASE else folded(brief, whole)


def _replays(report: Report, failure: Failure, limit: int) -> Iterator[Element]:
    """A failure's replay or, for a recorded match, that of the match with its shrunk case folded below."""
    case = list(_case_and_replay(report, failure, limit))
    if not failure.match:
        yield from case
        return
    names = tables.sides(failure)
    yield viewer(Replay(failure.match, failure.rules, names, "tick", None, failure.tick), limit)
    if case:
        remark = f" ({shrunk})" if (shrunk := shrinking(failure)) else ""
        title = f"The case that the command above replays{remark}"
        yield folded(title, *tables.parts(failure), *case, opened=not _as_in_the_match(failure))


def _case_and_replay(report: Report, failure: Failure, limit: int) -> Iterator[Element]:
    if failure.case:
        yield _case(failure.case)
    if not failure.frames:
        return
    step = failure.frames[-1].step if failure.step is None else failure.step
    if what := _SAME_STATES.get(failure.aspect or ""):
        yield tag("p.muted", f"The states agree at step {step:,}. It is {what} that differ.")
    length = (len(failure.case.commands) if failure.case else report.commands) + 1
    frames, names = failure.history or failure.frames, tables.sides(failure)
    yield viewer(Replay(frames, failure.rules, names, unit_of(report), length, step), limit)
