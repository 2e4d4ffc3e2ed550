"""How one game chooses its commands. Each has other habits, since an even mix of commands stays shallow."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

from ...core.values import ABSENT, Json
from ..kinds import Kinds
from .games import Game
from .guessing import Guesser
from .offers import Offers
from .openings import Opening
from .places import Place
from .watching import Watcher

_SHARE_OF_KINDS_OFF = 1 / 3
_HEAVIEST_KIND = 30
_WEIGHT_WHEN_OFF = 1e-4
_NEAR_LEGAL_ODDS = (0, 0.05, 0.1, 0.3)
_ECHO_ODDS = (0, 0, 0.3, 0.6, 0.95)
_LONGEST_ECHO = 4
_SHARE_OF_RESPONSES = 0.8
_FAVOUR = 10
_SHARE_OF_CAREFUL_GAMES = 0.8
"""Those that guess only what is likely to work. The others correct what has been learnt."""
_SHARE_OF_RESTLESS_GAMES = 0.7
_SHARE_OF_RULES_BELIEVED = 0.85
_SHARE_OF_LAPSES = 0.05


@dataclass(frozen=True)
class Repertoire:
    """What the games of one round choose from."""

    kinds: Kinds
    guesser: Guesser
    drawn: Mapping[str, Sequence[Json]]
    """The pool's commands for the config, by kind."""
    offered: Counter[str]
    """How often each kind has been among the legal moves."""


class Style:
    """Turns some kinds of command off and weights the rest, which is known as swarm testing."""

    def __init__(self, repertoire: Repertoire, random: Random, opening: Opening) -> None:
        self.repertoire = repertoire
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
        self._echoed_at = 0
        self._weights: dict[str, float] = {}
        self._careful = random.random() < _SHARE_OF_CAREFUL_GAMES
        self._rules = [
            (kind, rule)
            for kind, rules in repertoire.guesser.preconditions.rules.items()
            for rule in rules
            if random.random() < _SHARE_OF_RULES_BELIEVED
        ]
        self._guessed: dict[str, float] = {}
        self._restless = random.random() < _SHARE_OF_RESTLESS_GAMES
        self._places: dict[frozenset[str], Place] = {}
        self._offers = Offers()
        self._follows_script = False

    def scripted(self, game: Game, played: int) -> list[Json]:
        """The script's next command, if one is due after this many commands that worked."""
        if not self._script or played < self._script_from:
            return []
        self._offers.note(game.moves or ())
        self._follows_script = True
        return [self._script.popleft()]

    def legal_or_nearly(self, game: Game, watcher: Watcher) -> tuple[Json, bool]:
        """One of the game's moves or, now and then, a command that is nearly one. True if it is legal."""
        assert game.moves
        random, moves = self._random, game.moves
        if random.random() < self._near_legal:
            return self._nearly_legal(game, moves), False
        # What an unusual step has made legal is unusual too. A script ends on such a step.
        unusual, self._follows_script = watcher.surprised or self._follows_script, False
        fresh = self._offers.fresh(moves) if unusual and random.random() < _SHARE_OF_RESPONSES else []
        self._offers.note(moves)
        if random.random() < self._echo:
            for echo in self._echoes(watcher.route.commands):
                if echo in moves:
                    return moves[moves.index(echo)], True
        return self._legal(moves, fresh, self._place(watcher)), True

    def guess(self, state: Json, watcher: Watcher) -> Json:
        random, guesser, drawn = self._random, self.repertoire.guesser, self.repertoire.drawn
        played = watcher.route.commands
        if len(played) != self._echoed_at and random.random() < self._echo / 2:
            self._echoed_at = len(played)
            for echo in self._echoes(played):
                if guesser.admits(echo):
                    return echo
        self._guessed = self._guessed or {kind: self._weight_as_a_guess(kind) for kind in drawn}
        place = self._place(watcher)
        if self._careful and random.random() > _SHARE_OF_LAPSES:
            broken = {kind for kind, rule in self._rules if not rule.allows(watcher.facts)}
            weights = {kind: weight for kind, weight in self._guessed.items() if kind not in broken}
            command = place.choose(weights, lambda kind: guesser.likely(kind, drawn, state, random), random)
            if command is not ABSENT:
                return command
        return place.choose(self._guessed, lambda kind: guesser.guess(kind, drawn, state, random), random)

    def loosen(self) -> None:
        """Give up the habits, which may be all that keeps a game from going on."""
        self._swarms, self._echo = False, 0
        self._weights.clear()
        self._guessed = {}

    def _legal(self, moves: Sequence[Json], preferred: Sequence[Json], place: Place) -> Json:
        """A kind that is turned off stays off, even where its moves are preferred."""
        favoured = self._by_kind(preferred)
        by_kind = self._by_kind(moves) | favoured
        self.repertoire.offered.update(by_kind.keys())
        weights = {kind: self._weight_as_a_move(kind) * _FAVOUR ** (kind in favoured) for kind in by_kind}
        return place.choose(weights, lambda kind: self._random.choice(by_kind[kind]), self._random)

    def _place(self, watcher: Watcher) -> Place:
        """A game that is not restless meets every place as if for the first time."""
        if not self._restless:
            return Place()
        return self._places.get(watcher.place) or self._places.setdefault(watcher.place, Place())

    def _weight(self, kind: str) -> float:
        if (weight := self._weights.get(kind)) is None:
            off = self._random.random() < _SHARE_OF_KINDS_OFF
            weight = _WEIGHT_WHEN_OFF if off else _HEAVIEST_KIND ** self._random.random()
            weight = self._weights[kind] = weight if self._swarms else 1
        return weight

    def _weight_as_a_guess(self, kind: str) -> float:
        """A kind that seldom works needs more tries, or those that always do would end its chance."""
        odds = self.repertoire.guesser.odds(kind)
        return self._weight(kind) * (
            min(odds**-0.5, 4) if self._favours_rare else len(self.repertoire.drawn[kind])
        )

    def _weight_as_a_move(self, kind: str) -> float:
        return self._weight(kind) / (self.repertoire.offered[kind] or 1 if self._favours_rare else 1)

    def _by_kind(self, commands: Sequence[Json]) -> dict[str, list[Json]]:
        """The kind is chosen first, so that one rare move is not lost among a hundred of another kind."""
        by_kind: dict[str, list[Json]] = {}
        kind_of = self.repertoire.kinds
        for command in commands:
            by_kind.setdefault(kind_of(command), []).append(command)
        return by_kind

    def _pick(self, commands: Sequence[Json]) -> Json:
        by_kind = self._by_kind(commands)
        [some] = self._random.choices([*by_kind.values()], [*map(self._weight_as_a_move, by_kind)])
        return self._random.choice(some)

    def _echoes(self, played: Sequence[Json]) -> list[Json]:
        """A recent command and its reverse. Echoes fill a counter to its limit, or bring a position back."""
        if len(played) < self._period:
            return []
        command = played[-self._period]
        return [*_reversed(command, self.repertoire.kinds.tag), command][:: self._random.choice((1, 1, -1))]

    def _nearly_legal(self, game: Game, moves: list[Json]) -> Json:
        """A port that lacks a check shows it on a command that fails that check alone."""
        random, repertoire, state = self._random, self.repertoire, game.states[-1]
        share = random.random()
        if share < 0.4 and (lapsed := self._offers.lapsed(moves, random)):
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
