"""The commands, on a port that has no generator and replays the reference's draws."""

import json
import shutil
from pathlib import Path

import pytest

from tests.bindings.studio import conformance

NOT_COMPARED = "port replayed chance, so the generators themselves were not compared."
CLIMB = 'state["rung"] += draw("d6", sys.exit)'
CERTIFY = ("certify", "--jobs", "1")


def _make(folder):
    shutil.copytree(Path(__file__).with_name("ladder"), folder)
    conformance(folder, "vectors")


@pytest.fixture
def ladder(open_project, made_once):
    return open_project(made_once("ladder", _make))


def case(ladder, commands, **more):
    return ladder.write(
        "case.json", {"suite": "ladder", "config": {"top": 60}, "seed": 1000, "commands": commands, **more}
    )


def replayed(ladder, file):
    """The status and the text of `replay` on the port."""
    run = ladder.run("replay", file, "--impl", "port")
    return run.status, run.out


def vectors(ladder):
    return json.loads((ladder.root / "vectors/ladder/generated.json").read_bytes())["vectors"]


def test_a_right_port_passes_every_stage_and_the_report_says_what_was_not_compared(ladder):
    run = ladder.report(*CERTIFY)
    assert run.statuses() == {"model": "passed", "port": "passed"}
    stages = {stage["check"] for stage in run.report["stages"] if "port" in stage["implementations"]}
    assert stages == {"vectors", "repeatability", "rollback", "fuzz"}
    assert NOT_COMPARED in run.report["warnings"]


@pytest.mark.e2e
def test_worker_processes_get_their_draws_too(ladder):
    run = ladder.report("fuzz", "--jobs", "2", "--cases", "200")
    assert run.statuses()["port"] == "passed"
    assert NOT_COMPARED in run.report["warnings"]


def test_the_vectors_alone_give_the_draws_where_the_reference_cannot_start(ladder):
    rules = {"id": "low", "catches": "x", "config": {"top": 30}, "seed": 1001, "commands": ["leap"]}
    ladder.write("spec/ladder/cases/rules.json", {"cases": [rules | {"error": "too_low"}]})
    assert ladder.run("vectors").status == 0
    ladder.write("model.py", "raise SystemExit(1)")
    arguments = ("certify", "--vectors-only", "--impl", "port")
    run = ladder.report(*arguments)
    assert run.status == 0
    assert NOT_COMPARED in run.report["warnings"]

    ladder.edit("port.py", CLIMB, 'state["rung"] += 3')
    report = ladder.report(*arguments).report
    climbs = [one["commands"].index("climb") + 1 for one in vectors(ladder) if "climb" in one["commands"]]
    [group], [result] = report["groups"], report["results"]
    assert (group["count"], group["message"]) == (len(climbs), f'misses the draw "d6" at step {min(climbs)}')
    assert result["vectors"]["agreed"] >= sum(climbs)


def test_vectors_hold_the_draws_of_each_step(ladder):
    for vector in vectors(ladder):
        generator, labels = vector["seed"] % 1000 + 1, {"climb": ["d6"], "leap": ["d8", "d4"], "rest": []}
        for step, due in enumerate([["d4"], *(labels[one] for one in vector["commands"])]):
            expected = []
            for label in due:
                generator = generator * 48271 % (2**31 - 1)
                expected.append([label, generator % int(label[1:]) + 1])
            assert vector["draws"].get(str(step), []) == expected


@pytest.mark.parametrize(
    ("fault", "message", "hint"),
    [
        ('state["rung"] += 3', 'misses the draw "d6" at step 1', "asked for nothing."),
        (f'{CLIMB}; draw("coin", sys.exit)', 'makes an extra draw, "coin", at step 1', "for d6; coin."),
        (CLIMB.replace("d6", "d8"), 'draws "d8" in place of "d6" at step 1', "asked for d8."),
    ],
)
def test_another_draw_fails_at_that_draw_and_is_shrunk_and_replayed(ladder, fault, message, hint):
    ladder.edit("port.py", CLIMB, fault)
    failure = ladder.report(*CERTIFY).failure
    assert (failure["kind"], failure["aspect"], failure["message"]) == ("divergence", "draws", message)
    assert failure["case"]["commands"] == ["climb"]
    assert "the reference drew d6 = " in failure["hint"]
    assert failure["hint"].endswith(hint)
    status, text = replayed(ladder, failure["file"])
    assert status == 1
    assert message in text


def test_a_wrong_rule_is_found_by_fuzzing_and_shrunk(ladder):
    ladder.edit("port.py", 'state["leaps"] += 1', 'state["leaps"] = min(state["leaps"] + 1, 3)')
    failure = ladder.report("fuzz", "--jobs", "1", "--cases", "100").failure
    assert failure["paths"] == ["/leaps"]
    assert failure["case"]["commands"].count("leap") == 4
    assert "rest" not in failure["case"]["commands"]


