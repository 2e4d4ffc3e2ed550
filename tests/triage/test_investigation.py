from dataclasses import replace

import pytest

from conformance import Failure
from conformance.core.failure import Baseline
from conformance.execution.mismatch import Mismatch
from conformance.triage.investigation import investigate


def mismatch(case, kind="divergence"):
    return Mismatch(Failure("port", "sums", kind, f"as first seen, with {case.commands}", case=case), "fuzz")


def test_a_divergence_shrinks_to_its_boundary(planted, case):
    [failure] = investigate(*planted(step="state['last'] += command > 33"), [mismatch(case)])
    assert failure.case == replace(case, config={"names": []}, seed=1, commands=[34])
    assert (failure.shrunk_from, failure.paths, failure.cause) == (10, ["/last"], None)


def test_one_fault_is_one_failure_and_two_are_two(planted, case):
    session, suite = planted(step="state['last'] += command == 40; state['total'] += command == 17")
    mismatches = [mismatch(replace(case, commands=commands)) for commands in ([1, 40], [40, 2, 3], [5, 17])]
    assert [failure.case.commands for failure in investigate(session, suite, mismatches)] == [[40], [17]]


def test_a_flag_that_is_missed_and_one_that_is_raised_in_error_are_two_faults(planted, case):
    session, suite = planted(
        rule="state['high'] = command > 30", step="state['high'] = command > 35 or command == 17"
    )
    mismatches = [mismatch(replace(case, commands=commands)) for commands in ([5, 17], [2, 33], [9, 9, 34])]
    assert [failure.case.commands for failure in investigate(session, suite, mismatches)] == [[17], [31]]


def test_a_crash_shrinks(planted, case):
    [failure] = investigate(*planted(step="assert command != 17"), [mismatch(case, "crash")])
    assert (failure.kind, failure.case.commands) == ("crash", [17])
    assert "AssertionError" in failure.stderr


def test_a_leak_is_saved_with_the_case_before_it(planted, case):
    session, suite = planted(start="state['last'] = calls; calls += 1")
    [failure] = investigate(session, suite, [mismatch(replace(case, before=(case, case, case)))])
    assert (failure.kind, failure.cause.id) == ("nondeterminism", "leak")
    assert [earlier.commands for earlier in (*failure.case.before, failure.case)] == [[], []]


def test_hash_order_keeps_enough_items_to_show_again(planted, case):
    [failure] = investigate(*planted(start="state['names'] = list(set(config['names']))"), [mismatch(case)])
    assert (failure.kind, failure.cause.id, failure.case.commands) == ("nondeterminism", "hash-order", [])
    assert len(failure.case.config["names"]) >= 3


def test_a_clock_is_not_taken_for_hash_order(planted, case):
    [failure] = investigate(*planted(step="state['last'] = time.time_ns() % 10**12"), [mismatch(case)])
    assert (failure.cause.id, failure.case.commands) == ("unseeded", [1])


@pytest.mark.parametrize("against", ["model", Baseline.FIRST_RUN])
def test_a_mismatch_that_never_shows_again_is_a_failure_without_a_cause(planted, case, against):
    seen = replace(mismatch(case).symptom, against=against)
    [failure] = investigate(*planted(), [Mismatch(seen, "fuzz")])
    assert (failure.kind, failure.cause) == ("nondeterminism", None)
    assert failure.message.endswith("but not when run again")
