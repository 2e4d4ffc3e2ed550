"""Long games and large states: a correct adapter is never blamed, and reading takes linear time."""

import json

import pytest

from conformance.transport import protocol, streams


def test_every_state_of_a_long_replay_is_read_without_starting_again(large, monkeypatch):
    monkeypatch.setattr(protocol, "REPLY_BYTES", 50_000)
    run = large.run("replay", large.case(["roll"] * 1000), "--impl", "port", "--json", "-")
    assert [state["steps"] for state in json.loads(run.out)["states"]] == list(range(1001))
    assert large.work()[0] < 20_000  # Starting again for each window would take 200,000.


@pytest.mark.parametrize("by", ["digest", "checksum"])
def test_a_difference_that_heals_is_found_by_digest_with_few_states(large, by):
    large.edit("port.py", 'state["total"] + 1,', 'state["total"] + 1 + (state["steps"] == 5500),')
    if by == "checksum":
        large.edit_both(", digest=digest", "")
        large.edit("spec/climb/suite.toml", "[fuzz]", 'checksum = "/total"\n[fuzz]')
    run = large.run("replay", large.case(["roll", "roll", "reset"] * 3000), "--impl", "port")
    assert "diverges at step 5501" in run.out
    assert "Steps 0 to 5,490 are left out" in run.out
    assert len(run.out.splitlines()) < 60
    assert by == "checksum" or large.work()[1] < 200


def test_a_field_that_the_digest_leaves_out_is_found_at_a_checkpoint_and_traced_back(large):
    large.edit(
        "port.py", 'return state | {"total"', 'return state | {"rng": int(state["steps"] > 4320), "total"'
    )
    run = large.run("replay", large.case(["roll"] * 9000), "--impl", "port")
    assert "diverges at step 4322" in run.out
    assert large.work()[1] < 300


def test_states_that_swell_in_the_middle_of_a_game_are_not_blamed_on_the_adapter(large, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 600_000)
    monkeypatch.setattr(protocol, "REPLY_BYTES", 200_000)
    large.edit_both("5000", '(50_000 if 0 < state["steps"] < 60 else 0)')
    assert large.run("replay", large.case(["roll"] * 60), "--impl", "port").status == 0


def test_a_reply_that_is_too_long_for_one_state_is_the_adapters_fault(large, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 600_000)
    large.edit("port.py", "5000", '(2_000_000 if state["steps"] == 30 else 5000)')
    run = large.run("replay", large.case(["roll"] * 60), "--impl", "port")
    assert "wrote a line past the limit" in run.out


@pytest.mark.e2e
@pytest.mark.parametrize("continues", [True, False])
@pytest.mark.parametrize("hangs", [False, True])
def test_a_slow_engine_gets_its_time_and_one_that_hangs_does_not(large, monkeypatch, continues, hangs):
    # The check that the port repeats itself would only sleep through the game in four more processes.
    monkeypatch.setattr("conformance.triage.reproducer.FULL_SET", 2)
    large.edit("adapter.py", '"continue": True', f'"continue": {continues}')
    pause = '60 if state["steps"] == 150 else 0' if hangs else "0.002"
    large.edit("port.py", '    log.write(b".")', f"    time.sleep({pause})")
    large.edit_both("5000", "0")
    run = large.run("replay", large.case(["roll"] * 520), "--impl", "port", "--timeout", 1)
    assert (run.status, "did not reply within 1 s" in run.out) == (hangs, hangs)
