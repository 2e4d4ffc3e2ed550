import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from impl_python.__main__ import main

ROOT = Path(__file__).parents[3]
MANUAL = dict(
    re.findall(
        r"```(json|text)\n(.*?)```", (ROOT / "docs/games/battle.md").read_text(encoding="utf-8"), re.DOTALL
    )
)


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, text=None):
        if text is not None:
            Path("dart.json").write_text(text, encoding="utf-8")
        return main(["battle", *arguments]), *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("scenario", "line"),
    [
        ("phoenix", "phoenix#1 is healed for 500 by phoenix#1, to 500 HP"),
        ("polymorph", "4000  hero#1 now has attack 140, defence 20, speed 360, form hero"),
        ("blizzard", "3300  footman#3 takes 30 damage from mage#1, leaving 410 HP"),
        ("Storm Hammer", "0  rejected (range)"),
        ("hook", "650  footman#2 is dragged to [421, 51]"),
        ("thorns", "limit: callbacks are nested too deep"),
        ("refusals", "refused: /containers/a/interval: expected a whole number"),
    ],
)
def test_a_scenario_is_told(scenario, line, run):
    status, out, _ = run(scenario)
    assert status == 0
    assert line in out


@pytest.mark.parametrize("scenario", ["orders", "projectiles", "containers", "areas"])
def test_all_adds_the_minor_events(scenario, run):
    brief, full = run(scenario)[1], run(scenario, "--all")[1]
    assert set(brief.splitlines()) < set(full.splitlines())
    assert "None" not in full


def test_one_case_can_be_picked(run):
    assert re.findall("== .*", run("thorns", "--case", "runaway")[1]) == ["== thorns/runaway"]


def test_the_manual_shows_the_real_log(run):
    assert run("dart.json", text=MANUAL["json"]) == (0, MANUAL["text"], "")
    assert "takes 25 damage from hunter#1, leaving 450 HP" in MANUAL["text"]  # 50 * 0.25 * 2 stacks, twice.


def test_the_manual_s_program_runs():
    program = re.search(
        r"```python\n(.*?)```", (ROOT / "docs/games/battle.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    names = json.loads(MANUAL["json"])
    exec(program, names)
    assert names["seen"]["units"]["2"]["hp"] == 450


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        (["fireball"], None, "neither a file nor a scenario"),
        (["thorns", "--case", "roses"], None, "Its cases are: ignoring-reflected"),
        (["."], None, "cannot be read"),
        (["dart.json"], "{", "line 1, column 2"),
        (["dart.json"], "[]", '"config" and a list of "commands"'),
        (["dart.json"], '{"cases": [{}]}', "/cases/0"),
        (
            ["dart.json"],
            MANUAL["json"].replace("1000", "0"),
            "/containers/poison/interval: expected a whole number",
        ),
        (["dart.json"], MANUAL["json"].replace("advance", "wait"), "command 3: /wait: unknown kind"),
        (
            ["dart.json"],
            MANUAL["json"].replace("maxMana", "max mana"),
            "/attributes: 'max mana' is not a name",
        ),
        (["dart.json"], MANUAL["json"].replace("* 20", "/ 0"), "set-up fails (formula: maxHp gives div0)"),
    ],
    ids=range(10),
)
def test_bad_input_is_named(arguments, text, message, run):
    status, out, error = run(*arguments, text=text)
    assert (status, out) == (2, "")
    assert message in error


def test_a_formula_error_names_its_amount(run):
    out = run("dart.json", text=MANUAL["json"].replace("* 0.25", "/ target_defence"))[1]
    assert "rejected (formula: /containers/poison/on/pulse/effects/0/damage/amount gives div0)" in out


def test_a_name_cannot_drive_the_terminal(run):
    out = run("dart.json", text=MANUAL["json"].replace("ogre", r"食人魔\u001b[2J\n{who}"))[1]
    assert r"食人魔\x1b[2J\n{who}#2 appears" in out


def test_the_scenarios_come_with_the_wheel(installed, tmp_path):
    command = [installed / "python", "-m", "impl_python", "battle", "hook"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    assert "leaving 350 HP" in subprocess.check_output(
        command, cwd=tmp_path, env=environment, encoding="utf-8"
    )
