"""Repeats the commands that led somewhere rare, which is how a counter is filled until it overflows."""

from functools import cached_property
from itertools import cycle, islice
from typing import Any

from ...execution.games import Turn
from ..budget import Shares
from ..knowledge import Knowledge
from .blind import Blind
from .policy import Policy

_FIRST_TURN = 8
"""The first turn is short, so that little is lost if the commands cannot be repeated."""
_PERIODS = (1, 1, 1, 2, 3, 4)
"""How many of the last commands are repeated.

One is favoured, as the simplest loop that can fill a counter.
"""


class Repeating(Policy):
    """A policy that plays the game's last few commands over and over."""

    name = "repeating"
    beside_the_way = 2  # A counter has to double to reach its next bit.
    shares = Shares(0.3, 0.2)

    @classmethod
    def suits(cls, knowledge: Knowledge, *, lists_moves: bool) -> bool:
        return Blind.suits(knowledge, lists_moves=lists_moves)

    def turn(self, most: int) -> Turn:
        # They may stop being legal at any time, so each turn is only as long as all before it.
        count = min(most, max(_FIRST_TURN, len(self.game.commands) - self.game.first))
        return Turn(list(islice(self._commands, count)))

    @cached_property
    def _commands(self) -> "cycle[Any]":
        recent = self.game.commands[-self.random.choice(_PERIODS) :]
        if recent:
            return cycle(recent)
        drawn = self.random.choice([*self.drawn.values()])
        return cycle([self.random.choice(drawn)])
