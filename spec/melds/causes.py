"""Causes that only `melds` can recognise: a seed that is wrongly accepted or refused."""

from conformance import Cause, Evidence

from ..rng.variants import mishandled_seed


def diagnose(evidence: Evidence) -> Cause | None:
    return mishandled_seed(evidence)
