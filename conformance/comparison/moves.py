"""Comparing two lists of legal moves, as sets."""

from collections.abc import Sequence

from ..core.values import Json, same, sorted_line


def missing_and_extra(
    expected: Sequence[Json] | None, actual: Sequence[Json] | None
) -> tuple[list[Json], list[Json]]:
    """The moves that only `expected` has, and those that only `actual` has.

    A side that was not asked has `None`.
    """
    if expected is None or actual is None or same(expected, actual):
        return [], []
    ours, theirs = ({sorted_line(move): move for move in moves} for moves in (expected, actual))
    missing = [move for key, move in ours.items() if key not in theirs]
    return missing, [move for key, move in theirs.items() if key not in ours]
