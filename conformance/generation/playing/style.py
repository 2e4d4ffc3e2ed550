"""How one game chooses its commands. Each has other habits, since an even mix of commands stays shallow."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from ...core.values import Json
from ..kinds import Kinds
from .games import Game
from .guessing import Guesser
from .openings import Opening

_SHARE_OF_KINDS_OFF = 1 / 3
_HEAVIEST_KIND = 30
_WEIGHT_WHEN_OFF = 1e-4
_NEAR_LEGAL_ODDS = (0, 0.05, 0.1, 0.3)
_ECHO_ODDS = (0, 0, 0.3, 0.6, 0.95)
_LONGEST_ECHO = 4


@dataclass(frozen=True)
class Repertoire:
    """What the games of one round choose from."""

    kinds: Kinds
    guesser: Guesser
    drawn: Mapping[str, Sequence[Json]]
    """The pool's commands for the config, by kind."""
    offered: dict[str, int]
    """How often each kind has been among the legal moves."""


class Style:
    """Turns some kinds of command off and weights the rest, which is known as swarm testing."""

    def __init__(self, repertoire: Repertoire, random: Random, opening: Opening) -> None:
        self._repertoire = repertoire
        self._random = random
        self._script = deque(opening.script)
        self._script_from = len(opening.route.commands) + opening.delay
        self._swarms = random.random() < 0.8
        self._favours_rare = random.random() < 0.6
        self._near_legal = random.choice(_NEAR_LEGAL_ODDS)
        self._echo = random.choice(_ECHO_ODDS)
        self._period = random.choice((1, 1, 2, 2, 3, _LONGEST_ECHO))
        if opening.delay:  # What it does before the script should be as unusual as can be.
            self._swarms, self._favours_rare, self._echo = False, random.random() < 0.8, 0
        self._weights: dict[str, float] = {}
        self._guessed_kinds: list[str] = []
        self._cumulative: list[float] = []
        self._earlier_moves: deque[list[Json]] = deque(maxlen=2 * _LONGEST_ECHO)

    def scripted(self, played: int) -> list[Json]:
        """The script's next command, if one is due after this many commands that worked."""
        return [self._script.popleft()] if self._script and played >= self._script_from else []

    def legal_or_nearly(self, game: Game, played: Sequence[Json]) -> tuple[Json, bool]:
        """One of the game's moves or, now and then, a command that is nearly one. True if it is legal."""
        assert game.moves
        random, moves = self._random, game.moves
        if random.random() < self._near_legal:
            return self._nearly_legal(game, moves), False
        self._earlier_moves.append(moves)
        if random.random() < self._echo:
            for echo in self._echoes(played):
                if echo in moves:
                    return moves[moves.index(echo)], True
        return self._pick(moves, offered=True), True

    def guess(self, state: Json, played: Sequence[Json]) -> Json:
        random, repertoire = self._random, self._repertoire
        if played and random.random() < self._echo / 2:
            for echo in self._echoes(played):
                if repertoire.guesser.admits(echo):
                    return echo
        if not self._guessed_kinds:
            self._guessed_kinds = list(repertoire.drawn)
            self._cumulative = list(accumulate(map(self._guessing_weight, self._guessed_kinds)))
        [kind] = random.choices(self._guessed_kinds, cum_weights=self._cumulative)
        return repertoire.guesser.guess(kind, repertoire.drawn, state, random)

    def loosen(self) -> None:
        """Give up the habits, which may be all that keeps a game from going on."""
        self._swarms, self._echo = False, 0
        self._weights.clear()
        self._guessed_kinds = []

    def _weight(self, kind: str) -> float:
        if (weight := self._weights.get(kind)) is None:
            off = self._random.random() < _SHARE_OF_KINDS_OFF
            weight = _WEIGHT_WHEN_OFF if off else _HEAVIEST_KIND ** self._random.random()
            weight = self._weights[kind] = weight if self._swarms else 1
        return weight

    def _guessing_weight(self, kind: str) -> float:
        """A kind that seldom works needs more tries, or those that always do would end its chance."""
        odds = self._repertoire.guesser.odds(kind)
        return self._weight(kind) * (
            min(odds**-0.5, 6) if self._favours_rare else len(self._repertoire.drawn[kind])
        )

    def _pick(self, commands: Sequence[Json], *, offered: bool = False) -> Json:
        """The kind comes first, so that one rare move is not lost among a hundred of another kind."""
        by_kind: dict[str, list[Json]] = {}
        kind_of, counts = self._repertoire.kinds, self._repertoire.offered
        for command in commands:
            by_kind.setdefault(kind_of(command), []).append(command)
        for kind in by_kind if offered else ():
            counts[kind] = counts.get(kind, 0) + 1
        weights = [
            self._weight(kind) / (counts.get(kind, 1) if self._favours_rare else 1) for kind in by_kind
        ]
        return self._random.choice(self._random.choices(list(by_kind.values()), weights)[0])

    def _echoes(self, played: Sequence[Json]) -> list[Json]:
        """A recent command and its reverse. Echoes fill a counter to its limit, or bring a position back."""
        if len(played) < self._period:
            return []
        command = played[-self._period]
        return [*_reversed(command, self._repertoire.kinds.tag), command][:: self._random.choice((1, 1, -1))]

    def _nearly_legal(self, game: Game, moves: list[Json]) -> Json:
        """A port that lacks a check shows it on a command that fails that check alone."""
        random, repertoire, state = self._random, self._repertoire, game.states[-1]
        share = random.random()
        if self._earlier_moves and share < 0.4:
            earlier = self._earlier_moves[-1] if share < 0.2 else random.choice(self._earlier_moves)
            if lapsed := [command for command in earlier[:200] if command not in moves]:
                return self._pick(lapsed)
        for _ in range(4):
            if share < 0.65:
                command = repertoire.guesser.altered(self._pick(moves), repertoire.drawn, state, random)
            else:
                kind = random.choice(list(repertoire.drawn))
                command = repertoire.guesser.guess(kind, repertoire.drawn, state, random)
            if command not in moves:
                break
            share = random.random()
        return command


def _reversed(command: Json, tag: str | None) -> list[Json]:
    """The command with its first two arguments of one type exchanged, as `from` and `to` would be."""
    keys = [key for key in command if key != tag] if type(command) is dict else []
    for index, first in enumerate(keys):
        for second in keys[index + 1 :]:
            if type(command[first]) is type(command[second]):
                return [{**command, first: command[second], second: command[first]}]
    return []
