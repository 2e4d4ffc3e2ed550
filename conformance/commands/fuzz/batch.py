"""One batch of a campaign. Its cases depend on nothing but the pool, the task and the reference."""

import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice
from random import Random

from ...core.cases import Case
from ...core.reach import Finds
from ...execution.checks import ORIGIN, check_round
from ...execution.comparator import Comparator
from ...execution.isolation import failure_of
from ...execution.tally import Tally
from ...search.engine import Search
from ...search.feedback import Events
from ...search.knowledge import Knowledge
from ...search.routes import Route
from ...search.selection import best_positions
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from ...triage.grouping import worth_following

FEWEST_BATCHES = 8
"""A campaign has at least this many, and between them they play all the stored routes."""
SAMPLED_SHARE = 0.05
"""Of a batch's commands. Counting them, the vectors and the discoveries must add little to `certify`."""

_FEWEST_ROUNDS = 12
"""A round has one config, so a batch needs several to have variety."""
_ROUNDS_A_THOROUGH_CHECK = 12
"""Playing from seeds, restoring and validating cost several times what a round does."""
_DISCOVERIES_A_BATCH = 4
"""Each goes back to the parent process, and the best few have most of what is new."""
_OVERHEAD_OF_A_DISCOVERY = 300
"""Each counts as this many commands longer, so that a few rich games win over many tiny ones."""


@dataclass(frozen=True)
class Task:
    """What a worker needs to know to play one batch."""

    suite: str
    seed: int
    index: int
    cases: int
    names: Sequence[str]
    """The reference, then the implementations to compare with it."""
    deadline: float | None = None
    """When to stop, by the wall clock."""
    cases_before: int = 0
    """Those of the campaign's earlier batches, in any shard."""
    seconds: float | None = None
    """In a campaign that only time will end: the longest that the batch may keep its findings to itself."""
    failed: Collection[str] = ()
    """In such a campaign, the first failure of anybody else ends the batch, so that it is shown at once."""
    first: bool = False
    """A run's first batch plays one round however late it is."""

    @property
    def late(self) -> bool:
        """Whether its deadline has passed."""
        return self.deadline is not None and time.time() > self.deadline


@dataclass(frozen=True)
class Batch:
    """What came of one batch."""

    tally: Tally
    discoveries: Sequence[tuple[Case, frozenset[str]]] = ()
    """Its best cases, each with the cells that it reaches and the campaign's starting points do not."""
    late: bool = False
    """Whether the deadline came before its last case."""
    sample: Sequence[Case] = ()
    """Some of its games, spread evenly, for measuring coverage."""


def play_batch(task: Task, known: Knowledge, connections: Mapping[str, Connection]) -> Batch:
    """Play and compare rounds until the task's cases are used up. `known` is not changed."""
    suite, knowledge = known.suite, known.fork()
    comparator = Comparator(suite, {name: connections[name] for name in task.names})
    tally, random = comparator.tally, Random(f"{task.seed}/{task.suite}/{task.index}")
    events = knowledge.archives[Events.name].cells
    left, finds, search, late = task.cases, Finds(), None, False
    stored, longest = _stored(task, known), FEWEST_BATCHES * task.cases * suite.settings.commands
    sample: list[Case] = []
    began, sampled = time.time(), 0
    for number in count():
        if left and task.late and (number or not task.first):
            late = True
            break
        if (
            not left
            or suite.reference not in comparator.active
            or len(comparator.active) < min(2, len(task.names))
        ):
            break
        before = len(events)
        try:
            search = search or Search(knowledge, connections[suite.reference], random)
            if number < len(stored):
                played = search.play_stored(stored[number])
            else:
                played = search.play_round(min(left, _games(task, task.cases - left, began)), longest)
        except AdapterFault as fault:  # It could not even be started again.
            comparator.blame(failure_of(fault, suite.reference, suite.name), ORIGIN)
            continue
        check_round(comparator, played.round, thorough=number % _ROUNDS_A_THOROUGH_CHECK == 0)
        if not played.round.fault:
            tally.reach.add(played.reach)
        left -= len(played.round.games)
        if sampled < SAMPLED_SHARE * tally.commands and not played.round.fault:
            game = played.round.games[0]
            sample.append(Case(suite.name, played.round.config, game.seed, game.commands))
            sampled += len(game.commands) + 1
        finds.note(islice(reversed(events), len(events) - before), task.cases_before + task.cases - left)
        if _has_news(task, tally, began):
            break
    tally.reach.finds = finds
    tally.mismatches = worth_following(tally.mismatches)
    return Batch(tally, _discoveries(knowledge, known), late, sample)


def _games(task: Task, played: int, began: float) -> int:
    """The size of the next round. Where only time counts, it is planned for half of the time that is left."""
    usual = max(2, task.cases // _FEWEST_ROUNDS)
    if task.seconds is None or task.deadline is None:
        return usual
    now = time.time()
    return max(2, min(usual, int(played * (task.deadline - now) / 2 / max(now - began, 1e-6))))


def _has_news(task: Task, tally: Tally, began: float) -> bool:
    if task.seconds is None:
        return False
    return time.time() - began > task.seconds or any(
        one.implementation not in task.failed for one in tally.mismatches
    )


def _stored(task: Task, known: Knowledge) -> Sequence[Route]:
    """The batch's part of the stored routes. They never take more than half of its cases."""
    part, total = task.index % FEWEST_BATCHES, len(known.stored)
    return known.stored[total * part // FEWEST_BATCHES : total * (part + 1) // FEWEST_BATCHES][
        : task.cases // 2
    ]


def _discoveries(knowledge: Knowledge, known: Knowledge) -> list[tuple[Case, frozenset[str]]]:
    best = best_positions(knowledge.archives, known.cells(), overhead=_OVERHEAD_OF_A_DISCOVERY)
    return [
        (position.case(known.suite.name), frozenset(map(" ".join, cells)))
        for position, cells in islice(best, _DISCOVERIES_A_BATCH)
    ]
