"""Where both sides list their legal moves, the lists are compared."""

import json
import shutil

import pytest

FUZZ = ("fuzz", "--seed", 0, "--cases", 64, "--jobs", 1)
MOVES = 'def moves(config, state): return ["roll", "reset", {"add": 1}]\n'
WRONG = ('"reset", {"add": 1}]', '"reset", {"add": 1 + (state["total"] == 3)}]')


@pytest.fixture(params=[True, False], ids=["continuing", "replaying"])
def listing(large, request):
    large.edit_both(
        "5000", "0", "adapter.serve(", MOVES + "adapter.serve(", "step=step", "step=step, moves=moves"
    )
    large.edit("adapter.py", '"continue": True', f'"continue": {request.param}')
    return large


def test_a_wrong_list_is_found_shrunk_shown_and_replayed(listing):
    listing.edit("port.py", *WRONG)
    failure = listing.report(*FUZZ).failure
    assert (failure["aspect"], failure["step"], len(failure["case"]["commands"])) == ("moves", 3, 3)
    run = listing.run("replay", listing.case(["roll"] * 9), "--impl", "port")
    assert run.status == 1
    assert 'a legal move is missing: {"add":1}' in run.out
    assert 'a listed move is extra: {"add":2}' in run.out
    assert listing.report("explore", listing.case([]), "--depth", 5).failure["aspect"] == "moves"


@pytest.mark.e2e
def test_order_and_repeats_do_not_matter_and_samples_are_not_compared(listing):
    listing.edit("port.py", '["roll", "reset", ', '["reset", "roll", "roll", ')
    assert listing.run(*FUZZ).status == 0
    listing.edit("port.py", '{"add": 1}', '{"add": 2}')
    listing.edit("spec/climb/suite.toml", "[fuzz]", 'moves = "sample"\n[fuzz]')
    assert listing.run(*FUZZ).status == 0


@pytest.fixture
def recorded(listing):
    """The project with one vector, of five rolls."""
    listing.edit("spec/climb/suite.toml", "generated = 3", "generated = 0")
    shutil.rmtree(listing.root / "vectors")
    case = {"id": "five", "catches": "A wrong list", "seed": 1, "commands": ["roll"] * 5}
    listing.write("spec/climb/cases/rules.json", {"config": {"goal": 9}, "cases": [case]})
    assert listing.run("vectors").status == 0
    return listing


def stored_moves(project):
    return json.loads(project.vectors()["rules.json"])["vectors"][0].get("moves")


@pytest.mark.e2e
def test_vectors_hold_the_moves_so_that_a_fault_of_both_sides_shows(recorded):
    assert stored_moves(recorded) == [{"steps": [0, 1, 2, 3, 4, 5], "legal": ["reset", "roll", {"add": 1}]}]
    recorded.edit_both(*WRONG)
    drift = recorded.report("vectors", "--check").failure
    assert (drift["aspect"], drift["step"], drift["origin"]) == ("moves", 3, "rules/five")
    failures = recorded.report("certify", "--jobs", 1).report["failures"]
    assert {(one["implementation"], one["aspect"], one["step"], one["against"]) for one in failures} == {
        (name, "moves", 3, "vector") for name in ("model", "port")
    }


@pytest.mark.e2e
def test_a_leak_that_shows_only_in_a_vectors_moves_is_traced_to_the_earlier_case(recorded):
    other = {"id": "other", "catches": "A cache", "config": {"goal": 4}, "seed": 1, "commands": []}
    recorded.write("spec/climb/cases/then.json", {"cases": [other]})
    recorded.edit_both('{"add": 1}]', '{"add": 1 + (config["goal"] == 4)}]')
    assert recorded.run("vectors").status == 0
    cache = 'seed): vars(os).setdefault("GOAL", config["goal"]); return'
    recorded.edit("port.py", 'config["goal"]', "os.GOAL", "seed): return", cache)
    failure = recorded.report("certify", "--jobs", 1).failure
    assert (failure["kind"], failure["origin"]) == ("nondeterminism", "then/other")
    assert len(failure["case"]["before"]) == 1


def test_vectors_without_moves_have_not_drifted_but_losing_the_moves_is_a_change(recorded):
    recorded.edit("spec/climb/suite.toml", "[fuzz]", 'moves = "sample"\n[fuzz]')
    assert recorded.report("vectors", "--check").failure["message"] == "loses the lists of legal moves"
    assert (recorded.run("vectors").status, stored_moves(recorded)) == (0, None)
    recorded.edit("spec/climb/suite.toml", 'moves = "sample"', "")
    run = recorded.run("vectors", "--check")
    assert (run.status, "the vectors hold no legal moves" in run.out) == (0, True)


def test_long_lists_are_kept_at_an_odd_stride_from_the_last_step(recorded):
    recorded.edit("model.py", '{"add": 1}]', '*({"add": 1, "n": [state["total"], n]} for n in range(200))]')
    assert recorded.run("vectors").status == 0
    assert [row["steps"] for row in stored_moves(recorded)] == [[2], [5]]


def test_explore_takes_the_references_own_list_before_a_hooks(listing):
    listing.edit("port.py", *WRONG)
    listing.write("spec/climb/moves.py", 'def moves(config, state): return ["roll"]')
    assert listing.report("explore", listing.case([]), "--depth", 5).failure["aspect"] == "moves"


@pytest.mark.e2e
@pytest.mark.parametrize("listing", [True], indirect=True)
def test_a_port_is_held_to_the_list_of_a_hook(listing):
    listing.edit("model.py", ", moves=moves", "")
    listing.write("spec/climb/moves.py", MOVES)
    assert listing.run(*FUZZ).status == 0
    listing.edit("port.py", *WRONG)
    failure = listing.report(*FUZZ).failure
    assert (failure["aspect"], len(failure["case"]["commands"])) == ("moves", 3)


def test_verify_compares_the_lists_along_a_recording(listing):
    ticks = "".join(f'{{"tick": {n}, "commands": ["roll"], "digest": "{n}"}}\n' for n in range(1, 9))
    listing.write("a.jsonl", '{"suite": "climb", "config": {"goal": 20}, "seed": 1}\n' + ticks)
    assert listing.run("verify", "a.jsonl").status == 0
    listing.edit("port.py", *WRONG)
    failure = listing.report("verify", "a.jsonl").failure
    assert (failure["aspect"], failure["tick"]) == ("moves", 3)


@pytest.mark.parametrize("listing", [False], indirect=True)
def test_replay_asks_about_every_step_or_says_that_it_did_not(listing, monkeypatch):
    monkeypatch.setattr("conformance.execution.listing._REPLAYED_IN_PASSING", 1)
    listing.edit("port.py", *WRONG)
    replay = ("replay", listing.case(["roll"] * 20), "--impl", "port")
    assert "lists other moves at step 3" in listing.run(*replay).out
    monkeypatch.setattr("conformance.execution.listing.REPLAYED_COMMANDS", 1)
    run = listing.run(*replay)
    assert (run.status, "[excused.sampled-digests]" in run.out) == (1, True)
