"""Defines the base of the policies that choose many commands at once, without seeing each state."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from ...core.values import ABSENT, Json
from ...execution.games import Turn
from ...transport.protocol import PICKS
from ..knowledge import Knowledge
from .policy import Policy

_GUESSES_A_TURN = (0, 1, 4, 12)
"""A game's number of guesses before each turn's picks. More try more kinds, and risk the turn's refusal."""
PICKS_A_DRAW = 64
"""Picks are drawn this many at a time, which is quicker than one by one."""


class Blind(Policy):
    """A policy that draws picks, which are places in the list of legal moves.

    A suite that lists none gets the same picks among drawn commands of the kinds that work in most states, as
    a tick does. A few guesses that suit the present state go before those.
    """

    @classmethod
    def suits(cls, knowledge: Knowledge, *, lists_moves: bool) -> bool:
        return lists_moves or bool(knowledge.guesser.dependable)

    @abstractmethod
    def picks(self) -> Iterator[int]:
        """Give a game's picks, without end. A repeated pick repeats its command while that is legal."""

    def turn(self, most: int) -> Turn:
        picks = list(islice(self._picks, most))
        if self.game.moves is not None:
            return Turn(picks=picks)
        commands = self._dependable
        return Turn([*self._guesses(), *(commands[pick * len(commands) // PICKS] for pick in picks)][:most])

    @cached_property
    def _picks(self) -> Iterator[int]:
        return self.picks()

    @cached_property
    def _dependable(self) -> Sequence[Json]:
        drawn, guesser = self.drawn, self.situation.knowledge.guesser
        commands = [one for kind in guesser.dependable for one in drawn.get(kind) or guesser.examples(kind)]
        return commands or [one for some in drawn.values() for one in some]

    @cached_property
    def _guesses_a_turn(self) -> int:
        return self.random.choice(_GUESSES_A_TURN)

    def _guesses(self) -> Iterator[Json]:
        drawn, guesser = self.drawn, self.situation.knowledge.guesser
        kinds = [kind for kind in drawn if kind not in guesser.dependable]
        # One refused guess would cost the whole turn.
        for kind in (
            self.random.choices(kinds, k=self._guesses_a_turn) if kinds and not self.game.refusals else ()
        ):
            if (command := guesser.likely(kind, drawn, self.game.state, self.random)) is not ABSENT:
                yield command
