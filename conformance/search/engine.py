"""Runs the loop of the search: choose a start, play, observe, and keep what is new."""

from bisect import insort
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from ..core.cases import Case
from ..core.reach import Reach
from ..execution.executor import Executor
from ..execution.games import Game, Round, Save, Turn
from ..transport.connection import Connection
from ..transport.protocol import AdapterFault
from .gauges import gauges_of
from .knowledge import Knowledge
from .observer import SAVE_INTERVAL, Observer, Watch
from .player import Player
from .policies import Policy, Situation, Uniform
from .routes import Opening, Route
from .strategies import GLANCE_INTERVAL, Mix

_MOST_GAMES_A_ROUND = 12
"""More games in a round would share more requests, but try fewer configs and learn later from each other."""
_LEAST_SHARE_OF_LENGTH = 0.5
"""A game plays between this share of its length and all of it, so that games do not all end at one step."""

# Effort is counted in commands whose states are of an ordinary size and are not read. These estimates stand
# in for the clock, so that a seed gives the same games on any machine. A look is the reading of one state.
_EFFORT_OF_A_GAME = 12
_EFFORT_OF_A_LOOK = 2
_EFFORT_OF_A_THOROUGH_LOOK = 3.5
_EFFORT_OF_A_REPLAYED_COMMAND = 0.3

_SHORTEST_BESIDE_THE_WAY = 1 / 3
"""Without `restore`, a game adds at least this share of the commands that lead to its start.

Otherwise nearly all of the effort would go into playing those again.
"""

EVERY_STEP = Watch(interval=1, thorough=True)
"""The closest way to watch a game: every state is read, with all of its facts."""


@dataclass(frozen=True)
class Played:
    """A round that the search has played on the reference."""

    round: Round
    reach: Reach
    effort: float
    routes: Mapping[Game, Route]
    """The route of each game that was set up and can be played again."""


class Search:
    """Plays rounds of games on the reference, and adds what they reach to its `Knowledge`.

    What it plays depends only on that knowledge, `random` and the reference.
    """

    def __init__(
        self, knowledge: Knowledge, reference: Connection, random: Random, *, compared: bool = True
    ) -> None:
        """If its games are not `compared` with a port, it plays to learn."""
        self.knowledge = knowledge
        self._executor = Executor(knowledge.suite, reference)
        self._digests = reference.hello().can(knowledge.suite.name, "digests")
        self._random = random
        self._mix = Mix(knowledge, random, compared=compared)

    @property
    def lists_moves(self) -> bool:
        """Whether the reference can list the legal moves of a state."""
        return self._executor.lists_moves

    def play_round(self, most: int, longest: int) -> Played:
        """Play up to `most` games that share a config, and add no more than `longest` commands to any."""
        knowledge, random = self.knowledge, self._random
        knowledge.guesser.preconditions.refresh()
        strategy, policy = self._mix.choose(lists_moves=self.lists_moves)
        lengths = strategy.lengths or [knowledge.suite.settings.commands * one for one in policy.lengths]
        length, known = min(random.choice(lengths), longest), len(strategy.archive.cells)
        # Games share a config so as to share their requests, which pays only if they make many.
        in_step = policy.stepwise or (self.lists_moves and not self._executor.picks)
        openings = strategy.scheduler.openings(random, min(most, _MOST_GAMES_A_ROUND) if in_step else 1)
        watch = EVERY_STEP if policy.stepwise else Watch(strategy.interval, strategy.thorough)
        played = self.play(openings, policy, length, watch)
        self._mix.pay(strategy, policy, played.effort, len(strategy.archive.cells) - known)
        return played

    def play_stored(self, route: Route) -> Played:
        """Play the commands that a stored route adds to its parent's, so that they can be compared."""
        opening = Opening(route.branch(route.start), route.commands)
        return self.play([opening], Uniform, 0, Watch(2 * GLANCE_INTERVAL, thorough=False))

    def study(self, cases: Iterable[Case]) -> None:
        """Learn from cases as if it had played them, so that its own games can go on from theirs."""
        for case in cases:
            with suppress(AdapterFault):  # The comparison of the games will show a breakdown, and say where.
                self.play([Opening(Route(case.config, case.seed), case.commands)], Uniform, 0, EVERY_STEP)

    def play(self, openings: Sequence[Opening], policy: type[Policy], length: float, watch: Watch) -> Played:
        """Play each opening's script, and about `length` more commands."""
        executor, config = self._executor, openings[0].route.config
        games = [self._game_at(opening.route) for opening in openings]
        played = executor.open(config, games)
        kinds = self.knowledge.drawn(config) if policy.stepwise else ()
        reach = Reach.blank(kinds, self.knowledge.suite.settings.goals)
        players = [
            self._player(
                Observer(self.knowledge, reach, game, opening.route, watch, saves=executor.restores),
                opening,
                policy,
                length,
            )
            for game, opening in zip(games, openings, strict=True)
            if game.states
        ]
        going = [player for player in players if player.has_a_turn]
        while going and not played.fault:
            turns = {player.game: player.turn() for player in going}
            executor.play(turns)
            going = [player for player in going if not played.fault and player.take(turns[player.game])]
        if executor.is_spoilt():
            return self.play([Opening(Route(config, game.seed)) for game in games], policy, length, watch)
        effort = self._effort(played, sum(one.observer.looks for one in players), watch)
        routes = {one.game: one.observer.route for one in players if not one.game.ran_away}
        return Played(played, reach, effort, routes)

    def _player(self, observer: Observer, opening: Opening, policy: type[Policy], length: float) -> Player:
        executor, game = self._executor, observer.game
        if length and not opening.delay:
            share = max(policy.beside_the_way, 0 if executor.restores else _SHORTEST_BESIDE_THE_WAY)
            length = max(length, share * game.first)
        situation = Situation(self.knowledge, observer, opening, self._random, executor.replays)
        return Player(
            policy(situation), length * self._random.uniform(_LEAST_SHARE_OF_LENGTH, 1), digests=self._digests
        )

    def _effort(self, played: Round, looks: int, watch: Watch) -> float:
        """Estimate a round's cost. Replays are left out with `restore`, where they vary by process."""
        looking = looks * (_EFFORT_OF_A_THOROUGH_LOOK if watch.thorough else _EFFORT_OF_A_LOOK)
        replaying = 0 if self._executor.restores else played.replayed * _EFFORT_OF_A_REPLAYED_COMMAND
        return (
            played.load + looking * played.games[0].bulk + replaying + _EFFORT_OF_A_GAME * len(played.games)
        )

    def _game_at(self, route: Route) -> Game:
        """A game at the end of a route. One that this process has not played gets its saved states first."""
        root, executor = route.root, self._executor
        if route.length and root.origin is None:
            [start] = executor.open(route.config, [Game(route.seed)]).games
            root.origin = gauges_of(self.knowledge.suite.comparable(start.state)) if start.states else {}
        commands, save = route.up_to(route.length), route.save_before(route.length)
        if executor.restores and len(commands) - (step := save.step if save else 0) > 4 * SAVE_INTERVAL:
            played = executor.open(route.config, [Game(route.seed, commands[:step], save)])
            [game] = played.games
            for end in range(step + 2 * SAVE_INTERVAL, len(commands), 2 * SAVE_INTERVAL):
                if game.states:
                    executor.play({game: Turn(commands[len(game.commands) : end], traced=False)})
                if played.fault or game.refusals:
                    break
                save, (owner, _) = Save(end, bytes(game.latest.texts[0])), next(route.lineage(end))
                insort(owner.saves, save)
        return Game(route.seed, commands, save)
