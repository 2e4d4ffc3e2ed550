"""One suite's campaign: numbered batches, played anywhere and taken in order, so that where cannot matter."""

import itertools
import time
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...project.suite import Suite
from ...session.comparator import MAX_FAULTS
from ...session.session import Progress, Session
from ...session.tally import Tally
from ...triage.investigation import worth_following
from .batch import Task
from .workers import Pending, Workers

_BATCHES_IN_A_SMALL_CAMPAIGN = 48


@dataclass(frozen=True)
class Shard:
    """Part `index`, counted from 1, of `count`."""

    index: int = 1
    count: int = 1


class Campaign:
    """`cases` may be `None`, for a campaign that only time will end. `batches` are already done."""

    def __init__(
        self,
        session: Session,
        suite: Suite,
        names: list[str],
        seed: int,
        cases: int | None,
        shard: Shard,
        batches: int = 0,
    ) -> None:
        self.session = session
        self.suite = suite
        self.names = names
        self.seed = seed
        self.cases = cases
        self.shard = shard
        self.batches = batches
        self.tally = Tally()
        self.finished = False

    @property
    def active(self) -> list[str]:
        return [name for name in self.names if self.tally.faults[name] < MAX_FAULTS]

    def run(self, workers: Workers, progress: Progress, seconds: float | None = None) -> None:
        """Play until the cases or the time are used up, or nobody is left to compare."""
        deadline = None if seconds is None else time.monotonic() + seconds
        tasks = self._tasks()
        flying: deque[Pending] = deque()
        try:
            while self.suite.reference in self.active and len(self.active) >= min(2, len(self.names)):
                flying.extend(map(workers.submit, itertools.islice(tasks, workers.width - len(flying))))
                if not flying:
                    self.finished = True
                    return
                self._take(flying.popleft().result())
                progress(f"fuzzing {self.suite.name}: {self.tally.cases:,} cases")
                if deadline is not None and time.monotonic() > deadline:
                    self.finished = self.cases is None or (not flying and next(tasks, None) is None)
                    return
        finally:
            for pending in flying:
                pending.cancel()

    def _tasks(self) -> Iterator[Task]:
        # Scouting a config costs as much as a few hundred cases, so a long campaign stays longer with each.
        size = max(1, self.suite.settings.cases // 2)
        if self.cases is not None:
            size = min(size, max(8, self.cases // _BATCHES_IN_A_SMALL_CAMPAIGN))
        for index in itertools.count(
            self.shard.index - 1 + self.batches * self.shard.count, self.shard.count
        ):
            cases = size if self.cases is None else min(size, self.cases - index * size)
            if cases <= 0:
                return
            restorers = [name for name in self.active if self.session.can(name, self.suite, "restore")]
            yield Task(self.suite.name, self.seed, index, cases, self.active, restorers)

    def _take(self, batch: Tally) -> None:
        # A batch that was already in flight may include an implementation that has since been given up on.
        active = self.active
        ran = Counter({name: batch.ran[name] for name in active})
        total = self.tally + replace(
            batch,
            ran=ran,
            mismatches=[mismatch for mismatch in batch.mismatches if mismatch.implementation in active],
        )
        self.tally = replace(total, mismatches=worth_following(total.mismatches))
        self.batches += 1
