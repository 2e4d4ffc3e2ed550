"""Fuzzing a surviving mutant against the reference, for a case that would kill it."""

from dataclasses import replace

from ...core.cases import Case
from ...generation.pool import FIXED_SEED, Pool
from ...project.project import Implementation
from ...project.suite import Suite
from ...session.session import Plan
from ...triage.reproducer import Examiner
from ...triage.shrinking import shrink
from ..fuzz.batch import Task, play_batch

_BATCHES = 30
"""Each is a sixth of what `certify` fuzzes."""


def killing_case(plan: Plan, suite: Suite, pool: Pool, mutant: Implementation) -> Case | None:
    name = f"{suite.reference} mutant"
    plan = replace(plan, implementations={**plan.implementations, name: replace(mutant, name=name)})
    with Examiner(plan, suite, name) as examiner:
        connections = {suite.reference: examiner.reference, name: examiner.subject}
        for index in range(_BATCHES):
            task = Task(suite.name, FIXED_SEED, index, max(1, suite.settings.cases // 6), [*connections], ())
            for lead in play_batch(task, suite, pool, connections).leads:
                # A vector is one case by itself, so the lead must hold without those that came before it.
                failure = lead.case and examiner.examine(replace(lead.case, before=()), soundness=False)
                if failure and failure.implementation == name:
                    # Each step of shrinking a hang would wait out the timeout.
                    return (failure if failure.kind == "timeout" else shrink(examiner, failure)).case
    return None
