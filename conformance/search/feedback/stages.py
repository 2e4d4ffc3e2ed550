"""Tracks how far a game has come, by the things that have changed for good."""

from collections.abc import Iterable

from ..profiler import Profiler
from ..steps import Step
from .feedback import Feedback


class Stages(Feedback):
    """A cell is one mark of progress, or two together.

    A key is a common sight once the first floor is solved, and so is the second floor. A key on the second
    floor is still progress, and only the two together show it.
    """

    name = "stages"
    ambition = 0.5

    def cells(self, step: Step) -> Iterable[str]:
        if step.progress is step.progress_before:
            return ()
        new = sorted(step.progress - step.progress_before)
        pairs = (sorted((mark, other)) for mark in new for other in sorted(step.progress))
        return dict.fromkeys(
            a if a == b else f"{a.partition('=')[0]} {b.partition('=')[0]}: {a} {b}" for a, b in pairs
        )

    def appeal(self, family: str, profiler: Profiler) -> float:
        return float(profiler.profile.restless.isdisjoint(family.split()))
