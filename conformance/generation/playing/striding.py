"""Playing far in strides, with only the state after each one read. Some rules begin only late in a match.

Reading a state costs far more than playing a command, so a stride is a few orders that suit the last state,
and then a run of commands that work in any state, as a tick does.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from ...core.cases import Case
from ...core.values import ABSENT, Json
from ...transport.connection import Connection
from ...transport.playback import Playback
from ...transport.protocol import AdapterFault
from .games import Game
from .guessing import Guesser
from .overflow import runs_away
from .style import Repertoire
from .table import Table

_MARATHONS = (1500, 1500, 4000, 12_000)
_DEPENDABLE_ODDS = 0.7
_STRIDES = 40
_ORDERS_A_STRIDE = (1, 4, 12, 24)
_HEAVIEST_KIND = 10
_MOST_REFUSALS = 4
_CAREFUL_STRIDE = 10
_MOST_GROWTH = 4
_ALLOWED_STATE_BYTES = 2**16
_ALLOWED_GAME_BYTES = 2**26
"""Of all its states together. A state that keeps its own history makes a long game cost the square."""


@dataclass(frozen=True)
class LongGame:
    """A game that has gone on in strides from step `first`."""

    case: Case
    first: int
    state_bytes: int
    fault: AdapterFault | None = None
    """The reference's breakdown, which came in the last stride."""


def dependable(guesser: Guesser, kinds: Iterable[str]) -> dict[str, float]:
    """The kinds that work in nearly any state, each with a weight that favours the surest."""
    return {kind: odds**8 for kind in kinds if (odds := guesser.odds(kind)) > _DEPENDABLE_ODDS}


@dataclass(frozen=True)
class Strider:
    """Goes on with the games of one round."""

    table: Table
    reference: Connection
    repertoire: Repertoire
    random: Random

    def play(self, unfinished: Mapping[Game, int], worked: Iterable[Json], played: int) -> Iterator[LongGame]:
        """Give each game its remaining commands, and now and then take one of them much further.

        On average, those marathons have as many commands as were `played`, of which some `worked`.
        """
        random, lengths = self.random, {**unfinished}
        if lengths and random.random() * (marathon := random.choice(_MARATHONS)) < played:
            lengths[random.choice([*lengths])] += marathon
        if not any(lengths.values()):
            return
        by_kind: dict[str, list[Json]] = {}
        for command in worked:
            by_kind.setdefault(self.repertoire.kinds(command), []).append(command)
        weights = dependable(self.repertoire.guesser, by_kind)
        for game, length in lengths.items():
            if length and weights:
                [kind] = random.choices([*weights], [*weights.values()])
                yield self._stride_on(game, length, by_kind[kind])

    def _stride_on(self, game: Game, length: int, fillers: Sequence[Json]) -> LongGame:
        """Add about `length` commands, or fewer if the game ends, refuses them or grows without bound."""
        suite, random = self.table.suite, self.random
        commands, state = [*game.commands], game.states[-1]
        case = Case(suite.name, game.config, game.seed, commands)  # Playbacks see the list grow.
        playback, size = Playback(self.reference, case), len(str(state))
        orders, refusals, goal = random.choice(_ORDERS_A_STRIDE), 0, len(commands) + length
        habits = {kind: _HEAVIEST_KIND ** random.random() for kind in self.repertoire.drawn}
        long_game = LongGame(case, len(commands), size)
        while len(commands) < goal and refusals < _MOST_REFUSALS:
            start = len(commands)
            allowed = min(_ALLOWED_STATE_BYTES, _ALLOWED_GAME_BYTES // (start + 1))
            if size > max(_MOST_GROWTH * long_game.state_bytes, allowed):
                break
            commands += self._orders(state, habits, orders)
            commands += random.choices(fillers, k=1 + int(random.random() * 2 * length / _STRIDES))
            try:
                outcome = playback.outcome(len(commands))
            except AdapterFault as fault:
                if not self._overflowed(case, start, state):
                    return replace(long_game, fault=fault)
                del commands[start:]
                break
            if outcome.error is not None:
                del commands[start:]
                playback, orders, refusals = Playback(self.reference, case), int(orders > 1), refusals + 1
            elif suite.comparable(outcome.states[-1]) == suite.comparable(state):
                del commands[start:]
                break
            elif suite.settings.fractions and runs_away(state, outcome.states[-1]):
                break
            else:
                state, size = outcome.states[-1], playback.state_bytes
        return replace(long_game, state_bytes=size)

    def _overflowed(self, case: Case, start: int, state: Json) -> bool:
        """Whether the stride that broke the reference down had first taken a double near its limit."""
        playback = Playback(self.reference, case)
        steps = (
            range(start, len(case.commands), _CAREFUL_STRIDE) if self.table.suite.settings.fractions else ()
        )
        with suppress(AdapterFault):
            return any(runs_away(state, later) for step in steps for later in playback.outcome(step).states)
        return False

    def _orders(self, state: Json, habits: Mapping[str, float], count: int) -> Iterator[Json]:
        guesser, drawn = self.repertoire.guesser, self.repertoire.drawn
        for kind in self.random.choices([*habits], [*habits.values()], k=count):
            if (command := guesser.likely(kind, drawn, state, self.random)) is not ABSENT:
                yield command
