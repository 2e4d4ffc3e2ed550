"""Groups the mismatches and failures that look like one fault, and keeps the smallest of each."""

from collections.abc import Iterable
from math import inf

from ..comparison.outcomes import same_fault
from ..core.failure import Failure
from ..execution.mismatch import Mismatch
from .shrinking.shrinker import size_of

MAX_MISMATCHES = 6
"""How many mismatches are followed for one implementation in one suite.

More could show more faults in one run, but each costs a shrinking.
"""


def worth_following(mismatches: Iterable[Mismatch]) -> list[Mismatch]:
    """Choose the shortest few mismatches of each implementation, with at most two that look alike."""
    kept: list[Mismatch] = []
    for mismatch in sorted(mismatches, key=_length):
        seen = mismatch.symptom
        own = [other.symptom for other in kept if other.implementation == mismatch.implementation]
        twins = sum(same_fault(seen, other) and seen.paths == other.paths for other in own)
        if len(own) < MAX_MISMATCHES and twins < (2 if seen.kind == "divergence" else 1):
            kept.append(mismatch)
    return kept


def _length(mismatch: Mismatch) -> float:
    case, step = mismatch.symptom.case, mismatch.symptom.step
    return inf if case is None else len(case.commands) if step is None else step


def unconfirmed(mismatches: Iterable[Mismatch]) -> list[Failure]:
    """Group mismatches into failures without running anything, for a run that was interrupted."""
    return grouped(mismatch.unconfirmed() for mismatch in mismatches)


def grouped(failures: Iterable[Failure]) -> list[Failure]:
    """Keep the smallest failure of each fault, in the order that the faults first appear."""
    groups: list[Failure] = []
    for failure in failures:
        for index, other in enumerate(groups):
            if _one_fault(failure, other):
                groups[index] = min(other, failure, key=failure_size)
                break
        else:
            groups.append(failure)
    return groups


def _one_fault(a: Failure, b: Failure) -> bool:
    if a.cause and b.cause:
        return (a.implementation, a.suite, a.cause.id) == (b.implementation, b.suite, b.cause.id)
    return same_fault(a, b)


def failure_size(failure: Failure) -> tuple[int, ...]:
    """Give the key by which failures are ranked: those with a cause come first, and then the smaller case."""
    return (failure.cause is None, *(size_of(failure.case) if failure.case else ()))
