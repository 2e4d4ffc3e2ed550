"""Causes that only `melds` can recognise: a generator that is out of step."""

from conformance import Cause, Evidence

from ..rng.variants import draws_apart, mishandled_seed


def diagnose(evidence: Evidence) -> Cause | None:
    # Where more differs, a wrong rule may have led to the other number of draws.
    if evidence.failure.paths != ["/rng"]:
        return mishandled_seed(evidence)
    [place] = evidence.failure.differences
    return draws_apart(place.expected, place.actual)
