"""Scoring things by how well they tell failing steps from passing ones."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from math import sqrt
from typing import NamedTuple, TypeVar

from .evidence import Steps
from .steps import Step

T = TypeVar("T", bound=Hashable)


class Spread(NamedTuple):
    """How something, such as a branch or a name, is spread over the steps."""

    score: float
    """Ochiai's score, from 0 to 1. It is 1 for a thing that every failing step has and no other does."""
    failing: float
    """The share of the failing steps that have it."""
    passing: tuple[float, ...]
    """The same for the passing steps of the failing case and its variations, and for those of other games."""


def spreads(
    steps: Steps, things_of: Callable[[Step], Iterable[T]], sample: int | None = None
) -> dict[T, Spread]:
    """The spread of each thing that the first failing step has. A `sample` of the passing ones may do."""
    candidates = set(things_of(steps.failing[0]))

    def shares(some: Sequence[Step]) -> dict[T, float]:
        counts: Counter[T] = Counter()
        for step in some:
            counts.update(candidates.intersection(things_of(step)))
        return {one: counts[one] / len(some) for one in candidates}

    kinds = [some for some in (steps.near, steps.ordinary) if some]
    failing = shares(steps.failing)
    passing = [shares(some[:: 1 + len(some) // sample] if sample else some) for some in kinds]

    def spread(one: T) -> Spread:
        failed = failing[one] * len(steps.failing)
        passed = sum(share[one] * len(some) for share, some in zip(passing, kinds, strict=True))
        score = failed / sqrt(len(steps.failing) * (failed + passed))
        return Spread(score, failing[one], tuple(share[one] for share in passing))

    return {one: spread(one) for one in candidates} if kinds else {}
