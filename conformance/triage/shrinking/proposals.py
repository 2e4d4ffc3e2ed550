"""Choosing the commands that the search for a shorter game tries in a state."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from ...core.schemas import Schema
from ...core.values import Json, encoded
from ...generation.kinds import Kinds
from ...search.guessing.guesser import Guesser

_MOST_MOVES = 8
"""More in each state would leave the effort for fewer games. Guesses, which often fail, get twice as many."""
_MOST_MOVES_SORTED = 200
"""A sample of this size has every common kind in it, however long the list."""
_TURNS_OF_AN_UNUSED_KIND = 6
"""The case failed without such a command, so it gets one turn for this many of any other kind."""


class Proposer:
    """Picks among the legal moves, or where there is no list guesses commands like a failing case's."""

    def __init__(
        self, schema: Schema, commands: Sequence[Json], states: Sequence[Json], random: Random
    ) -> None:
        """`states` has the one before each of the case's commands."""
        self._last = commands[-1]
        self._random = random
        self._kinds = Kinds.of(schema, commands)
        self._guesser = Guesser(schema, self._kinds)
        self._by_kind: dict[str, list[Json]] = {}
        for command, before, after in zip(commands, states, [*states[1:], None], strict=True):
            self._by_kind.setdefault(self._kinds(command), []).append(command)
            self._guesser.learn(before, command, worked=before != after, guessed=False)

    def commands(self, state: Json, moves: Sequence[Json] | None, proven: Sequence[Json]) -> list[Json]:
        """A few commands to try in a state. One is like the case's last, which need not be legal.

        `proven` are commands that have worked from the same set-up, which makes them the best guesses.
        """
        if moves is None:
            kinds = [*self._by_kind, *self._random.choices([*self._by_kind], k=_MOST_MOVES)]
            examples = [
                self._last,
                *(self._random.choice(self._by_kind[kind]) for kind in kinds[: 2 * _MOST_MOVES]),
            ]
            commands = [self._last, *(self._like(example, state) for example in examples)]
            commands += self._random.sample(proven, min(len(proven), _MOST_MOVES))
        else:
            commands = [
                *self._sample(moves),
                self._last if self._last in moves else self._like(self._last, state),
            ]
        return list({encoded(command): command for command in commands}.values())

    def _like(self, example: Json, state: Json) -> Json:
        return self._guesser.filled(example, self._by_kind, state, self._random)

    def _sample(self, moves: Sequence[Json]) -> Sequence[Json]:
        """A few of the moves. Their kinds take turns, so that one with many does not crowd out the rest."""
        if len(moves) <= _MOST_MOVES:
            return moves
        taken: Counter[str] = Counter()

        def turn(command: Json) -> float:
            taken[kind := self._kinds(command)] += 1
            return (taken[kind] - self._random.random()) * (
                1 if kind in self._by_kind else _TURNS_OF_AN_UNUSED_KIND
            )

        return sorted(self._random.sample(moves, min(len(moves), _MOST_MOVES_SORTED)), key=turn)[:_MOST_MOVES]
