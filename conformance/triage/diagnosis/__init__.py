"""Naming the cause of a failure, where the evidence shows one. A wrong cause is worse than none."""

from dataclasses import replace

from ...core.differences import differences
from ...core.failure import Cause, Failure
from .circumstances import circumstance
from .decimals import cut_decimals
from .draws import draw_count
from .evidence import Evidence
from .experiments import Experiments
from .math_library import math_library
from .ordering import removal_while_iterating, reordered_ties, shared_container, text_sort
from .overflow import narrow_intermediate
from .representation import misrepresented, nil_container
from .rounding import rounding
from .signs import quotient_sign, remainder_sign
from .spelling import misspelled
from .swaps import swapped_draws
from .truthiness import falsy_zero, inherited_name
from .widths import narrow_result

__all__ = ["Evidence", "diagnose"]

# The more exact a test, the earlier it comes.
_EXPERIMENTS = (
    nil_container,
    text_sort,
    draw_count,
    narrow_intermediate,
    remainder_sign,
    rounding,
    quotient_sign,
    reordered_ties,
    removal_while_iterating,
    shared_container,
    swapped_draws,
    falsy_zero,
)


def diagnose(evidence: Evidence) -> Cause | None:
    """The cause of a failure, or `None` if the evidence shows none."""
    failure = _index_by_index(evidence.failure)
    evidence = replace(evidence, failure=failure)
    if failure.case is None or failure.kind not in ("divergence", "nondeterminism", "crash"):
        return None
    experiments = Experiments(evidence, failure.case)
    if cause := circumstance(experiments):
        return cause
    if failure.aspect in ("moves", "draws"):
        return None
    if failure.kind != "divergence":
        return inherited_name(experiments)
    return (
        _from_hook(evidence)
        or inherited_name(experiments)
        or misrepresented(evidence.suite, failure)
        or misspelled(failure)
        or math_library(failure)
        or cut_decimals(experiments)
        or narrow_result(experiments.renewed())
        or _from_experiments(experiments)
    )


def _index_by_index(failure: Failure) -> Failure:
    """The failure with its lists compared index by index, since a path is looked up on both sides."""
    if failure.aspect != "state" or not any(place.note for place in failure.differences):
        return failure
    last = failure.frames[-1]
    return replace(
        failure, differences=differences(last.expected, last.actual, failure.rules, lined_up=False)
    )


def _from_hook(evidence: Evidence) -> Cause | None:
    hook = evidence.suite.hook("causes", "diagnose")
    return hook(evidence) if hook else None


def _from_experiments(experiments: Experiments) -> Cause | None:
    if experiments.failure.aspect != "state" or not experiments.diverges(experiments.case):
        return None
    return next(filter(None, (experiment(experiments.renewed()) for experiment in _EXPERIMENTS)), None)
