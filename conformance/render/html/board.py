"""The boards: how far each implementation agrees with the vectors, and in which ways it does not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from ...core.board import Board, Group, Score
from ...core.report import Report, Result
from ..board import has_news, scored
from ..wording import clipped, exposed, spelled
from .charts import Bar, bars
from .markup import folded, prose, section, table, tag


def parts(report: Report) -> Iterator[Element]:
    """The section of boards. An implementation's boards on which all agrees, as before, share a line."""
    boards = [(result, result.board) for result in report.results if result.board]
    if not boards:
        return
    calm: defaultdict[str, Score] = defaultdict(Score)
    for result, board in boards:
        if not has_news(board):
            calm[result.implementation] += board.score
    eventful = {result.implementation for result, board in boards if has_news(board)}
    yield section(
        "Board",
        *(_board(report, result, board) for result, board in boards if has_news(board)),
        *(
            tag("p", tag("b", name), " on its other suites" * (name in eventful), f": {scored(score)}.")
            for name, score in calm.items()
        ),
    )


def _board(report: Report, result: Result, board: Board) -> Element:
    score = board.score
    totals = [
        Bar("Vectors", score.passed / max(score.total, 1), f"{score.passed:,} of {score.total:,} agree"),
        Bar("Steps", score.agreed / max(score.steps, 1), f"{score.agreed:,} of {score.steps:,} agree"),
    ]
    split = [
        Bar(
            exposed(f"{part.path}={clipped(spelled(part.value))}"),
            part.score.passed / max(part.score.total, 1),
            scored(part.score),
        )
        for part in board.split
    ]
    groups = [_group(report, result, group) for group in board.groups]
    return tag(
        "div.board",
        tag("h3", f"{result.implementation} on {result.suite}"),
        bars(totals + split),
        *(
            folded(f"{len(ids):,} {change} since the last run", _ids(ids))
            for change, ids in (("mended", board.mended), ("broken", board.broken))
            if ids
        ),
        table("groups", ["Vectors", "How they fail", "Soonest"], groups) if groups else None,
    )


def _group(report: Report, result: Result, group: Group) -> Element:
    """A group's row, whose example leads to its failure if the page has that."""
    example, *others = group.vectors
    own = (result.implementation, result.suite, example)
    numbers = [
        n for n, one in enumerate(report.failures, 1) if (one.implementation, one.suite, one.origin) == own
    ]
    fields = exposed(", ".join(path or "the whole state" for path in group.paths))
    return tag(
        "tr",
        tag("th", f"{len(group.vectors):,}", scope="row"),
        tag(
            "td",
            *(("Differ in ", tag("code", fields)) if fields else prose(group.message)),
            " ",
            tag("span.status", "known") if group.known else None,
        ),
        tag(
            "td",
            tag("a", example, href=f"#failure-{numbers[0]}") if numbers else example,
            f", step {group.step:,}" if group.paths and group.step is not None else None,
            folded(f"{len(others):,} more", _ids(others)) if others else None,
        ),
    )


def _ids(ids: Sequence[str]) -> Element:
    return tag("p", ", ".join(ids))