def test_a_wrong_state_is_blamed_before_the_wrong_draw_that_it_leads_to(ladder):
    ladder.edit("port.py", CLIMB, 'state["rung"] += -99 if state["rung"] < 0 else -99 * draw("d6", sys.exit)')
    _, text = replayed(ladder, case(ladder, ["rest", "climb", "climb"]))
    assert "FAIL port  ladder  diverges at step 2" in text
    assert "rest" in text.partition("FAIL")[0]


def test_rollback_finds_what_a_replaying_port_loses_in_a_save(ladder):
    ladder.edit(
        "port.py", "def moves(", 'def restore(_, saved):\n    return saved | {"leaps": 0}\n\n\ndef moves('
    )
    failure = ladder.report(*CERTIFY).failure
    assert failure["paths"] == ["/leaps"]
    assert failure["cause"]["id"] == "incomplete-save"


def test_a_game_that_the_port_saved_goes_on_with_the_draws_that_follow(ladder):
    resumed = case(ladder, ["climb"] * 3 + ["leap", "climb"], resume={"step": 3, "savedBy": "port"})
    assert replayed(ladder, resumed)[0] == 0
    ladder.edit("port.py", '"d8"', '"d20"')
    assert 'draws "d20" in place of "d8" at step 4, resumed from' in replayed(ladder, resumed)[1]


def test_a_port_that_draws_at_whim_is_not_repeatable(ladder):
    ladder.edit("port.py", '"d6"', '"d6" + str(random.random())', "import sys", "import random, sys")
    assert "is not repeatable" in replayed(ladder, case(ladder, ["climb"]))[1]


def test_explore_gives_the_port_its_draws(ladder):
    arguments = ("explore", case(ladder, []), "--depth", "3")
    assert ladder.report(*arguments).status == 0
    ladder.edit("port.py", '"d8"', '"d20"')
    assert ladder.report(*arguments).failure["aspect"] == "draws"


def test_verify_gives_the_port_its_draws(ladder):
    ticks = [{"suite": "ladder", "config": {"top": 60}, "seed": 1000}, *[{"commands": ["climb"]}] * 5]
    ladder.write("match.jsonl", "".join(f"{json.dumps(tick)}\n" for tick in ticks))
    assert ladder.report("verify", "match.jsonl", "--jobs", "1").status == 0
    ladder.edit("port.py", '"d6"', '"d20"')
    assert ladder.report("verify", "match.jsonl", "--jobs", "1").statuses()["port"] == "failed"


def test_feed_can_add_the_draws(ladder):
    request = json.loads(ladder.run("feed", case(ladder, ["rest"]), "--draws").out.splitlines()[-1])
    assert request["chance"] == "replay"
    assert request["cases"][0]["draws"] == [[["d4", 48271 % 4 + 1]], []]


def test_other_draws_are_a_change_to_the_vectors(ladder):
    ladder.edit("model.py", 'f"d{sides}"', 'f"die {sides}"')
    assert {one["message"] for one in ladder.report("vectors", "--check").report["failures"]} == {
        "has other draws"
    }


def test_a_reference_that_records_nothing_is_an_error(ladder):
    ladder.edit("model.py", 'draw(f"d{sides}", advance)', "advance()")
    assert ladder.report(*CERTIFY).failure["message"] == 'makes an extra draw, "d4", at step 0'
    assert "loses the reference's draws" in ladder.run("vectors").out
    assert not any("draws" in vector for vector in vectors(ladder))
    assert "no vector of its suites holds a draw" in ladder.refusal(*CERTIFY)


def test_a_port_on_a_library_without_draws_is_an_error(ladder):
    shutil.copy(Path(__file__).parents[1] / "release/a0fbbcc/python/released_adapter.py", ladder.root)
    ladder.edit("port.py", "conformance.adapter import Refusal, draw,", "released_adapter import Refusal,")
    assert "does not offer `draws` for ladder" in ladder.refusal(*CERTIFY)


def test_a_replaying_port_cannot_be_the_reference(ladder):
    assert "cannot be the reference" in ladder.refusal(*CERTIFY, "--reference", "port")
    ladder.edit("conformance.toml", 'reference = "model"', 'reference = "port"')
    assert "cannot be the reference" in ladder.refusal("vectors")


def test_a_vector_with_a_draw_past_its_last_step_is_refused(ladder):
    ladder.edit("vectors/ladder/generated.json", '"draws": {', '"draws": {"99999": [["d4", 1]],')
    assert "do not fit its commands" in ladder.refusal(*CERTIFY)
