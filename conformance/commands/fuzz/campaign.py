"""One suite's fuzzing as numbered batches, which are summed in order so that any worker may play any."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from ...core.cases import Case
from ...core.errors import InputError
from ...execution.comparator import MAX_FAULTS
from ...execution.mismatch import Mismatch
from ...execution.tally import Tally
from ...project.suite import Suite
from ...session.loop import RunLoop
from ...session.workers import Shard, Workers
from ...triage.grouping import worth_following
from .batch import FEWEST_BATCHES, Batch, Task

_SMALLEST_BATCH = 8
"""Fewer cases would not pay for copying what the search knows."""
_SMALLEST_FULL_BATCH = 200
"""With fewer, a batch ends before its search has learnt anything."""
_DISCOVERIES_A_CAMPAIGN = 40
"""A fifth of those that a suite keeps, so that one run cannot replace them all."""
_SHARE_FOR_SHRINKING = 0.25
"""Of a time limit, what is kept back once something has failed. No batch plays for longer than this."""


@dataclass
class Campaign:
    """Hands out one suite's batches, and adds up their results."""

    suite: Suite
    names: Sequence[str]
    """The reference, then the implementations to compare with it."""
    seed: int
    cases: int | None
    """`None` for a campaign that only time will end."""
    usual: int
    """The cases that `certify` plays."""
    shard: Shard = field(default_factory=Shard)
    batches: int = 0
    """How many are done."""
    tally: Tally = field(default_factory=Tally)
    finished: bool = False
    discoveries: list[Case] = field(default_factory=list)
    sample: list[Case] = field(default_factory=list)
    """Some games of the first batches, for measuring coverage."""
    _discovered: set[str] = field(default_factory=set)
    _reserve: float = 0
    _cut_short: bool = False
    """Whether a batch of a campaign with a number of cases ran out of time. No later one then counts."""

    def __post_init__(self) -> None:
        if self.cases is not None and (batches := -(-self.cases // self._batch_size)) < self.shard.count:
            raise InputError(
                f"the {self.cases:,} cases of {self.suite.name} are too few for {self.shard.count} shards",
                f"Give more --cases, or use at most {batches}.",
            )

    @property
    def active(self) -> list[str]:
        """The implementations that have not been given up on."""
        return [name for name in self.names if self.tally.faults[name] < MAX_FAULTS]

    def run(
        self,
        workers: Workers[Task, Batch],
        loop: RunLoop,
        seen: Callable[[Sequence[Mismatch]], None] = lambda _: None,
    ) -> None:
        """Play until the cases or the time are used up, or nobody is left to compare.

        After each batch, `seen` is told of the mismatches so far.
        """
        self._reserve = _SHARE_FOR_SHRINKING * (loop.deadline - time.time()) if loop.deadline else 0
        # The batches keep the time themselves, so those in flight are waited for, and nothing is lost.
        with closing(RunLoop().in_order(workers.submit, self._tasks(loop), workers.width)) as batches:
            for batch in batches:
                self._take(batch)
                seen(self.tally.mismatches)
                loop.progress(f"fuzzing {self.suite.name}: {self.tally.cases:,} cases")
                if not self._can_compare():
                    break
        self.finished = self.cases is None or not self._can_compare() or next(self._sizes(), None) is None

    def _can_compare(self) -> bool:
        return self.suite.reference in self.active and len(self.active) >= min(2, len(self.names))

    @property
    def _batch_size(self) -> int:
        """A batch learns as it plays and then forgets, so a long campaign has long batches."""
        size = max(min(_SMALLEST_FULL_BATCH, 2 * self.usual), self.usual // FEWEST_BATCHES, _SMALLEST_BATCH)
        if self.cases is not None:
            size = min(size, max(_SMALLEST_BATCH, -(-self.cases // FEWEST_BATCHES)))
        return size

    def _sizes(self) -> Iterator[tuple[int, int]]:
        """The index of each batch that is still to be played, and its number of cases."""
        size = self._batch_size
        for index in itertools.count(
            self.shard.index - 1 + self.batches * self.shard.count, self.shard.count
        ):
            if (cases := size if self.cases is None else min(size, self.cases - index * size)) <= 0:
                return
            yield index, cases

    def _tasks(self, loop: RunLoop) -> Iterator[Task]:
        for number, (index, cases) in enumerate(self._sizes()):
            failed = {mismatch.implementation for mismatch in self.tally.mismatches}
            deadline = loop.deadline and loop.deadline - (self._reserve if failed else 0)
            task = Task(
                self.suite.name, self.seed, index, cases, self.active, deadline, index * self._batch_size
            )
            if (number and task.late) or not self._can_compare():
                return
            if self.cases is None:
                yield replace(task, seconds=self._reserve, failed=failed, first=not number)
            else:  # Only whole batches count, so without the first a resumed campaign might never get on.
                yield task if number else replace(task, deadline=None)

    def _take(self, batch: Batch) -> None:
        self._cut_short |= batch.late and self.cases is not None
        if self._cut_short:
            batch = Batch(Tally(mismatches=batch.tally.mismatches))
        # A batch that was already in flight may include an implementation that has since been left out.
        active, tally = self.active, batch.tally
        total = self.tally + replace(
            tally,
            ran=Counter({name: tally.ran[name] for name in active}),
            faults=Counter({name: tally.faults[name] for name in active}),
            mismatches=[mismatch for mismatch in tally.mismatches if mismatch.implementation in active],
        )
        self.tally = replace(total, mismatches=worth_following(total.mismatches))
        self.batches += not self._cut_short
        self.sample += batch.sample if self.batches <= FEWEST_BATCHES else ()
        for case, features in batch.discoveries:
            if not features <= self._discovered and len(self.discoveries) < _DISCOVERIES_A_CAMPAIGN:
                self._discovered |= features
                self.discoveries.append(case)
