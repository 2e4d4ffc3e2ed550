"""Naming the cause of a failure, where the evidence shows one. A wrong cause is worse than none."""

from ...core.report import Cause
from ...project.hooks import blame_hooks
from .circumstances import circumstance
from .evidence import Evidence
from .experiments import Lab
from .ordering import removal_while_iterating, reordered_ties, shared_container, swapped_draws, text_sort
from .representation import misrepresented, nil_container
from .rounding import rounding
from .spelling import misspelled
from .truthiness import falsy_zero, inherited_name
from .widths import narrow_intermediate, narrow_result

__all__ = ["Evidence", "diagnose"]

# The more exact a test, the earlier it comes.
_EXPERIMENTS = (
    nil_container,
    text_sort,
    narrow_intermediate,
    rounding,
    reordered_ties,
    removal_while_iterating,
    shared_container,
    swapped_draws,
    falsy_zero,
)


def diagnose(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if failure.case is None or failure.kind not in ("divergence", "nondeterminism", "crash"):
        return None
    lab = Lab(evidence, failure.case)
    if cause := circumstance(lab):
        return cause
    if failure.kind != "divergence":
        return inherited_name(lab)
    return (
        _from_hook(evidence)
        or inherited_name(lab)
        or misrepresented(evidence.suite, failure)
        or misspelled(failure)
        or narrow_result(lab)
        or _from_experiments(lab)
    )


def _from_hook(evidence: Evidence) -> Cause | None:
    hook = evidence.suite.hook("causes", "diagnose")
    with blame_hooks(evidence.suite.folder):
        return hook(evidence) if hook else None


def _from_experiments(lab: Lab) -> Cause | None:
    if lab.failure.aspect != "state" or not lab.diverges(lab.case):
        return None
    return next(filter(None, (experiment(lab.renewed()) for experiment in _EXPERIMENTS)), None)
