"""Fuzzing a surviving mutant against the reference, for a case that would kill it."""

from dataclasses import replace

from ...core.cases import Case
from ...corpus.memory import cases_to_certify
from ...generation.pool import FIXED_SEED, Pool
from ...project.implementation import Implementation
from ...project.suite import Suite
from ...session.session import Session
from ...triage.reproducer import Reproducer
from ...triage.shrinking import shrink
from ..fuzz.batch import Task
from ..fuzz.workers import Worker

_BATCHES = 16  # Each is an eighth of what `certify` fuzzes, so a survivor gets twice as much.


def killing_case(session: Session, suite: Suite, pool: Pool, mutant: Implementation) -> Case | None:
    """A shrunk case on which the mutant differs from the reference, if fuzzing finds one."""
    name = f"{suite.reference} mutant"
    session = replace(session, implementations={**session.implementations, name: replace(mutant, name=name)})
    with Reproducer(session, suite, name) as reproducer:
        connections = {suite.reference: reproducer.reference, name: reproducer.subject}
        worker = Worker({suite.name: suite}, {suite.name: pool}, connections)
        cases = max(8, cases_to_certify(suite, pool.memory) // 8)
        for index in range(_BATCHES):
            task = Task(suite.name, FIXED_SEED, index, cases, [*connections])
            for mismatch in worker.play(task).tally.mismatches:
                # A vector is one case by itself, so the mismatch must hold without those that came before it.
                failure = mismatch.case and reproducer.examine(mismatch.case, soundness=False)
                if failure and failure.implementation == name:
                    # Each step of shrinking a hang would wait out the timeout.
                    return (failure if failure.kind == "timeout" else shrink(reproducer, failure)).case
    return None
