"""The boards of a report, as lines of plain text."""

from collections.abc import Iterator

from ..core.board import Board, Group, Score
from ..core.report import Report
from .wording import counted, first_few, spelled, visible

_NAMED_VECTORS = 3  # So many ids fit on a line.
_WIDEST_VALUE = 40  # It leaves room on the line for the score.


def boards(report: Report) -> list[str]:
    """A block of text for each board that has news. `agreement` sums up boards that have none."""
    return [
        visible("\n".join(_lines(f"{result.implementation} on {result.suite}", result.board)))
        for result in report.results
        if result.board and has_news(result.board)
    ]


def agreement(report: Report) -> str:
    """One sentence for all the boards, if none has more to tell."""
    every = [(result.suite, result.board) for result in report.results if result.board]
    if not every or any(has_news(board) for _, board in every):
        return ""
    return f"{scored(sum((board.score for board in dict(every).values()), Score()))}."


def has_news(board: Board) -> bool:
    """Whether a board says more than that every vector agrees, as it did before."""
    return board.score.passed < board.score.total or bool(board.mended or board.split)


def _lines(title: str, board: Board) -> Iterator[str]:
    yield f"{title}: {scored(board.score)}"
    for label, ids in (("mended", board.mended), ("broken", board.broken)):
        if ids:
            yield f"  {len(ids):,} {label} since the last run: {first_few(ids, _NAMED_VECTORS)}"
    labels = [f"{part.path}={spelled(part.value)[:_WIDEST_VALUE]}" for part in board.split]
    for label, part in zip(labels, board.split, strict=True):
        yield f"  {label:<{max(map(len, labels))}}   {scored(part.score)}"
    for group in board.groups:
        yield f"  {len(group.vectors):>4,}  {_symptom(group)}  ({_example(group)})"


def scored(score: Score) -> str:
    """A score as "3 of 4 vectors and 70 of 90 steps agree"."""
    vectors, steps = counted(score.total, "vector"), counted(score.steps, "step")
    return f"{score.passed:,} of {vectors} and {score.agreed:,} of {steps} agree"


def _symptom(group: Group) -> str:
    fields = ", ".join(path or "the whole state" for path in group.paths)
    return ("known: " if group.known else "") + (f"differ in {fields}" if fields else group.message)


def _example(group: Group) -> str:
    return group.vectors[0] + (f", step {group.step:,}" if group.paths else "")
