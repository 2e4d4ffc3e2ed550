"""Holds a command for many steps, since a game in real time goes nowhere on a new input each frame."""

from collections.abc import Iterator
from itertools import repeat

from ...transport.protocol import PICKS
from ..budget import Shares
from .blind import Blind

_LONGEST_HOLDS = (4, 10, 25, 25, 60)
"""A game's longest hold, in steps. They range from a tap to a second at 60 frames a second."""
_SHARE_WITH_FAVOURITES = 0.4
"""The share of games that keep to a few commands. Those travel further, and the others try more commands."""
_MOST_FAVOURITES = 5
"""With more favourites than this, opposite commands would mostly cancel out again."""


class Held(Blind):
    """A policy that holds each command for a random time. Some games keep to a few commands."""

    name = "held"
    shares = Shares(0.3, 5)
    plain_shares = Shares(1, 4)

    def picks(self) -> Iterator[int]:
        random, longest = self.random, self.random.choice(_LONGEST_HOLDS)
        choices = [random.randrange(PICKS) for _ in range(random.randint(2, _MOST_FAVOURITES))]
        keeps_to_them = random.random() < _SHARE_WITH_FAVOURITES
        while True:
            pick = random.choice(choices if keeps_to_them else range(PICKS))
            yield from repeat(pick, random.randint(1, longest))
