"""The loop that tries smaller cases against a predicate, and keeps those that still fail."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Protocol

from ...core.cases import Case
from ...core.values import Json, encoded
from . import passes

# Batches start small, since a success makes the rest of one stale, and double while nothing is found.
_FIRST_BATCH = 2
_LARGEST_BATCH = 256
_COMMANDS_SIMPLIFIED = 30  # A longer case is hard to read whatever its values are.

Pass = Callable[[Case], Iterator[Case]]


class Predicate(Protocol):
    """What the shrinker asks of whoever plays the cases."""

    def failing(self, case: Case) -> Case | None:
        """The case, or the part of it that is needed, if it shows the fault."""

    def suspects(self, cases: Sequence[Case]) -> Iterable[Case]:
        """The cases that are worth a closer look, found as cheaply as can be."""

    def idle_steps(self, case: Case) -> Sequence[int]:
        """The indices of the commands that do nothing."""

    def legal_moves(self, case: Case, step: int) -> Sequence[Json]:
        """The legal moves after `step` commands, or none if they are not known."""

    @property
    def screens(self) -> bool:
        """Whether `suspects` is so cheap that thousands of unlikely cases can be tried."""


class Shrinker:
    """Applies the passes to a case. `case` is the smallest that fails so far, so it may stop at any time."""

    def __init__(self, case: Case, predicate: Predicate) -> None:
        self.case = case
        self._predicate = predicate
        self._tried: set[int] = set()

    def shorten(self) -> None:
        """Remove what is plainly not needed."""
        self.attempt(self.case)
        self.exhaust(passes.fewer_earlier_cases)
        self.attempt(passes.without(self.case, self._predicate.idle_steps(self.case)))
        while self.exhaust(passes.without_runs) or self.exhaust(passes.without_groups):
            pass

    def run(self) -> None:
        """Go through every pass, the cheap ones first, until none makes the case smaller."""
        while True:
            self.shorten()
            if self._predicate.screens and self.exhaust(passes.without_pairs):
                continue
            changed = self.exhaust(passes.summed)
            changed |= self.exhaust(passes.simpler_seeds)
            changed |= self._simplify(None)
            for index in reversed(range(min(len(self.case.commands), _COMMANDS_SIMPLIFIED))):
                changed |= self._simplify(index)
            if not (changed or (self._predicate.screens and self.exhaust(passes.reduced_together))):
                return

    def attempt(self, case: Case) -> bool:
        """Keep a case if it fails, and say whether it did."""
        if (failing := self._predicate.failing(case) if self._is_new(case, "closely") else None) is None:
            return False
        self.case = failing
        return True

    def exhaust(self, candidates: Pass) -> bool:
        """Go through a pass once. After a success it goes on from the same place, with the smaller case."""
        start, position, size = self.case, 0, _FIRST_BATCH
        stream = candidates(self.case)
        while batch := list(islice(stream, size)):
            suspects = self._predicate.suspects([case for case in batch if self._is_new(case, "quickly")])
            if any(map(self.attempt, suspects)):
                size = max(_FIRST_BATCH, size // 4)
                stream = islice(candidates(self.case), position, None)
            else:
                position += len(batch)
                size = min(2 * size, _LARGEST_BATCH) if self._predicate.screens else 1
        return self.case is not start

    def _simplify(self, index: int | None) -> bool:
        """Simplify each part of a command, or of the config, in turn and shallow parts first."""
        start, position = self.case, 0
        while (candidates := passes.with_simpler_part(self.case, index, position)) is not None:
            position += not any(map(self.attempt, candidates))
        return self.case is not start

    def _is_new(self, case: Case, look: str) -> bool:
        """Whether a case has not had this kind of look. One that passed a quick one may get a close one."""
        known = len(self._tried)
        self._tried.add(hash((look, encoded(case.to_json()))))
        return len(self._tried) > known
