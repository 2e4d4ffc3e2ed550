"""Tracks how near a game is to the goals that the suite names."""

from collections.abc import Iterable, Iterator

from ...project.suite import Suite
from ..archive import Archive
from ..profiler import Profiler
from ..steps import Step
from .feedback import Feedback

_WEIGHT_ONCE_REACHED = 0.1
"""Most effort goes to the goals that are still open."""
_WEIGHT_OF_A_LESSER_APPROACH = 0.01
"""The nearest approach may be a dead end, so the others share a little."""


class Goals(Feedback):
    """A cell is a goal and a distance from it. Games go on from the nearest."""

    name = "goals"

    def __init__(self, suite: Suite) -> None:
        super().__init__(suite)
        self._nearest: dict[str, float] = {}

    def cells(self, step: Step) -> Iterator[str]:
        for goal in self.suite.settings.goals:
            if (distance := goal.distance(step.state)) <= self._nearest.get(goal.name, distance):
                self._nearest[goal.name] = distance
                yield f"{goal.name}: {float(distance)}"

    def weights(self, archive: Archive, profiler: Profiler) -> list[float]:
        approaches = list(_approaches(archive.cells))
        nearest = dict(sorted(approaches, key=lambda one: -one[1]))
        return [
            (1 if distance else _WEIGHT_ONCE_REACHED)
            if distance == nearest[goal]
            else _WEIGHT_OF_A_LESSER_APPROACH / len(approaches)
            for goal, distance in approaches
        ]

    @staticmethod
    def reached(archive: Archive) -> list[str]:
        """The cells in which a goal is met."""
        return [
            name
            for name, (_, distance) in zip(archive.cells, _approaches(archive.cells), strict=True)
            if not distance
        ]


def _approaches(names: Iterable[str]) -> Iterator[tuple[str, float]]:
    for name in names:
        goal, _, distance = name.rpartition(": ")
        yield goal, float(distance)
