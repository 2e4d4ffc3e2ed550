"""Playing a case on a port and its reference, and sorting its steps into passing and failing ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...comparison.outcomes import agree, divergence
from ...core.cases import Case
from ...core.failure import Aspect, Failure
from ...core.values import ABSENT, Json
from ...coverage.counter import CountingAdapter, Run
from ...project.suite import Suite
from ...transport.protocol import AdapterFault, Request, Saved

# Cost is counted in traced steps, in rough proportion to time.
_COST_OF_A_CASE = 6
_COST_OF_AN_UNTRACED_COMMAND = 0.2
_ORDINARY_STATE_BYTES = 5000  # A state of twice this size, with its points, counts as two.
_MOST_BREAKDOWNS = 2
"""Each costs a new process, and perhaps a timeout."""


class Experiment(NamedTuple):
    """A case to play, and how. The reference adds a legal move for each pick, which the port plays too."""

    case: Case
    first: int = 0
    """The first step to trace."""
    saved: Saved | None = None
    """The state at that step, where both sides can go on from it."""
    picks: Sequence[int] = ()


class Step(NamedTuple):
    """One step of a game, with the points that it ran on each side."""

    port: Sequence[int]
    reference: Sequence[int]
    case: Case
    number: int
    states: Sequence[Json]
    """The reference's, from step `first` on. There are none in a case that it refused."""
    first: int

    def state(self, steps_back: int = 0) -> Json:
        """The reference's state after this step or an earlier one, or `ABSENT`."""
        index = self.number - self.first - steps_back
        return self.states[index] if 0 <= index < len(self.states) else ABSENT


class Observation(NamedTuple):
    """The steps of an experiment. They end at the first that fails, if one does."""

    passing: Sequence[Step] = ()
    failing: Step | None = None
    failure: Failure | None = None


@dataclass
class Pair:
    """A port and its reference, on processes that count what they run if they can."""

    suite: Suite
    port: CountingAdapter
    reference: CountingAdapter
    cost: float = 0
    """The cost of all that has been played."""
    breakdowns: int = 0

    @property
    def works(self) -> bool:
        """Whether the adapters have broken down seldom enough to be asked for more."""
        return self.breakdowns < _MOST_BREAKDOWNS

    @property
    def picks(self) -> bool:
        """Whether the reference can choose legal moves."""
        return self.reference.connection.hello().can(self.suite.name, "picks")

    @property
    def restores(self) -> bool:
        """Whether both sides can go on from the reference's states."""
        sides = self.port.connection, self.reference.connection
        allowed = self.suite.may_restore(*(one.implementation.name for one in sides))
        return allowed and all(one.hello().can(self.suite.name, "restore") for one in sides)

    def observe(self, experiment: Experiment, aspect: Aspect | None = None) -> Observation:
        """Play an experiment, and sort its steps into passing and failing ones.

        There are none if an adapter breaks down, or the sides have parted by the first traced step. What runs
        after the last state counts as a step too, unless the `aspect` in question is a step's.
        """
        try:
            case, expected, actual = self._play(experiment, moves=aspect == "moves")
        except AdapterFault:
            self.breakdowns += 1
            return Observation()
        name, first = self.port.connection.implementation.name, experiment.first
        ours, theirs = ((*run.steps, run.rest) for run in (expected, actual))
        failure, end = None, min(len(ours), len(theirs)) - (aspect in ("state", "draws"))
        if not agree(self.suite, expected.outcome, actual.outcome, name):
            failure = divergence(self.suite, name, case, expected.outcome, actual.outcome, first)
            end = self._failing_index(failure, first, expected, actual)

        def step(index: int) -> Step:
            ran = (lists[min(index, len(lists) - 1)] for lists in (theirs, ours))
            return Step(next(ran), next(ran), case, first + index, expected.outcome.states, first)

        # The first list of a later step also holds all that led there.
        passing = [step(index) for index in range(first > 0, end)]
        shown = failure and (end or not first)
        return Observation(passing, step(end), failure) if shown else Observation(passing)

    def _play(self, experiment: Experiment, *, moves: bool) -> tuple[Case, Run, Run]:
        case, first, saved, picks = experiment
        start, skipped = ({"state": saved}, first) if saved else ({"seed": case.seed}, 0)
        fields = {**start, "commands": case.commands[skipped:]}
        request = Request(case.suite, case.config, [fields], trace=True, first=first - skipped, moves=moves)
        self.cost += _COST_OF_A_CASE + _COST_OF_AN_UNTRACED_COMMAND * (first - skipped)
        [expected] = self.reference.play(
            request.with_cases([{**fields, "picks": picks}]) if picks else request
        )
        case = replace(case, commands=[*case.commands, *expected.outcome.picked])
        [actual] = self.port.play(request.with_cases([{**start, "commands": case.commands[skipped:]}]))
        self.cost += max(len(case.commands) - first, self.reference.reply_bytes / _ORDINARY_STATE_BYTES)
        return case, expected, actual

    @staticmethod
    def _failing_index(failure: Failure, first: int, expected: Run, actual: Run) -> int:
        """A failure's place among a run's lists. A digest, moves and a refusal follow the last state."""
        if failure.step is not None and failure.aspect in ("state", "draws"):
            return failure.step - first
        if failure.aspect != "error":
            return len(expected.steps)
        counted = [len(run.steps) for run in (expected, actual) if run.outcome.error and run.rest]
        return min(counted, default=max(len(expected.steps), len(actual.steps), 1) - 1)
