from dataclasses import replace

import pytest

from conformance import Case, Evidence, Outcome
from conformance.comparison.outcomes import divergence
from conformance.core.cases import Resume
from conformance.triage.diagnosis import diagnose

CASE = Case("game", {}, 1, [[1], [2]])


def copied(case):
    return Outcome([{"log": list(case.commands[:step])} for step in range(len(case.commands) + 1)])


def uncopied(case):
    return Outcome([{"log": list(case.commands)}] * (len(case.commands) + 1))


def backwards(case):
    return Outcome([{"log": state["log"][::-1]} for state in copied(case).states])


def cause_id(suite, case, seen, port):
    failure = divergence(suite, "port", case, copied(case), seen(case))
    cause = diagnose(Evidence(suite, failure, lambda case: (copied(case), port(case))))
    return cause and cause.id


def test_a_trace_that_is_not_copied(open_suite):
    assert cause_id(open_suite(), CASE, uncopied, uncopied) == "aliasing"


@pytest.mark.parametrize(
    ("cause", "circumstance"),
    [("locale", {"locale": "sk_SK.UTF-8"}), ("incomplete-save", {"resume": Resume(1, "port")})],
)
def test_a_circumstance_is_blamed_only_if_the_case_passes_without_it(open_suite, cause, circumstance):
    case = replace(CASE, **circumstance)
    assert cause_id(open_suite(), case, backwards, copied) == cause
    assert cause_id(open_suite(), case, backwards, backwards) is None
