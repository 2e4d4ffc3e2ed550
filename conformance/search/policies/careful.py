"""Chooses each command with the state in view. That is slow, but gets deep into a turn-based game."""

from collections.abc import Sequence

from ...core.values import ABSENT, Json
from ...execution.games import Turn
from ...transport.protocol import items_a_reply
from ..budget import Shares
from .play_style import LONGEST_ECHO, PlayStyle
from .policy import Policy, Situation
from .recent_moves import RecentMoves

_NEAR_LEGAL_ODDS = (0, 0.05, 0.1, 0.3)
"""A game's odds of a nearly legal command. Those find missing checks but make no progress, so games vary."""
_LAPSED_BELOW, _ALTERED_BELOW = 0.4, 0.65
"""A roll makes a nearly legal command a move that was legal before, an altered move, or else a guess.

Each way shows another kind of missing check, so each gets a fair share.
"""
_TRIES_FOR_AN_ILLEGAL_COMMAND = 4
"""An altered or guessed command may be legal after all. After this many tries it is played anyway."""
_SHARE_OF_RESPONSES = 0.8
"""How often, after an unusual step, the moves that it made legal are favoured.

The rest try passing them up.
"""
_FAVOUR = 10
"""The weight of a favoured kind, which lets it usually win against a handful of others."""
_SHARE_WITHOUT_MOVES = 0.06
"""The share of games that guess even where moves are listed, since the list may be only a sample."""
_SHARE_OF_TRUSTING_GAMES = 0.8
"""The share of games that guess only what is likely to work. The others correct what has been learnt."""
_SHARE_OF_RULES_BELIEVED = 0.85
"""The share of the learnt preconditions that a game keeps to, so that a wrong one is soon disproved."""
_SHARE_OF_FREE_GUESSES = 0.05
"""The share of a trusting game's guesses that ignore the preconditions, to test them in deep states too."""
_MOST_GUESSES_A_TURN = 12
"""More guesses in a request save requests, but those after a success were made for an outdated state."""
_MOST_WEIGHT_FOR_RARITY = 4
"""The most extra weight for a kind that seldom works, so that one which never does cannot take over."""


