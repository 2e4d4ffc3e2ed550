"""The random draws that a reference made in a game, and the first that a replaying port got wrong.

>>> first_misdraw([[], [["d6", 4], ["d6", 1]]], [[], ["d6"]]).sentence
'misses the draw "d6" at step 1'
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Self, TypeAlias

from .values import Json, compact

Draw: TypeAlias = Sequence[Json]
"""A label and a value."""

Draws: TypeAlias = Sequence[Sequence[Draw]]
"""For each step from 0, the draws that led to its state. Steps past the end of the list have none."""


@dataclass(frozen=True)
class Misdraw:
    """The first draw of a game that a replaying port missed, added or labelled otherwise."""

    step: int
    index: int
    """The draw's place among those of that step."""
    recorded: Sequence[Draw]
    """The reference's draws in that step."""
    labels: Sequence[str]
    """The labels that the port asked for in that step."""
    states: Sequence[Json] = field(default=(), compare=False)
    """The port's states at the steps just before, as far as they were asked for."""

    @property
    def expected(self) -> Draw | None:
        """The reference's draw, or `None` if the port made one too many."""
        return self.recorded[self.index] if self.index < len(self.recorded) else None

    @property
    def actual(self) -> str | None:
        """The label that the port asked for, or `None` if it missed the draw."""
        return self.labels[self.index] if self.index < len(self.labels) else None

    @property
    def sentence(self) -> str:
        """What the port did, to follow its name."""
        if self.expected is None:
            return f"makes an extra draw, {compact(self.actual)}, at step {self.step}"
        if self.actual is None:
            return f"misses the draw {compact(self.expected[0])} at step {self.step}"
        return f"draws {compact(self.actual)} in place of {compact(self.expected[0])} at step {self.step}"

    def later_by(self, steps: int) -> Self:
        """This misdraw in a game that had gone so many steps before the case began."""
        return replace(self, step=self.step + steps)


def first_misdraw(
    recorded: Draws, drawn: Sequence[Sequence[str]], *, refused: bool = False
) -> Misdraw | None:
    """Compare the labels that a port asked for, in each step that it began, with the recorded ones.

    A port that `refused` the case may have done so sooner in its last step than the reference did.
    """
    for step, labels in enumerate(drawn):
        draws = recorded[step] if step < len(recorded) else ()
        due = [label for label, _ in draws]
        if refused and step == len(drawn) - 1:
            due = due[: len(labels)]
        for index, (ours, theirs) in enumerate(zip_longest(due, labels)):
            if ours != theirs:
                return Misdraw(step, index, draws, labels)
    return None
