"""Tracks where the player has been with each item, since a key must be carried back through known rooms."""

from collections.abc import Iterable

from ..budget import Shares
from ..profiler import Profiler
from ..steps import Step
from .places import Places

_PLACES_A_CELL = 3
"""Along each axis. Every mark of progress covers the map anew, so these cells are coarser than places."""


class Errands(Places):
    """A cell is a mark of progress, together with a place."""

    name = "errands"
    shares = Shares(0.3, 3)

    def cells(self, step: Step) -> Iterable[str]:
        place = step.progress and step.profile.place(step.gauges, _PLACES_A_CELL)
        return [f"{mark.replace('=', ' ', 1)}: {place}" for mark in sorted(step.progress)] if place else ()

    def appeal(self, family: str, profiler: Profiler) -> float:
        return float(profiler.depth(family.replace(" ", "=", 1)))
