"""Defines `Step`, the input from which each feedback makes its cells."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.values import Json
from .gauges import Gauges, Marks
from .profile import Profile


@dataclass(slots=True)
class Step:
    """What has happened to a game since it was last looked at, which may be one command ago or several."""

    state: Json
    kind: str
    """That of the command, or empty for several or none."""
    gauges: Gauges
    gauges_before: Gauges
    profile: Profile
    progress: Marks
    progress_before: Marks
    variant: Sequence[str]
    """The choices that the game's config makes, as in `/env=lava`."""
    ended: bool
    events: Sequence[str] = ()
    """What changed, as in `use: /pack/*/kind=potion-`.

    This and the facts are read for thorough feedbacks only.
    """
    facts_begun: Sequence[str] = ()
    facts_before: Sequence[str] = ()
