"""Gathering failing and passing steps for the failures of one port."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

from ...comparison.outcomes import same_fault
from ...core.cases import Case
from ...core.failure import Failure
from ...generation.pool import Pool
from .experiments import Variations, ordinary_games
from .steps import Experiment, Observation, Pair, Step

_MOST_VARIATIONS = 200
"""A very short case has few, and would not use up the budget."""
_ENOUGH_FAILING_STEPS = 60
"""Few things that do not matter are still shared by so many."""


@dataclass(frozen=True)
class Steps:
    """Steps that show one fault, the first of them in the reported case, and steps that do not."""

    failing: Sequence[Step]
    near: Sequence[Step]
    """The passing steps of that case and its variations."""
    ordinary: Sequence[Step]
    """The passing steps of other games."""


@dataclass(frozen=True)
class Gatherer:
    """Gathers the steps of one port. It spends `budget` on ordinary games, and again on each failure."""

    pair: Pair
    pool: Pool
    budget: float
    window: int
    """How many steps of an ordinary game are traced. The failing case gets twice as many."""

    def steps(self, failure: Failure) -> Steps | None:
        """The steps that bear on a failure, or `None` if it needs a circumstance such as being restored."""
        assert failure.case
        pair, whole = self.pair, failure.case
        case = Case(whole.suite, whole.config, whole.seed, whole.commands[: failure.step])
        # These come first, so that what an engine does only once is not put down to the failure.
        ordinary = self._ordinary
        pair.breakdowns = 0
        own = pair.observe(Experiment(case, max(0, len(case.commands) - 2 * self.window)), failure.aspect)
        if not (own.failing and own.failure):
            return None
        random, end = Random(0), pair.cost + self.budget
        variations = Variations(pair.suite, self.pool, random, pair.picks, pair.restores)
        seen = own.failure
        failing, near, tried = [own.failing], [*own.passing], set()
        for _ in range(_MOST_VARIATIONS):
            if pair.cost >= end or not pair.works or len(failing) >= _ENOUGH_FAILING_STEPS:
                break
            # Varying the latest again leads ever further from all that does not matter.
            experiment = variations.of(random.choice(failing[-3:]))
            if (key := repr((experiment.case, experiment.picks))) in tried:
                continue
            tried.add(key)
            observed = pair.observe(experiment, failure.aspect)
            near += observed.passing
            failing += _alike(seen, [observed])
        return Steps(
            [*failing, *_alike(seen, ordinary)], near, [step for one in ordinary for step in one.passing]
        )

    @cached_property
    def _ordinary(self) -> list[Observation]:
        pair, observations = self.pair, []
        end = pair.cost + self.budget
        for experiment in ordinary_games(pair, self.pool, self.window, Random(0)):
            if pair.cost >= end or not pair.works:
                break
            observations.append(pair.observe(experiment))
        return observations


def _alike(failure: Failure, observations: Sequence[Observation]) -> list[Step]:
    return [
        one.failing
        for one in observations
        if one.failing and one.failure and same_fault(failure, one.failure)
    ]
