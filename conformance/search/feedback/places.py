"""Tracks where the player has been, so that a game in real time is explored from its frontier."""

from collections.abc import Iterable

from ..budget import Shares
from ..steps import Step
from .feedback import Feedback


class Places(Feedback):
    """A cell is an area, such as a level, and the player's coordinates in it, rounded."""

    name = "places"
    by_place = True
    shares = Shares(0.5, 3)
    renews = True
    greed = 1.5
    ambition = 0.5

    def cells(self, step: Step) -> Iterable[str]:
        place = step.profile.place(step.gauges)
        return [f"place: {place}"] if place else ()
