"""What `certify`, `fuzz` and `vectors` make of the player: reach, goals, discoveries and checks."""

import shutil

import pytest

FUZZ = ("fuzz", "--seed", 0, "--cases", 64, "--jobs", 1)
SETTINGS = "spec/climb/suite.toml"
IGNORE_EVERYTHING = ('    if state["over"]:', "    if True:")


def redraw(toy):
    shutil.rmtree(toy.root / "spec/climb/cases")
    shutil.rmtree(toy.root / "vectors")
    assert toy.run("vectors").status == 0


@pytest.mark.search
def test_reach_counts_what_had_an_effect_and_shards_add_up(toy):
    reach = toy.report(*FUZZ).report["reach"]["climb"]
    assert sorted(reach["kinds"]) == ["add", "reset", "roll"]
    assert 0 < reach["effective"] < reach["commands"] == sum(k["tried"] for k in reach["kinds"].values())
    assert reach["longest"] > 12
    for index in (1, 2):
        toy.run(*FUZZ, "--shard", f"{index}/2", "--json", f"{index}.json")
    merged = toy.report("merge", "1.json", "2.json").report["reach"]["climb"]
    assert (merged["kinds"], merged["longest"]) == (reach["kinds"], reach["longest"])


@pytest.mark.search
def test_a_kind_that_never_works_leaves_the_run_incomplete_unless_it_is_listed_or_excused(toy):
    toy.edit_both("        total = 0\n", "        pass\n")
    redraw(toy)
    run = toy.run(*FUZZ)
    assert run.status == 1
    assert "no `reset` command had an effect" in run.out
    toy.write("spec/climb/moves.py", "def moves(config, state):\n    return ['roll', 'reset', {'add': 1}]\n")
    assert toy.run(*FUZZ).status == 0
    (toy.root / "spec/climb/moves.py").unlink()
    toy.excuse("commands", "climb/reset")
    assert toy.run(*FUZZ).status == 0


@pytest.mark.parametrize("command", [("certify",), FUZZ, ("explore", "case.json")])
def test_a_game_that_was_not_played_does_not_pass(toy, command):
    toy.edit_both(*IGNORE_EVERYTHING)
    toy.write("spec/climb/moves.py", "def moves(config, state):\n    return ['roll', 'reset']\n")
    toy.case([])
    redraw(toy)
    assert "no command changed any state of climb" in toy.refusal(*command)
    toy.edit(SETTINGS, "[fuzz]", "setup-only = true\n[fuzz]")
    assert toy.run(*command).status == 0


@pytest.mark.search
def test_goals_are_counted_and_a_required_one_must_be_reached(toy):
    toy.append(SETTINGS, '[goals]\nwon = { state = { "/over" = true }, required = true }\n')
    toy.append(SETTINGS, 'below = { state = { "/total" = { max = -1 } } }\n')
    run = toy.report(*FUZZ)
    goals = run.report["reach"]["climb"]["goals"]
    assert (run.status, goals["below"]["reached"]) == (0, 0)
    assert goals["won"]["reached"] > 0
    toy.edit(SETTINGS, "-1 } } }", "-1 } }, required = true }")
    run = toy.report(*FUZZ)
    assert (run.status, run.statuses()["port"]) == (1, "incomplete")
    assert "the required goal 'below' was not reached" in run.report["warnings"][0]


def test_fuzz_sees_a_difference_that_heals_in_the_next_step(toy):
    wrong = "    if len(states) > 9:\n        states[8] = {**states[8], 'rng': 99}\n    digest ="
    toy.edit("port.py", "    digest =", wrong)
    assert toy.report(*FUZZ).status == 1


def test_fuzz_resumes_games_from_saved_states(toy):
    toy.edit("port.py", '[case["state"] if', '[{**case["state"], "rng": 0} if')
    assert "resume" in toy.report(*FUZZ).failure["case"]


def test_fuzz_holds_the_reference_to_the_state_schema(toy):
    toy.edit_both('{"rng": rng, ', '{"rng": str(rng) if total == config["goal"] else rng, ')
    shutil.rmtree(toy.root / "vectors")
    assert toy.report(*FUZZ).failure["kind"] == "invariant"


@pytest.mark.search
def test_games_go_on_from_a_hand_written_case(toy):
    toy.edit_both("seed % 7", '9 if (config["goal"], seed) == (87, 123456) else seed % 7')
    toy.edit("port.py", "        total = 0\n", "        total = int(rng == 9 and total > 0)\n")
    assert toy.report(*FUZZ).status == 0
    case = {"id": "secret", "catches": "", "config": {"goal": 87}, "seed": 123456, "commands": [{"add": 1}]}
    toy.write(
        "spec/climb/cases/secret.json", {"cases": [{**case, "catches": "A fault past the secret door"}]}
    )
    assert toy.run("vectors").status == 0
    assert toy.report(*FUZZ, "--cases", 600).failure["case"]["seed"] == 123456


@pytest.mark.search
def test_discoveries_are_kept_and_one_flag_adds_them_to_the_vectors(toy):
    toy.append(SETTINGS, "search = 20\n")  # A whole search leaves nothing to discover in so small a game.
    redraw(toy)
    before = toy.report("vectors", "--check").report["cases"]
    assert "`conformance vectors --adopt`" in toy.run(*FUZZ).out
    kept = toy.root / ".conformance/discoveries/climb.json"
    assert kept.exists()
    assert toy.report("vectors", "--adopt").report["cases"] > before
    assert not kept.exists()
    assert toy.run("vectors", "--check").status == 0


def test_explore_starts_from_a_step_of_its_case(toy):
    toy.write("spec/climb/moves.py", "def moves(config, state):\n    return [{'add': 1}]\n")
    case = toy.case([{"add": 1}] * 15)
    assert toy.report("explore", case, "--from-step", 15).report["states"] == 6
    assert toy.report("explore", case).report["states"] == 21
    assert "only 15 commands" in toy.refusal("explore", case, "--from-step", 16)


@pytest.mark.search
def test_vectors_says_what_to_do_about_a_goal_that_it_misses(toy):
    goals = {"met": '"/over" = true', "far": '"/total" = 1000', "typo": '"/totl" = 1, "/over" = true'}
    tables = "".join(f"[goals.{name}]\nstate = {{ {state} }}\n" for name, state in goals.items())
    toy.edit("spec/climb/suite.toml", "[vectors]", f"{tables}[vectors]")
    far, typo = toy.report("vectors").report["warnings"]
    assert "'far'" in far
    assert "--redraw" in far
    assert "None of their states has /totl," in typo
    assert "Raise `search`" in toy.report("vectors", "--redraw").report["warnings"][0]
