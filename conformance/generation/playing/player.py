"""The player: it plays rounds of games, and remembers what they reach."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from random import Random
from typing import Self

from ...core.cases import Case
from ...core.reach import Reach
from ...core.values import Json, decoded, encoded
from ...project.suite import Suite
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from ...transport.tracing import measure, trace
from ..kinds import Kinds
from ..pool import Pool
from .archive import Archive
from .edges import edge
from .games import Feature, Game, Route
from .guessing import Guesser
from .openings import Opening, near, new_deals, probe, recorded
from .seats import Odds, Seat, play_out
from .striding import LongGame, Strider
from .style import Repertoire, Style
from .table import Table
from .watching import Watcher

_GAMES_A_ROUND = 32
_FEWEST_CONFIGS = 64
_SHARE_OF_NEW_DEALS = 0.2
_SHARE_OF_PROBES = 0.35
_GAMES_A_PROBE = 4
_CONFIGS_A_TOUR = 32
_GAMES_A_VISIT = 4
_SHARE_OF_LONG_ROUNDS = 0.04
_SHARE_WITHOUT_MOVES = 0.06
"""Some games guess even where moves are listed, since the list may be only a sample."""

_LENGTHS = (0.25, 0.5, 0.5, 1, 1, 2)
_LONG = 25
_EFFORT_OF_AN_OPENING = 2
_REPLAYS_A_COMMAND = 20
_STEPS_AFTER_A_PROBE = 6

_SHARE_OF_RECORDINGS = 0.3
_GAMES_A_RECORDING = 8
_STUDIED_BYTES = 16 * 2**20
_MOST_EFFORT_A_ROUND = 20_000
"""A round's states are held in memory together."""


@dataclass(frozen=True)
class Round:
    """Games that share a config."""

    table: Table
    games: Sequence[Game]
    routes: Sequence[Route]
    reach: Reach
    unfinished: Mapping[Game, int]
    """The games that have not ended, each with the commands that it has yet to play."""

    @property
    def effort(self) -> int:
        """About how many ordinary commands it cost."""
        states = sum(len(game.states) + len(game.refusals) + _EFFORT_OF_AN_OPENING for game in self.games)
        states += self.table.replayed // _REPLAYS_A_COMMAND
        return round(states * self.table.bulk)

    @property
    def fruitful_routes(self) -> list[Route]:
        """Those that found something beyond the commands that they began with."""
        firsts = (game.first for game in self.games if game.states)
        return [
            route
            for route, first in zip(self.routes, firsts, strict=True)
            if route.finds and (route.finds[-1][0] > first or not first)
        ]


