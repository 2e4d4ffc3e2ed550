"""`conformance mutate` on a user's project, whose engine is small enough to know every mutant's fate."""

import json
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from conformance.core.schemas import format_schema

PROJECT = """\
reference = "model"
[implementations.model]
command = ["{python}", "game/main.py"]
"""
MAIN = """\
import tank
from conformance.adapter import serve
serve({"tank": tank})
"""
ENGINE = """\
def start(config, seed):
    return {"level": seed}

def step(config, state, command):
    level = min(state["level"] + command, config)
    if command is None:
        return not state
    return {"level": level}
"""
SUITE = {
    "config.schema.json": {"const": 9},
    "seed.schema.json": {"const": 2},
    "command.schema.json": {"type": "integer", "minimum": 1, "maximum": 5},
    "state.schema.json": {"type": "object"},
    "cases/fill.json": {"config": 9, "cases": [{"id": "once", "catches": "A leak", "commands": [3]}]},
}
CLI = [sys.executable, "-m", "conformance"]


def conformance(project, *arguments):
    return subprocess.run([*CLI, *arguments], cwd=project, capture_output=True, encoding="utf-8")


def mutate(project, *arguments, status=0):
    done = conformance(project, "mutate", "--json", "-", *arguments)
    assert done.returncode == status, done.stderr
    report = json.loads(done.stdout)
    assert format_schema("report").problem(report) is None
    return report, done.stderr


def write(project, files):
    for name, contents in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        text = contents if isinstance(contents, str) else json.dumps(contents)
        (project / name).write_text(text, encoding="utf-8")


def snapshot(project):
    return {path: path.is_file() and path.read_bytes() for path in project.rglob("*")}


def before_each_step(*lines):
    """An engine that gives the same states, and whose only mutants are those of `lines` and of its sum."""
    body = "".join(f"    {line}\n" for line in lines)
    return ENGINE.split("    level =")[0] + body + '    return {"level": state["level"] + command}\n'


@pytest.fixture
def project(made_once, tmp_path):
    def make(folder):
        write(folder, {"conformance.toml": PROJECT, "game/main.py": MAIN, "game/tank.py": ENGINE})
        write(folder / "spec/tank", SUITE | {"suite.toml": "[vectors]\ngenerated = 0\n[fuzz]\ncases = 60"})
        done = conformance(folder, "vectors")
        assert done.returncode == 0, done.stdout + done.stderr

    litter = shutil.ignore_patterns("__pycache__", ".*")
    return shutil.copytree(made_once("tank", make), tmp_path / "我的 game", ignore=litter)


def test_survivors_and_unreached_code_are_listed_and_no_file_changes(project):
    before = snapshot(project)
    report, text = mutate(project)
    assert snapshot(project) == before
    assert [(one["file"], one["line"], one["after"], one["reached"]) for one in report["survivors"]] == [
        ("game/tank.py", 5, "state['level'] + command", True),
        ("game/tank.py", 6, "False", True),
        ("game/tank.py", 7, "state", False),
    ]
    # Without its call to `serve`, main.py answers nothing: that one counts in neither.
    assert (report["mutants"], report["killed"], report["unloadable"]) == (8, 5, 1)
    assert report["unreached"] == [{"file": "game/tank.py", "lines": [7], "branches": [[6, 7]]}]
    assert "killed 5 of 8 mutants (62.5%)" in text
    assert "game/tank.py:7:16  not state  ->  state  (unreached)" in text


@pytest.mark.e2e
def test_a_case_that_the_fuzzer_finds_becomes_a_vector_that_kills(project):
    report, _ = mutate(project, "--keep", "--fail-under", "75", status=1)
    uncapped, *equivalent = report["survivors"]
    assert len(uncapped["case"]["commands"]) == 2
    assert sum(uncapped["case"]["commands"]) > 7
    assert json.loads((project / uncapped["caseFile"]).read_bytes()) == uncapped["case"]
    assert [one["case"] for one in equivalent] == [None, None]
    assert mutate(project, "--fail-under", "75")[0]["killed"] == 6


@pytest.mark.e2e
def test_a_mutant_that_hangs_is_killed_and_one_that_writes_is_stopped(project):
    lines = ["while False: ...", "open('notes.txt', 'rw'[False])"]
    write(project, {"game/tank.py": before_each_step(*lines), "notes.txt": "precious"})
    report, _ = mutate(project)
    assert (report["mutants"], report["killed"], report["hung"]) == (4, 3, 1)
    assert (project / "notes.txt").read_text() == "precious"


@pytest.mark.e2e
def test_a_late_failure_to_load_is_not_a_kill(project):
    write(project, {"game/tank.py": before_each_step("import table"), "game/table.py": "NAME = 'a' + 'b'"})
    report, _ = mutate(project)
    assert (report["mutants"], report["killed"], report["unloadable"]) == (1, 1, 2)


@pytest.mark.e2e
def test_a_script_that_holds_the_engine_is_mutated(project):
    main = before_each_step() + "import __main__ as tank\n" + MAIN.removeprefix("import tank\n")
    write(project, {"game/main.py": main})
    report, _ = mutate(project)
    assert (report["mutants"], report["killed"]) == (1, 1)


