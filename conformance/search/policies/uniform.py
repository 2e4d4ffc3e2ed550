"""Plays uniformly at random, which is hard to beat where a game's variety lies in its config."""

from collections.abc import Iterator

from ...transport.protocol import PICKS
from ..budget import Shares
from .blind import PICKS_A_DRAW, Blind


class Uniform(Blind):
    """A policy under which every legal move is as likely as any other."""

    name = "uniform"
    shares = Shares(0.4, 0.3)
    plain_shares = Shares(6, 2)

    def picks(self) -> Iterator[int]:
        while True:
            yield from self.random.choices(range(PICKS), k=PICKS_A_DRAW)
