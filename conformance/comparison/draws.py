"""Describing a random draw that a replaying port missed, added or labelled otherwise."""

from collections.abc import Sequence

from ..core.draws import Misdraw
from ..core.values import ABSENT, Difference, Json, compact
from ..render.wording import clipped

_AROUND = 4  # With so many draws on each side, a hint fits in a few lines.
_LONGEST_VALUE = 60  # A shuffled deck would crowd out the other draws.


def draw_difference(misdraw: Misdraw) -> Difference:
    """The recorded label and value, against the label that the port asked for."""
    expected = ABSENT if misdraw.expected is None else list(misdraw.expected)
    actual = ABSENT if misdraw.actual is None else [misdraw.actual]
    return Difference("", expected, actual, f"number {misdraw.index + 1} of the step")


def both_sides(misdraw: Misdraw) -> str:
    """Two sentences that list each side's draws in the step, or those near the place where they part."""
    drawn = [
        f"{label} = {clipped(compact(value), width=_LONGEST_VALUE)}" for label, value in misdraw.recorded
    ]
    ours, theirs = _near(drawn, misdraw.index), _near(misdraw.labels, misdraw.index)
    return f"In this step the reference drew {ours}. The port asked for {theirs}."


def same_misdraw(a: Difference, b: Difference) -> bool:
    """Whether two such differences are about the same kinds of draw, whatever arguments are in brackets."""
    return (_kind(a.expected), _kind(a.actual)) == (_kind(b.expected), _kind(b.actual))


def _kind(draw: Json) -> str | None:
    return None if draw is ABSENT else str(draw[0]).partition("(")[0]


def _near(entries: Sequence[str], index: int) -> str:
    start, end = max(index - _AROUND, 0), index + _AROUND + 1
    before, after = [f"{start} earlier"] * (start > 0), [f"{len(entries) - end} more"] * (len(entries) > end)
    return "; ".join([*before, *entries[start:end], *after]) or "nothing"