@pytest.mark.e2e
def test_the_vectors_kill_a_wrong_list_of_moves(project):
    write(project, {"game/tank.py": f"{before_each_step()}\ndef moves(config, state):\n    return [1]\n"})
    assert conformance(project, "vectors").returncode == 0
    report, _ = mutate(project)
    assert (report["mutants"], report["killed"]) == (3, 3)


@pytest.mark.e2e
@pytest.mark.parametrize(("call", "mutants"), [("pass", 1), ("_ = moves(config, state)", 3)])
def test_moves_that_no_vector_holds_are_mutated_only_where_the_rules_use_them(project, call, mutants):
    moves = 'def moves(config, state):\n    """Pour one."""\n    return [1]\n'
    write(project, {"game/tank.py": f"{before_each_step(call)}\n{moves}"})
    report, _ = mutate(project)
    assert (report["mutants"], report["killed"], report["unreached"]) == (mutants, 1, [])


def test_what_is_left_out_is_said(project):
    files = {
        "conformance.toml": PROJECT.replace('"game/main.py"]', '"-m", "game"]\nsources = ["game"]'),
        "game/__main__.py": MAIN.replace("import tank", "from . import skin, tank"),
        "game/tank.py": before_each_step(),
        "game/skin.py": "WIDTH = 640",
        "game/editor.py": "WIDTH = 640",
    }
    write(project, files)
    (project / "game/old.py").mkdir()  # It can no more be read than the broken link that an editor leaves.
    report, text = mutate(project, "--exclude", "game/skin.py")
    assert (report["mutants"], report["killed"]) == (1, 1)
    assert report["leftOut"] == {
        "game/__main__.py": "only starts the adapter",
        "game/editor.py": "never loaded by the adapter",
        "game/main.py": "never loaded by the adapter",
        "game/skin.py": "named by --exclude",
    }
    assert "Not mutated (named by --exclude):\n  game/skin.py" in text


@pytest.mark.e2e
def test_a_sample_is_seeded_and_reaches_data_that_no_vector_uses(project):
    write(project, {"game/tank.py": f"{ENGINE}UNUSED = {list(range(1000, 1100))}"})
    first, again, other = (mutate(project, "--sample", "2", "--seed", seed)[0] for seed in "112")
    assert (first["mutants"], first["scores"]["tank"]["possible"]) == (2, 209)
    assert first["survivors"] == again["survivors"] != other["survivors"]


@pytest.mark.parametrize(
    ("files", "arguments", "message"),
    [
        ({"game/tank.py": ENGINE.replace("+", "-")}, [], "fails with no fault planted: on tank fill/once"),
        ({"game/tank.py": "import absent"}, [], "No module named 'absent'"),
        ({"game/tank.py": before_each_step("open('log', 'w')")}, [], "lets nothing in the project change"),
        ({"conformance.toml": PROJECT.replace(".py", ".mjs")}, [], "Only a Python reference"),
        ({"conformance.toml": PROJECT + 'sources = ["gone"]'}, [], "gone does not exist"),
        ({"conformance.toml": PROJECT + 'sources = ["game", "tank.py"]'}, [], "tank.py does not exist"),
        ({}, ["--exclude", "game"], "nothing was scored"),
        ({}, ["--exclude", "gone"], "no such file"),
        ({}, ["--fail-under", "101"], "from 0 to 100"),
    ],
)
def test_no_score_is_given_for_a_run_that_would_mean_nothing(project, files, arguments, message):
    write(project, files)
    done = conformance(project, "mutate", *arguments)
    assert done.returncode == 2
    assert message in done.stderr
    assert "fault in the harness" not in done.stderr


@pytest.mark.e2e
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_an_interrupted_run_reports_and_leaves_no_mutant_running(project, tmp_path):
    started = tmp_path / "started"
    spin = f"while False: open({str(started)!r}, 'w').close()"
    write(project, {"game/tank.py": before_each_step(spin)})
    with subprocess.Popen([*CLI, "mutate", "--json", "-"], cwd=project, stdout=subprocess.PIPE) as harness:
        while not started.exists():
            assert harness.poll() is None
            time.sleep(0.02)
        mutants = psutil.Process(harness.pid).children()
        harness.send_signal(signal.SIGINT)
        report = json.loads(harness.communicate()[0])
    assert (harness.returncode, report["complete"], report["hung"]) == (130, False, 0)
    assert mutants
    assert [process for process in mutants if process.is_running()] == []


@pytest.mark.e2e
def test_the_installed_project_is_scored_by_suite(installed, tmp_path):
    command = [installed / "conformance", "mutate", "--builtin", "--suite", "rng", "--sample", "3"]
    report = json.loads(subprocess.check_output([*command, "--json", "-"], cwd=tmp_path))
    assert report["scores"].keys() == {"rng"}
    assert report["leftOut"]["impl_python/errors.py"] == "shared with a suite that is not selected"
    assert report["scores"]["rng"]["killed"] > 0
    assert list(tmp_path.iterdir()) == []
