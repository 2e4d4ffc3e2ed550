"""A beam search for a shorter game with the same failure, for games in which each command needs the last.

All the games in the beam grow by one command at a time, so the first that fails is the shortest found. Those
go on that have passed the failing case's milestones. Nothing says which of them the failure needs, so each
place in the beam is given out by a random ranking of its own, which is known as lexicase selection.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby, islice, pairwise
from operator import and_, or_
from random import Random

from ...core.cases import Case, Outcome
from ...core.schemas import Schema
from ...core.states import States
from ...core.values import Json, encoded, replaced, walk
from ...search.facts import Facts
from ...search.gauges import gauges_of
from ...search.profile import Profile
from ...search.profiler import Profiler
from ...transport.protocol import AdapterFault, Saved
from .milestones import Milestones
from .predicate import SameFault
from .proposals import Proposer
from .shrinker import Shrinker

_SHARES_LOWERED = (1, None, 0.6)
"""The configs to search in turn: with every number lowered, the case's own, and with some numbers raised."""
_MOST_CONFIG_PARTS = 30
"""Settings come first in a config. Changing the tables that follow would make another game of it."""

_NARROWEST, _WIDEST = 6, 100
"""A narrower beam dies out, and a wider one gains less than a second search would."""
_SHARE_OF_THE_EFFORT = 1 / 4
"""For one search, which leaves enough to start again. One that has taken twice as much is given up."""
_USUAL_BRANCHES = 6  # The commands tried in a state, of which `proposals` gives up to nine legal ones.
_USUAL_DEPTH = 160
"""A case that is longer than this has mostly wandered, so the width is planned for a way this long."""
_DEPTH_IN_REAL_TIME = 80
"""Commands are held for as many steps as make a case this deep, if its own are held as long."""
_SEEDS_A_PLACE = 3
"""The set-up decides much of how short a game can be, and costs only one state to look at."""
_SHARE_BY_SEED = 0.7
"""With no map to explore, variety comes from the set-up. So these places each go to a seed drawn by lot."""
_CLOSE_LOOKS = 3
"""If these do not fail from their seeds, the rest of a step's suspects will hardly do so."""
_PATIENCE = 25
"""The steps with no new milestone after which a search is lost. It is enough to cross a level."""
_STEPS_TO_PROFILE = 80
"""The profiler needs this many, so it is shown a short case more than once."""


def reroute(shrinker: Shrinker, predicate: SameFault, random: Random) -> None:
    """Search for a shorter game than the shrinker's, until each kind of config has been tried in vain."""
    shares = [*_SHARES_LOWERED]
    while shares and len(shrinker.case.commands) > 1 and (states := predicate.states(shrinker.case)):
        config, share = shrinker.case.config, shares.pop(0)
        if share is not None:
            config = _with_extremes(predicate.suite.config, config, share, random)
        try:
            found = _Beam(shrinker, predicate, states, random).search(config)
        except AdapterFault:
            return
        if found:
            shrinker.shorten()
            shares = [None, *_SHARES_LOWERED[::2]]


def _with_extremes(schema: Schema, config: Json, share_lowered: float, random: Random) -> Json:
    """The config with each number as near to 0 as it may be, or else up to five times as large.

    The shortest way is often on the smallest map, or with the most to spend.
    """
    for keys, part in islice(walk(config), _MOST_CONFIG_PARTS):
        if type(part) is int:
            beyond = 0 if random.random() < share_lowered else 5 * (part or 1)
            trial = beyond
            while trial != part:
                if schema.admits(moved := replaced(config, keys, trial)):
                    config, part = moved, trial
                else:
                    beyond = trial
                trial = part + int((beyond - part) / 2)
    return config


@dataclass(eq=False, slots=True)
class _Game:
    """A game in the beam."""

    case: Case
    state: Json
    facts: Facts
    passed: int = 0
    """The events among its `milestones`."""
    milestones: int = 0
    cell: Hashable = None
    """Where its player is, and with what achieved. Games that have one cell are much the same."""


