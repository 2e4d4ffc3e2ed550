"""Long games in `fuzz`: what they find, how few states they read, and that a correct adapter passes them."""

import json

import pytest

from conformance.search import engine, player, strategies
from conformance.search.routes import Opening
from conformance.search.schedulers import Recordings
from conformance.transport import streams
from conformance.triage.grouping import unconfirmed

pytestmark = pytest.mark.search

FUZZ = ("fuzz", "--seed", 0, "--jobs", 1, "--cases")
STEP = '    log.write(b".")'


@pytest.fixture(autouse=True)
def _unshrunk(monkeypatch):
    monkeypatch.setattr("conformance.commands.fuzz.investigate", lambda *given: unconfirmed(given[2]))


@pytest.fixture
def no_marathons(monkeypatch):
    monkeypatch.setattr(strategies, "_MARATHON_SHARE", 0)


def plant(toy, statement, name="port.py"):
    toy.edit(name, STEP, f"    {statement}\n{STEP}")


def record(toy, name, commands, goal=20):
    lines = [{"suite": "climb", "config": {"goal": goal}, "seed": 1}]
    lines += ({"commands": [command]} for command in commands)
    return toy.write(name, "".join(json.dumps(line) + "\n" for line in lines))


@pytest.mark.parametrize("field", ["total", "rng"], ids=["in the digest", "outside it"])
def test_a_rule_that_begins_late_is_found_without_a_setting(large, field):
    plant(large, f'state = state | {{"{field}": 7}} if state["steps"] > 1200 else state')
    failures = large.report(*FUZZ, 200).report["failures"]
    assert failures
    assert all(one["paths"] == [f"/{field}"] and 1201 < one["step"] < 1300 for one in failures)


def test_a_game_that_ends_is_not_played_on(large):
    large.edit_both(STEP, f'    if state["steps"] == 100: return state\n{STEP}')
    reach = large.report(*FUZZ, 200).report["reach"]["climb"]
    assert reach["strides"] < 200 * 40  # A plain game would otherwise have up to 300 commands.


def test_a_game_with_no_moves_left_is_not_played_on(large):
    large.write("spec/climb/moves.py", 'def moves(config, state): return ["roll"] * (state["steps"] < 1)')
    reach = large.report(*FUZZ, 200).report["reach"]["climb"]
    assert reach["strides"] < 200 * 3  # The one move, and two tries after it.


def test_a_state_that_keeps_growing_ends_a_long_game(large, monkeypatch):
    monkeypatch.setattr(player, "_ALLOWED_GAME_BYTES", 2**16)
    large.edit_both('"x" * 5000', '"x" * state["steps"]')
    plant(large, 'assert state["steps"] < 1400')
    report = large.report(*FUZZ, 200).report
    assert report["ok"]
    assert report["reach"]["climb"]["strides"]


def test_strides_that_are_refused_are_left_out(large):
    large.edit_both(STEP, f'    if state["steps"] == 900: raise adapter.Refusal("late", "")\n{STEP}')
    report = large.report(*FUZZ, 200).report
    assert report["ok"]
    assert report["reach"]["climb"]["strides"]


@pytest.mark.parametrize("name", ["model", "port"])
def test_a_late_crash_is_blamed_on_the_side_that_crashed(large, name):
    plant(large, 'assert state["steps"] < 1200', f"{name}.py")
    failures = large.report(*FUZZ, 200).report["failures"]
    assert {(one["implementation"], one["kind"]) for one in failures} == {(name, "crash")}


def test_long_games_of_large_states_send_few_of_them(large, no_marathons, monkeypatch):
    monkeypatch.setattr(strategies, "_PLAIN_SHARES", (0.9999, 0.9999))  # Plain games are sure to be long.
    large.edit("spec/climb/suite.toml", "commands = 12", "commands = 6000")
    large.edit_both("5000", "30_000")
    report = large.report(*FUZZ, 8).report
    assert report["ok"]
    assert report["commands"] > 4000
    assert large.work("model.py")[1] < report["commands"] / 3  # The player watches the start of each game.
    assert large.work()[1] < report["commands"] / 3  # The port is compared wherever it watched.


def test_a_round_whose_states_do_not_fit_in_one_reply_is_not_blamed(large, monkeypatch):
    monkeypatch.setattr(streams, "MAX_LINE_BYTES", 12_000)
    assert large.report(*FUZZ, 8).status == 0


@pytest.mark.parametrize("continues", [True, False])
def test_a_slow_reference_is_not_blamed_for_the_length_of_a_recording(
    large, no_marathons, monkeypatch, continues
):
    """Without `continue`, each new command replays the match for over a second. So one game adds only one."""
    monkeypatch.setattr(strategies, "_RECORDINGS_SHARE", 1000)
    monkeypatch.setattr(Recordings, "openings", lambda self, *_: [Opening(self._routes[0].branch(600))])
    monkeypatch.setattr(engine, "Player", lambda policy, _, **options: player.Player(policy, 1, **options))
    large.edit("adapter.py", '"continue": True', f'"continue": {continues}')
    large.edit("spec/climb/suite.toml", "commands = 12", "commands = 1")
    large.edit_both("5000", "0")
    plant(large, "time.sleep(0.002)", "model.py")
    match = record(large, "match.jsonl", ["roll"] * 600)
    report = large.report(*FUZZ, 1, "--recordings", match, "--timeout", 1).report
    assert report["failures"] == []
    assert report["reach"]["climb"]["longest"] >= 600


def test_games_go_on_from_recordings_to_a_fault_that_none_of_them_shows(large, no_marathons):
    plant(large, 'state = state | {"rng": 1} if command == "reset" and state["steps"] > 700 else state')
    record(large, "matches/a.jsonl", ["roll"] * 1500)
    assert large.run("verify", "matches", "--jobs", 1).status == 0
    assert large.report(*FUZZ, 64).status == 0
    run = large.report(*FUZZ, 64, "--recordings", "matches")
    assert run.report["failures"][0]["paths"] == ["/rng"]


def test_recordings_that_cannot_be_used_are_named(large):
    record(large, "matches/a.jsonl", ["roll", "fly"])
    assert "a.jsonl: at /commands/1" in large.refusal(*FUZZ, 8, "--recordings", "matches")
    record(large, "matches/b.jsonl", ["roll"])
    report = large.report(*FUZZ, 8, "--recordings", "matches").report
    assert "climb: some games started from 1 of 2 recordings." in report["notes"]
    assert (report["ok"], [one["name"] for one in report["omissions"]]) == (False, ["matches/a.jsonl"])


def test_a_campaign_is_resumed_only_with_the_same_recordings(large):
    match = record(large, "match.jsonl", ["roll"])
    large.run(*FUZZ, 8, "--recordings", match, "--json", "first.json")
    assert "pool" in large.refusal("fuzz", "--resume", "first.json")
    assert large.run("fuzz", "--resume", "first.json", "--recordings", match, "--jobs", 1).status == 0
