"""One batch of a campaign. Its cases depend on nothing but the pool, the task and the reference."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from ...core.cases import Case
from ...core.reach import Finds
from ...generation.playing.games import Route
from ...generation.playing.player import Player
from ...generation.playing.selection import best_cases
from ...generation.redealing import redealt
from ...session.comparator import Comparator
from ...session.isolation import failure_of
from ...session.tally import Tally
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from ...triage.investigation import worth_following
from .rounds import ORIGIN, RoundCheck

_QUICK_ROUNDS_A_BATCH = 8
_GAMES_A_QUICK_ROUND = 4
_DISCOVERIES_A_BATCH = 4


@dataclass(frozen=True)
class Task:
    suite: str
    seed: int
    index: int
    cases: int
    names: Sequence[str]
    """The reference, then the implementations to compare with it."""
    deadline: float | None = None
    """For a campaign that only time will end: when to stop, by the wall clock."""
    cases_before: int = 0
    """Those of the campaign's earlier batches, in any shard."""

    @property
    def late(self) -> bool:
        return self.deadline is not None and time.time() > self.deadline


@dataclass(frozen=True)
class Batch:
    tally: Tally
    discoveries: Sequence[tuple[Case, frozenset[str]]] = ()
    """Its best cases, each with the features that it reaches and the campaign's starting points do not."""


def play_batch(task: Task, schooled: Player, connections: Mapping[str, Connection]) -> Batch:
    """Play rounds, each with one config, until the task's cases are used up. `schooled` is not changed."""
    suite, player = schooled.suite, schooled.fork()
    comparator = Comparator(suite, {name: connections[name] for name in task.names})
    tally = comparator.tally
    random = Random(f"{task.seed}/{task.suite}/{task.index}")
    strides = Random(f"{task.seed}/{task.suite}/{task.index}/strides")
    quick = suite.settings.quick and not suite.settings.trace
    routes: list[Route] = []
    left, finds = task.cases, Finds()
    while left and suite.reference in comparator.active and len(comparator.active) >= min(2, len(task.names)):
        known = len(player.archive.counts)
        try:
            played = player.play_round(
                connections[suite.reference], random, min(left, _GAMES_A_QUICK_ROUND) if quick else left
            )
        except AdapterFault as fault:  # It could not even be started again.
            comparator.blame(failure_of(fault, suite.reference, suite.name), ORIGIN)
            continue
        check = RoundCheck(comparator, played)
        check.games()
        for long_game in player.play_on(connections[suite.reference], strides, played):
            check.long_game(long_game)
            if task.late or suite.reference not in comparator.active:
                break
        left -= len(played.games)
        routes += played.fruitful_routes
        if quick:
            most = min(left, task.cases // _QUICK_ROUNDS_A_BATCH)
            for request in redealt(played, player.pool, random, most):
                check.last_states(request)
                left -= len(request.cases)
        finds.note(islice(player.archive.counts, known, None), task.cases_before + task.cases - left)
        if task.late:
            break
    tally.reach.finds = finds
    tally.mismatches = worth_following(tally.mismatches)
    return Batch(tally, _discoveries(routes, player, schooled))


def _discoveries(
    routes: Sequence[Route], player: Player, schooled: Player
) -> list[tuple[Case, frozenset[str]]]:
    known = schooled.archive.counts
    fresh = [
        replace(route, finds=[(at, one) for at, one in route.finds if type(one) is str and one not in known])
        for route in routes
    ]
    best = islice(best_cases(player.suite.name, fresh, player.archive, set()), _DISCOVERIES_A_BATCH)
    return [(case, frozenset(map(str, features))) for case, features in best]