class Player:
    """What it plays depends only on the pool, the cases it has studied, `random` and the reference."""

    def __init__(self, suite: Suite, pool: Pool) -> None:
        self.suite = suite
        self.pool = pool
        self.kinds = Kinds.of(suite.command, chain(*pool.commands))
        self.archive = Archive()
        self.guesser = Guesser(suite.command, self.kinds)
        self._offered: Counter[str] = Counter()
        self._configs: dict[bytes, Json] = {}
        self._guesses = Odds()
        self._retry = True
        self._drawn = lru_cache(maxsize=256)(self._sort_drawn)

    def fork(self) -> Self:
        """A copy that goes its own way."""
        fork = copy(self)
        fork.archive, fork.guesser = self.archive.fork(), self.guesser.fork()
        fork._offered, fork._configs, fork._guesses = (
            self._offered.copy(),
            {**self._configs},
            copy(self._guesses),
        )
        return fork

    def study(self, reference: Connection, cases: Iterable[Case]) -> list[Route]:
        """Learn from stored cases as if it had played them, so that its own games can go on from theirs."""
        routes = []
        for case in cases:
            watcher = None
            with suppress(AdapterFault):  # The comparison of the games will show a breakdown, and say where.
                for first, outcome in trace(reference, case):
                    for step, state in enumerate(outcome.states, first):
                        if watcher:
                            watcher.step(case.commands[step - 1], state, guessed=False)
                        else:
                            saves = reference.hello().can(self.suite.name, "restore")
                            watcher = self._watcher(
                                Route(case.config, case.seed), state, Reach(), saves=saves
                            )
                            routes.append(watcher.route)
        return routes

    def study_pool(self, reference: Connection) -> None:
        """Study the pool's examples, and those of its recordings whose every state it can afford to read."""
        self.study(reference, self.pool.examples)
        budget = _STUDIED_BYTES
        for case in self.pool.recordings:
            with suppress(AdapterFault):  # Games that start from it will show the breakdown.
                if (budget := budget - measure(reference, case)[1] * len(case.commands)) < 0:
                    break
                self.study(reference, [case])

    def features(self, reference: Connection, case: Case) -> set[Feature]:
        """All that a case reaches, whether or not another did so first."""
        newcomer = copy(self)
        newcomer.archive, newcomer.guesser = Archive(), Guesser(self.suite.command, self.kinds)
        newcomer.guesser.complaints = self.guesser.complaints
        newcomer.study(reference, [case])
        return newcomer.archive.features()

    def play_round(self, reference: Connection, random: Random, count: int) -> Round:
        """Play up to `count` games that share a config."""
        count = min(count, _GAMES_A_ROUND, max(4, self.suite.settings.cases // _FEWEST_CONFIGS))
        length = self.suite.settings.commands * random.choice(_LENGTHS)
        self.archive.refresh()
        self.guesser.preconditions.refresh()
        if self.pool.recordings and random.random() < _SHARE_OF_RECORDINGS:
            openings = recorded(random.choice(self.pool.recordings), random, min(count, _GAMES_A_RECORDING))
            return self.play(reference, random, openings, length)
        if random.random() < _SHARE_OF_PROBES and (
            leads := self.archive.take_leads(random, count // _GAMES_A_PROBE)
        ):
            openings = [probe(lead, random) for lead in leads for _ in range(_GAMES_A_PROBE)]
            return self.play(reference, random, openings, min(length, _STEPS_AFTER_A_PROBE))
        if random.random() < _SHARE_OF_LONG_ROUNDS:
            count, length = -(-count // 8), self.suite.settings.commands * _LONG
        positions = self.archive.choose(random, count) if random.random() > _SHARE_OF_NEW_DEALS else []
        if not positions:
            return self.play(reference, random, new_deals(self.suite, self.pool, random, count), length)
        openings = [near(position, random) for position in positions]
        table = Table(self.suite, reference, openings[0].route.config)
        for index, position in enumerate(positions[:2]):
            if position.length:
                route, last = (
                    position.route.branch(position.length - 1),
                    position.route.commands[position.length - 1],
                )
                if script := edge(table, route, last, self.guesser.admits, random):
                    openings[index] = Opening(route, script)
        return self.play(reference, random, openings, length)

    def play(
        self, reference: Connection, random: Random, openings: Sequence[Opening], length: float
    ) -> Round:
        """Play about `length` more commands of each game."""
        length = min(length, _MOST_EFFORT_A_ROUND)
        openings = openings[: int(_MOST_EFFORT_A_ROUND / max(length, 1))]
        table = Table(self.suite, reference, openings[0].route.config, retry=self._retry)
        games = [Game.at_end_of(opening.route) for opening in openings]
        table.open(games)
        repertoire = self._repertoire(table)
        reach = Reach.blank(repertoire.drawn, self.suite.settings.goals)
        seats = [
            Seat(
                table,
                game,
                self._watcher(opening.route, game.states[0], reach, saves=table.restores),
                Style(repertoire, random, opening),
                self._guesses,
                effort=length * random.uniform(0.5, 1) + len(opening.script) + opening.delay,
                guesses=game.moves is None or random.random() < _SHARE_WITHOUT_MOVES,
            )
            for game, opening in zip(games, openings, strict=True)
            if game.states
        ]
        play_out(seats, table)
        if table.is_spoilt(games):
            self._retry = False
            deals = [Opening(Route(table.config, game.seed)) for game in games]
            return self.play(reference, random, deals, length)
        unfinished = {
            seat.game: max(0, int(seat.effort))
            for seat in seats
            if not seat.watcher.route.ended and seat.game.moves != []
        }
        return Round(table, games, [seat.watcher.route for seat in seats], reach, unfinished)

    def tour(self, reference: Connection, random: Random) -> Iterator[Round]:
        """A few new games on each of many configs, since some rules are in play on only a few of them."""
        configs = self.pool.configs
        for config in random.sample(configs, min(len(configs), _CONFIGS_A_TOUR)):
            openings = [Opening(Route(config, self.pool.seed(random))) for _ in range(_GAMES_A_VISIT)]
            yield self.play(reference, random, openings, self.suite.settings.commands)

    def play_on(self, reference: Connection, random: Random, played: Round) -> Iterator[LongGame]:
        """Go on with a round's games in strides, from which the player learns nothing."""
        if not played.table.fault:
            strider = Strider(played.table, reference, self._repertoire(played.table), random)
            worked = chain.from_iterable(route.commands for route in played.routes)
            yield from strider.play(played.unfinished, worked, played.reach.tried.total())

    def _repertoire(self, table: Table) -> Repertoire:
        return Repertoire(self.kinds, self.guesser, self._drawn(encoded(table.config)), self._offered)

    def _sort_drawn(self, config: bytes) -> dict[str, list[Json]]:
        drawn: dict[str, list[Json]] = {}
        for command in self.pool.commands_for(decoded(config)):
            drawn.setdefault(self.kinds(command), []).append(command)
        return drawn

    def _watcher(self, route: Route, state: Json, reach: Reach, *, saves: bool) -> Watcher:
        # The archive tells configs apart by identity, which is far quicker than comparing them.
        route.config = self._configs.setdefault(encoded(route.config), route.config)
        return Watcher(self.suite, self.kinds, self.archive, self.guesser, reach, route, state, saves=saves)