class _Beam:
    """One search, from step 0, for a game that fails sooner than the shrinker's case."""

    def __init__(
        self, shrinker: Shrinker, predicate: SameFault, states: Sequence[Json], random: Random
    ) -> None:
        self._shrinker = shrinker
        self._predicate = predicate
        self._random = random
        self._case = case = shrinker.case
        self._suite = predicate.suite
        compared = [*map(self._suite.comparable, states)]
        endings = [side for frame in predicate.best.frames[-1:] for side in (frame.expected, frame.actual)]
        self._milestones = Milestones(compared, [*map(self._suite.comparable, endings)], predicate.best.paths)
        self._proposer = Proposer(self._suite.command, case.commands, states, random)
        self._profile = _profile_of(compared)
        self._proven: defaultdict[str, dict[bytes, Json]] = defaultdict(dict)
        """By seed, the commands that have led to a new state."""
        self._proven[str(case.seed)] = {encoded(command): command for command in case.commands}
        self._seen: set[int] = set()
        self._visits: Counter[Hashable] = Counter()

        length, runs = len(case.commands), sum(1 for _ in groupby(case.commands))
        self._hold = max(1, length // max(runs, _DEPTH_IN_REAL_TIME)) if self._profile.real_time else 1
        """For how many steps each command is repeated."""
        depth = min(length / self._hold, _USUAL_DEPTH)
        cost = (
            depth * _USUAL_BRANCHES * predicate.cost_of(self._hold * (1 if predicate.resumes else depth / 2))
        )
        self._width = int(min(max(_SHARE_OF_THE_EFFORT * predicate.effort / cost, _NARROWEST), _WIDEST))

    def search(self, config: Json) -> bool:
        """Search on one config, and say whether the shrinker now has a shorter case."""
        games, reached, waited = [*self._set_ups(config)], 0, 0
        reserve = (1 - 2 * _SHARE_OF_THE_EFFORT) * self._predicate.effort
        for _ in range((len(self._case.commands) - 1) // self._hold):
            children, suspects = self._grown(games)
            if any(map(self._shrinker.attempt, suspects[:_CLOSE_LOOKS])):
                return True
            now = reduce(or_, (child.milestones for child in children), reached)
            reached, waited = now, waited + 1 if now == reached else 0
            if not children or waited > _PATIENCE or self._predicate.effort < reserve:
                break
            games = [*self._selected(children)]
        return False

    def _set_ups(self, config: Json) -> Iterator[_Game]:
        random = self._random
        others = [
            random.randrange(1, 10 ** random.randint(2, 6)) for _ in range(_SEEDS_A_PLACE * self._width)
        ]
        seeds = [self._case.seed, *filter(self._suite.seed.admits, others)]
        cases = [replace(self._case, config=config, seed=seed, commands=[]) for seed in seeds]
        for case, outcome in zip(cases, self._predicate.last_outcomes(cases), strict=True):
            if self._is_new(outcome):
                yield _Game(case, state := outcome.states[0], Facts(self._suite.comparable(state)))

    def _grown(self, games: Sequence[_Game]) -> tuple[list[_Game], list[Case]]:
        """The games that one more command makes of these, and the cases that seem to show the fault."""
        parents, cases, saves, children, suspects = [], [], [], [], []
        here = [Saved(game.state, game.case, len(game.case.commands)) for game in games]
        for game, saved, moves in zip(games, here, self._predicate.moves_at(here), strict=True):
            proven = [*self._proven[str(game.case.seed)].values()] if moves is None else ()
            for command in self._proposer.commands(game.state, moves, proven):
                parents.append(game)
                saves.append(saved)
                cases.append(replace(game.case, commands=[*game.case.commands, *[command] * self._hold]))
        for game, case, (ours, theirs) in zip(
            parents, cases, self._predicate.both(cases, saves), strict=True
        ):
            if not self._predicate.agree(ours, theirs):
                suspects += [case] * self._predicate.looks_the_same(case, ours, theirs)
            elif self._is_new(ours):
                children.append(self._child(game, case, ours.states[0]))
                self._proven[str(case.seed)][encoded(case.commands[-1])] = case.commands[-1]
        return children, suspects

    def _is_new(self, outcome: Outcome) -> bool:
        known = len(self._seen)
        self._seen.update(hash(bytes(text)) for text in States.of(outcome.states).texts)
        return len(self._seen) > known

    def _child(self, parent: _Game, case: Case, state: Json) -> _Game:
        facts, milestones = parent.facts.fork(), self._milestones
        events, _ = facts.follow(self._suite.comparable(state))
        passed = milestones.after(parent.passed, events)
        place = self._profile.place(gauges_of(facts.state)) if self._profile.axes else ""
        cell = (str(case.seed), passed & milestones.rare, place)
        return _Game(case, state, facts, passed, passed | milestones.held(facts), cell)

    def _selected(self, games: list[_Game]) -> Iterator[_Game]:
        """The games that go on. Of those that a ranking cannot tell apart, it is the least visited."""
        self._random.shuffle(games)
        seeds = [*{id(game.case.seed): game.case.seed for game in games}.values()]
        every = [game.milestones for game in games]
        rankings = self._milestones.rankings(reduce(or_, every) ^ reduce(and_, every), self._random)
        for ranking in islice(rankings, min(self._width, len(games))):
            best = games
            if not self._profile.axes and self._random.random() < _SHARE_BY_SEED:
                seed = self._random.choice(seeds)
                best = [game for game in games if game.case.seed is seed] or games
            for milestone in ranking:
                best = [game for game in best if game.milestones & milestone] or best
            chosen = min(best, key=lambda game: self._visits[game.cell])
            self._visits[chosen.cell] += 1
            games.remove(chosen)
            yield chosen


def _profile_of(states: Sequence[Json]) -> Profile:
    """Which fields are the player's position, and whether the game runs in real time."""
    profiler, gauges = Profiler(), [*map(gauges_of, states)]
    for before, after in [*pairwise(gauges)] * (1 + _STEPS_TO_PROFILE // len(states)):
        profiler.observe(before, after, gauges[0], 1)
    return profiler.profile
