"""Defines the interface that every feedback implements."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from math import exp, inf, sqrt
from typing import ClassVar

from ...project.suite import Suite
from ..archive import Archive
from ..budget import Shares
from ..profiler import Profiler
from ..steps import Step

_WEIGHT_WHEN_OUTDATED = 0.01
"""Enough for a few games to carry the frontier over to the new names."""


class Feedback(ABC):
    """A signal that turns a step into cells. Each has its own archive and its own share of the search."""

    name: ClassVar[str]
    """The key of its cells in the memory."""

    thorough: ClassVar[bool] = False
    """Whether it needs all of a state's facts, which are read only in some games."""

    policy: ClassVar[str] = ""
    """The name of the policy that plays on from its cells. By default they all take turns."""

    probed: ClassVar[bool] = False
    """Whether games play the step that reached a cell again, in other circumstances, and then stop."""

    shares: ClassVar[Shares] = Shares(1, 1)
    """Its share of the effort, beside the other feedbacks."""

    by_place: ClassVar[bool] = False
    """Whether the names of its cells end with places."""

    renews: ClassVar[bool] = False
    """Whether a cell is explored anew once a game reaches it with more progress or health."""

    greed: ClassVar[float] = 1
    """The higher, the more it keeps to its least visited cells."""

    ambition: ClassVar[float] = 0
    """The higher, the more it keeps to the cells that were reached with the most progress and health."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite

    @abstractmethod
    def cells(self, step: Step) -> Iterable[str]:
        """The names of the cells that a step reaches. What comes before a `:` or `=` is a cell's family."""

    def weights(self, archive: Archive, profiler: Profiler) -> list[float]:
        """For each cell, how much it is worth going on from: by default the more, the less it was visited.

        An id or a coordinate has many values that are each rare, so a cell counts for less in a large family.
        """
        odds = {
            family: self.appeal(family, profiler) / sqrt(size) for family, size in archive.families.items()
        }
        weights = [odds[cell.family] / (cell.visits + 3) ** self.greed for cell in archive.cells.values()]
        if self.by_place:
            outdated = map(profiler.profile.is_outdated, archive.cells)
            weights = [
                weight * _WEIGHT_WHEN_OUTDATED**old for weight, old in zip(weights, outdated, strict=True)
            ]
        if not self.ambition:
            return weights
        fitness = [
            one.vigour + profiler.worth(one.marks) if (one := cell.fittest) else -inf
            for cell in archive.cells.values()
        ]
        best = max(fitness, default=0)
        return [
            weight * exp(self.ambition * (own - best)) for weight, own in zip(weights, fitness, strict=True)
        ]

    def appeal(self, family: str, profiler: Profiler) -> float:
        """How much a family of cells counts, beside the others."""
        return 1
