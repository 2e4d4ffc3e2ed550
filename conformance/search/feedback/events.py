"""Tracks what each command changes, and which coarse facts the states have had."""

from collections.abc import Iterable

from ..budget import Shares
from ..steps import Step
from .feedback import Feedback


class Events(Feedback):
    """A cell is an event, such as a potion leaving the pack, or a fact, such as `/floor` being 3."""

    name = "events"
    thorough = True
    shares = Shares(2, 0.4)

    def cells(self, step: Step) -> Iterable[str]:
        return (*step.events, *step.facts_begun)
