"""Plays at random with uneven weights. An even mix of commands stays shallow, because one undoes another."""

from collections.abc import Iterator

from ...transport.protocol import PICKS
from ..budget import Shares
from .blind import PICKS_A_DRAW, Blind
from .play_style import swarm_weight

_MOST_PARTS = 10
"""The list of moves is cut into up to this many parts. More would single out moves, not groups of them."""


class Biased(Blind):
    """A policy that favours some parts of the list of moves, since engines list like moves together."""

    name = "biased"
    shares = Shares(0.6, 0.5)
    plain_shares = Shares(2, 1)

    def picks(self) -> Iterator[int]:
        random, parts = self.random, self.random.randint(2, _MOST_PARTS)
        weights = [swarm_weight(random) for _ in range(parts)]
        while True:
            for part in random.choices(range(parts), weights, k=PICKS_A_DRAW):
                yield int((part + random.random()) * PICKS / parts)
