import json
from itertools import repeat
from pathlib import Path

import pytest

from conformance.core.cases import Case
from conformance.generation.edits import Edit, why_unchanged

ROOT = Path(__file__).parents[2]
SENSITIVITY = ("sensitivity", "--cases", 80)


@pytest.mark.e2e
def test_seeds_and_commands_matter_to_our_own_game_in_both_languages(toy):
    run = toy.report(*SENSITIVITY, "--project", ROOT, "--suite", "ashdeck", "--impl", "typescript")
    assert run.status == 0
    figures = run.report["sensitivity"]["ashdeck"]
    assert figures["kinds"].keys() == {"replace", "insert", "delete", "swap", "truncate", "seed"}
    assert all(kind["changed"] for kind in figures["kinds"].values())
    assert 0 < sum(figures["causes"].values()) == figures["unchanged"] < figures["edits"]


@pytest.mark.parametrize(
    ("replacements", "message"),
    [
        (("seed % 7", "1"), "ignores its seed"),
        (
            (
                "seed % 7",
                "seed",
                "rng = (rng * 3 + 1) % 7",
                "pass",
                "total += rng",
                "pass",
                ', "digest": digest',
                "",
            ),
            "ignores its seed",
        ),
        (('    if state["over"]:', '    command = "roll"\n    if state["over"]:'), "ignores its commands"),
        (("        total = 0\n", "        total = 12\n"), "ends rules/reset as it ends rules/two-rolls"),
    ],
    ids=["seed", "seed only echoed", "commands only counted", "negative example"],
)
def test_an_indifferent_engine_fails_even_as_the_reference(toy, replacements, message):
    toy.edit_both(*replacements)
    run = toy.report(*SENSITIVITY)
    assert run.statuses()["model"] == "failed"
    assert message in json.dumps(run.report["failures"])


def test_an_engine_whose_games_all_end_alike_is_not_called_indifferent(toy, monkeypatch):
    won = Case("climb", {"goal": 9}, 1, ["roll", "roll", *[{"add": 5}] * 5])
    monkeypatch.setattr("conformance.commands.sensitivity._typical_cases", lambda *_: repeat(won))
    run = toy.report("sensitivity", "--cases", 50)
    assert (run.status, run.report["sensitivity"]["climb"]["kinds"]["seed"]["changed"]) == (0, 0)


def test_implementations_must_agree_on_every_mutant(toy):
    toy.edit("port.py", "        total = 0\n", "        total = 1\n")
    assert toy.report("sensitivity").statuses() == {"model": "passed", "port": "failed"}


def test_a_seed_that_changes_only_what_is_forgiven_does_not_matter(toy):
    toy.edit("spec/climb/suite.toml", "[fuzz]", '[tolerance]\n"/rng" = 7\n[fuzz]')
    toy.edit_both("total += rng", "total += 2", ', "digest": digest', "")
    report = toy.report(*SENSITIVITY).report
    assert "ignores its seed" in json.dumps(report["failures"])
    assert report["sensitivity"]["climb"]["causes"]["forgiven"]


def test_ctrl_c_keeps_the_report(toy):
    interrupt = "    if count == 10: os.kill(os.getppid(), 2); sys.stdin.read()\n"
    toy.edit(
        "port.py",
        "import json",
        "import json, os",
        '    if request["op"]',
        f'{interrupt}    if request["op"]',
    )
    toy.edit("port.py", "line in sys.stdin.buffer", "count, line in enumerate(sys.stdin.buffer)")
    toy.edit("port.py", "seed % 7", "seed % 7 + 7")
    run = toy.report(*SENSITIVITY)
    assert (run.status, run.statuses()) == (130, {"model": "incomplete", "port": "failed"})
    assert run.report["sensitivity"]["climb"]["edits"]


@pytest.mark.parametrize(
    ("original", "mutant", "finished", "cause"),
    [
        ([0, 1, 2], [0, 1, 3], False, "not in the digest"),
        ([0, 1, 2], [0, 5, 2], False, "reconverged"),
        ([0, 1, 2], [0, 1, 2], False, "same effect"),
        ([0, 0, 2], [0, 0, 2], False, "rejected"),
        ([0, 0, 0], [0, 0, 0], True, "game over"),
    ],
)
def test_causes(original, mutant, finished, cause):
    edit = Edit("replace", Case("", {}, 1, ["a", "b"]), Case("", {}, 1, ["c", "b"]))
    assert why_unchanged(edit, original, mutant, lambda: finished) == cause
