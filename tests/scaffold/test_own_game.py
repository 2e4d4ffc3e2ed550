"""A game with only schemas and adapters: each classic porting fault in it is caught and shrunk."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.search

GAME = Path(__file__).with_name("pedlar")
LIBRARY = Path(__file__).parents[2] / "conformance/adapter.mjs"
GAMES = 100

# The sound code, the faulty code, the field that it spoils, and the fewest moves that can show it.
FAULTS = {
    "negative division": ("Math.floor(state.purse / n)", "Math.trunc(state.purse / n)", "/purse", 2),
    "sign of modulo": ("modulo(state.town + n, config.towns)", "(state.town + n) % config.towns", "/town", 1),
    "rounding halves": ("roundToEven(n / 4)", "Math.round(n / 4)", "/purse", 1),
    "reordered ties": ("b.price - a.price)", "a.price - b.price).reverse()", "/orders/0/ticket", 2),
    "leaked counter": (
        "state.orders.length",
        "(step.tickets = (step.tickets ?? -1) + 1)",
        "/orders/0/ticket",
        1,
    ),
    "product past 2^53": (
        "Math.imul(state.weather, 1103515245)",
        "state.weather * 1103515245",
        "/weather",
        1,
    ),
}


def conformance(folder, *arguments):
    command = [sys.executable, "-m", "conformance", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=300)


def moves(commands):
    return sum(moves(command["plan"]) if isinstance(command, dict) else 1 for command in commands)


@pytest.fixture
def project(made_once, tmp_path):
    def record(folder):
        shutil.copytree(GAME, folder)
        shutil.copy(LIBRARY, folder)
        (folder / "spec/pedlar/suite.toml").write_text(f"fuzz.cases = {GAMES}\nvectors.search = 5000\n")
        done = conformance(folder, "vectors")
        assert done.returncode == 0, done.stderr

    return shutil.copytree(made_once("pedlar", record), tmp_path / "pedlar")


def test_the_faithful_port_conforms(project):
    done = conformance(project, "certify", "--json", "-")
    assert done.returncode == 0, done.stdout + done.stderr
    assert json.loads(done.stdout)["cases"] > GAMES


@pytest.mark.parametrize(("sound", "faulty", "path", "fewest"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_caught_and_shrunk(project, sound, faulty, path, fewest):
    port = project / "pedlar.mjs"
    source = port.read_text(encoding="utf-8")
    assert source.count(sound) == 1
    port.write_text(source.replace(sound, faulty), encoding="utf-8")

    done = conformance(project, "certify", "--json", "-")
    assert done.returncode == 1, done.stdout + done.stderr
    failures = json.loads(done.stdout)["failures"]
    assert {failure["implementation"] for failure in failures} == {"javascript"}
    first = failures[0]
    assert path in first["paths"]
    assert moves(first["case"]["commands"]) <= fewest

    replay = ["replay", first["file"], "--impl", "javascript"]
    assert conformance(project, *replay).returncode == 1
