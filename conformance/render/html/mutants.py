"""The page of `mutate`: the scores, and then what the vectors missed."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import Element

from ...core.report import Detail, Report
from ...core.values import Json
from ..mutants import HOW_TO_KEEP, percentage, unreached_places
from ..wording import counted
from .charts import Bar, bars
from .markup import facts, folded, paragraph, section, table, tag

_OPEN_SURVIVORS = 40
"""About two screens. With more, each file is folded."""


def parts(report: Report) -> Iterator[Element]:
    """The sections of a report of `mutate`."""
    if "scores" not in report.extra:
        return
    survivors, unreached, left_out = (report.extra[name] for name in ("survivors", "unreached", "leftOut"))
    yield section("Planted faults that the vectors caught", *_scores(report))
    if survivors:
        yield section(
            counted(len(survivors), "survivor"),
            tag(
                "p",
                "A port could make any of these changes and still pass the vectors. Some may be harmless.",
            ),
            *_survivors(survivors),
            paragraph(HOW_TO_KEEP) if any(one["caseFile"] for one in survivors) else None,
        )
    if unreached:
        places = {file["file"]: unreached_places(file) for file in unreached}
        yield section("Lines and branches that no vector runs", facts(places))
    if left_out:
        yield section("Not mutated", folded(counted(len(left_out), "file"), facts(left_out, "meanings")))


def _scores(report: Report) -> Iterator[Element]:
    failed = {result.suite for result in report.results if result.status == "failed"}
    yield bars(
        Bar(suite, score["killed"] / score["mutants"], percentage(score), suite in failed)
        for suite, score in report.extra["scores"].items()
        if score["mutants"]
    )
    yield facts({result.suite: result.note for result in report.results}, "meanings")
    yield from (paragraph(note) for note in report.notes if not isinstance(note, Detail))


def _survivors(survivors: Sequence[Json]) -> Iterator[Element]:
    for file, some in groupby(sorted(survivors, key=lambda one: one["file"]), key=lambda one: one["file"]):
        rows = [_survivor(one) for one in some]
        changes = table("differences.mutants", ["Line", "The code", "The mutant"], rows)
        yield folded(f"{file}: {len(rows):,}", changes, opened=len(survivors) <= _OPEN_SURVIVORS)


def _survivor(one: Json) -> Element:
    remark = (
        f"killed by {one['caseFile']}" if one["caseFile"] else "" if one["reached"] else "no vector runs it"
    )
    line = tag("th", f"{one['line']}:{one['column']}", tag("small", remark) if remark else None, scope="row")
    return tag("tr", line, tag("td", one["before"]), tag("td", one["after"]))
