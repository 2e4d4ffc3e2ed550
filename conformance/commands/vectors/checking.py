"""Checks that the reference gives the same vectors a second time, before any are written."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.cases import Case
from ...core.failure import Baseline, Failure
from ...corpus.handwritten import CaseDefinition, contradictions
from ...corpus.store import Vector
from ...execution.comparator import Comparator
from ...execution.vectors import check_every_step, check_untraced
from ...project.suite import Suite
from ...session.session import Session
from ...transport.connection import Connection
from .recording import record_all


def repeatability_failures(session: Session, suite: Suite, vectors: Sequence[Vector]) -> list[Failure]:
    """Check the new vectors against a fresh reference, in reverse order, traced and untraced."""
    with session.connect(suite.reference) as reference:
        comparator = Comparator(suite, {suite.reference: reference})
        for vector in reversed(vectors):
            passed, _ = check_every_step(comparator, vector)
            if not vector.deep:
                check_untraced(comparator, vector, passed, prefixes=False)
            if comparator.mismatches:
                break
    hint = "Look for a clock, unseeded randomness, the order of a set, or state kept between cases."
    return [
        replace(
            mismatch.unconfirmed(),
            kind="nondeterminism",
            message=f"is not repeatable: a second run {mismatch.symptom.message}",
            case=mismatch.case,
            against=Baseline.FIRST_RUN,
            hint=hint,
        )
        for mismatch in comparator.mismatches[:1]
    ]


def early_failures(
    session: Session,
    suite: Suite,
    reference: Connection,
    sources: Sequence[CaseDefinition],
    written: Sequence[Vector],
    games: Sequence[Case],
) -> list[Failure]:
    """Check a search's first games and the hand-written vectors, so that a long search is not wasted."""
    vectors, failures = record_all(suite, reference, [CaseDefinition("the search", "", one) for one in games])
    return (
        failures[:1]
        or repeatability_failures(session, suite, vectors)
        or list(contradictions(suite, sources, written))
    )
