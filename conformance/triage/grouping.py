"""Groups the mismatches and failures that look like one fault, and keeps the smallest of each."""

from collections.abc import Iterable
from math import inf

from ..comparison.outcomes import same_fault
from ..core.failure import Failure
from ..core.values import compact
from ..execution.mismatch import Mismatch

MAX_MISMATCHES = 6
"""For one implementation in one suite. More could show more faults in a run, but each costs a shrinking."""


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
    """Keep one failure of each fault, in order of appearance: one with a cause, and then the smallest."""
    groups: list[Failure] = []
    for failure in failures:
        for index, other in enumerate(groups):
            if _one_fault(failure, other):
                groups[index] = min(other, failure, key=lambda one: (one.cause is None, case_size(one)))
                break
        else:
            groups.append(failure)
    return groups


def _one_fault(a: Failure, b: Failure) -> bool:
    if a.cause and b.cause:
        return (a.implementation, a.suite, a.cause.id) == (b.implementation, b.suite, b.cause.id)
    return same_fault(a, b)


def case_size(failure: Failure) -> tuple[int, ...]:
    """A key that orders failures by their earlier cases, then their commands, then the length of the text."""
    case = failure.case
    return (len(case.before), len(case.commands), len(compact(case.to_json()))) if case else ()
