"""Compares a game's legal moves with those of its last few turns."""

from collections import deque
from collections.abc import Sequence
from random import Random

from ...core.values import Json, encoded

_REMEMBERED_TURNS = 8
"""Enough turns for several players or phases to come round, so that their usual moves do not seem new."""
_MOST_MOVES_READ = 200
"""Only so many of an earlier turn's moves are read, since each is compared with every present move."""
_SHARE_FROM_THE_LAST_TURN = 0.5
"""The last turn is favoured, since a move that has only just lapsed most likely fails one check alone."""


class RecentMoves:
    """The lists of legal moves of one game's last few turns."""

    def __init__(self) -> None:
        self._turns: deque[Sequence[Json]] = deque(maxlen=_REMEMBERED_TURNS)

    def note(self, moves: Sequence[Json]) -> None:
        """Add the present turn's moves."""
        self._turns.append(moves)

    def fresh(self, moves: Sequence[Json]) -> list[Json]:
        """List the moves that have only just become legal. A special move often has, and soon lapses."""
        known = {encoded(move) for turn in self._turns for move in turn}
        return [move for move in moves if encoded(move) not in known]

    def lapsed(self, moves: Sequence[Json], random: Random) -> list[Json]:
        """List the moves of a recent turn, most often the last, that are no longer legal."""
        if not self._turns:
            return []
        earlier = (
            self._turns[-1] if random.random() < _SHARE_FROM_THE_LAST_TURN else random.choice(self._turns)
        )
        return [move for move in earlier[:_MOST_MOVES_READ] if move not in moves]
