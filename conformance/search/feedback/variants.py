"""Tracks how far each kind of config has come, so that a hard one does not hide behind an easy one."""

from collections.abc import Iterable

from ..budget import Shares
from ..facts import rounded
from ..steps import Step
from .feedback import Feedback

_PLACES_A_CELL = 2
"""Along each axis. Every choice covers the map anew, so these cells are coarser than places."""


class Variants(Feedback):
    """A cell is a choice that the config makes, together with a place or with how the game ends."""

    name = "variants"
    by_place = True
    shares = Shares(0.5, 0.2)

    def cells(self, step: Step) -> Iterable[str]:
        if not step.variant:
            return ()
        if step.ended:
            return [
                f"ending{path}: {choice} {rounded(value) if isinstance(value, float | int) else value}"
                for path, value in step.gauges.items()
                if value != step.gauges_before.get(path)
                and path not in (*step.profile.clocks, *step.profile.axes)
                for choice in step.variant
            ]
        place = step.profile.place(step.gauges, _PLACES_A_CELL)
        return [f"{choice} at {place}" for choice in step.variant] if place else ()