class Careful(Policy):
    """A policy that chooses a kind of command first, so that a rare move is not lost among common ones.

    Where the suite lists its moves it plays those, and now and then one that is nearly legal. Otherwise it
    guesses.
    """

    name = "careful"
    stepwise = True
    lengths = (0.25, 0.5, 0.5, 1, 1, 2)
    beside_the_way = 0
    shares = Shares(3, 0.3)

    def __init__(self, situation: Situation) -> None:
        super().__init__(situation)
        random, self._knowledge, self._observer = self.random, situation.knowledge, situation.observer
        self._guesser = situation.knowledge.guesser
        self._style = PlayStyle(random, unusual=situation.opening.delay > 0)
        self._guesses = random.random() < _SHARE_WITHOUT_MOVES
        self._near_legal = random.choice(_NEAR_LEGAL_ODDS)
        self._trusting = random.random() < _SHARE_OF_TRUSTING_GAMES
        rules = [(kind, rule) for kind, some in self._guesser.preconditions.rules.items() for rule in some]
        self._rules = [rule for rule in rules if random.random() < _SHARE_OF_RULES_BELIEVED]
        self._recent = RecentMoves()
        self._follows_script = False
        self._echoed_at = 0
        self._guess_weights: dict[str, float] = {}

    def turn(self, most: int) -> Turn:
        self.guessed = self._guesses or not self.game.moves
        if not self.guessed:
            return Turn([self._legal_or_nearly(self.game.moves or [])])
        # Guesses that do nothing leave the state as it is, so several can go in one request.
        odds = self._guesser.record
        count = (
            min(odds.per_success, _MOST_GUESSES_A_TURN)
            + len(self.game.commands) // 4 * self.situation.replays
        )
        count = min(count, odds.per_refusal / 4, items_a_reply(self.game.state_bytes))
        return Turn([self._guess() for _ in range(int(count) or 1)])

    def note_scripted(self) -> None:
        self.guessed, self._follows_script = False, True
        self._recent.note(self.game.moves or ())

    def loosen(self) -> None:
        self._style.loosen()
        self._guess_weights = {}

    def _legal_or_nearly(self, moves: list[Json]) -> Json:
        random = self.random
        if random.random() < self._near_legal:
            return self._nearly_legal(moves)
        # What an unusual step has made legal is unusual too. A script ends on such a step.
        unusual, self._follows_script = self._observer.surprised or self._follows_script, False
        fresh = self._recent.fresh(moves) if unusual and random.random() < _SHARE_OF_RESPONSES else []
        self._recent.note(moves)
        for echo in self._echoes() if random.random() < self._style.echo else ():
            if echo in moves:
                return moves[moves.index(echo)]
        favoured = self._by_kind(fresh)
        by_kind = self._by_kind(moves) | favoured
        self._knowledge.offered.update(by_kind.keys())
        weights = {kind: self._weight_as_a_move(kind) * _FAVOUR ** (kind in favoured) for kind in by_kind}
        command = self._style.tries(self._observer.held).choose(
            weights, lambda kind: random.choice(by_kind[kind]), random
        )
        if not self._guesser.admits(command):
            self._knowledge.suite.require_valid_move(command)
        return command

    def _nearly_legal(self, moves: list[Json]) -> Json:
        """A port that lacks a check shows it on a command that fails that check alone."""
        random, state = self.random, self.game.state
        share = random.random()
        if share < _LAPSED_BELOW and (lapsed := self._recent.lapsed(moves, random)):
            return self._pick(lapsed)
        for _ in range(_TRIES_FOR_AN_ILLEGAL_COMMAND):
            if share < _ALTERED_BELOW:
                command = self._guesser.altered(self._pick(moves), self.drawn, state, random)
            else:
                command = self._guesser.guess(random.choice(list(self.drawn)), self.drawn, state, random)
            if command not in moves:
                break
            share = random.random()
        return command

    def _guess(self) -> Json:
        random, guesser, drawn, state = self.random, self._guesser, self.drawn, self.game.state
        if (
            length := self._observer.route.length
        ) != self._echoed_at and random.random() < self._style.echo / 2:
            self._echoed_at = length
            for echo in filter(guesser.admits, self._echoes()):
                return echo
        self._guess_weights = weights = self._guess_weights or {
            kind: self._weight_as_a_guess(kind) for kind in drawn
        }
        tries = self._style.tries(self._observer.held)
        if self._trusting and random.random() > _SHARE_OF_FREE_GUESSES:
            broken = {kind for kind, rule in self._rules if not rule.allows(self._observer.facts.held.keys())}
            allowed = {kind: weight for kind, weight in weights.items() if kind not in broken}
            command = tries.choose(allowed, lambda kind: guesser.likely(kind, drawn, state, random), random)
            if command is not ABSENT:
                return command
        return tries.choose(weights, lambda kind: guesser.guess(kind, drawn, state, random), random)

    def _echoes(self) -> list[Json]:
        played = [
            *self.game.commands[max(self.game.first - LONGEST_ECHO, 0) : self.game.first],
            *self._observer.route.commands[-LONGEST_ECHO:],
        ]
        return self._style.echoes(played, self._knowledge.kinds.tag)

    def _weight_as_a_guess(self, kind: str) -> float:
        """A kind that seldom works needs more tries, or those that always do would end its chance."""
        rarity = min(self._guesser.odds(kind) ** -0.5, _MOST_WEIGHT_FOR_RARITY)
        return self._style.weight(kind) * (rarity if self._style.favours_rare else len(self.drawn[kind]))

    def _weight_as_a_move(self, kind: str) -> float:
        return self._style.weight(kind) / (
            self._knowledge.offered[kind] or 1 if self._style.favours_rare else 1
        )

    def _by_kind(self, commands: Sequence[Json]) -> dict[str, list[Json]]:
        by_kind: dict[str, list[Json]] = {}
        kind_of = self._knowledge.kinds
        for command in commands:
            by_kind.setdefault(kind_of(command), []).append(command)
        return by_kind

    def _pick(self, commands: Sequence[Json]) -> Json:
        by_kind = self._by_kind(commands)
        [some] = self.random.choices([*by_kind.values()], [*map(self._weight_as_a_move, by_kind)])
        return self.random.choice(some)
