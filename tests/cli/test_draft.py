import gzip
import json
import shlex
import subprocess
import sys

import pytest

GAME = """
import sys
from conformance.adapter import Refusal, serve

class Duel:
    def start(config, seed):
        if config["hp"] < 1:
            raise Refusal("invalid_config")
        return {"hp": config["hp"], **({"luck": 0.5} if seed == 0 else {})}

    def step(config, state, command):
        hp = state["hp"] - command["amount"] if command["op"] == "hit" else state["hp"] // 2
        if "truncating" in sys.argv and command["op"] == "halve":
            hp = int(state["hp"] / 2)
        return state | {"hp": hp}

serve({"duel": Duel})
"""
PROJECT = """
reference = "model"
implementations.model.command = ["{python}", "duel.py"]
implementations.port.command = ["{python}", "duel.py", "truncating"]
"""
CASE = {
    "suite": "duel",
    "config": {"hp": 20},
    "seed": 1,
    "commands": [{"op": "hit", "amount": 3}, {"op": "halve"}],
}
ADAPTER = ("--adapter", shlex.join([sys.executable, "duel.py"]))


@pytest.fixture
def run(tmp_path):
    (tmp_path / "duel.py").write_text(GAME)

    def conformance(*words, **changes):
        (tmp_path / "case.json").write_text(json.dumps(CASE | changes))
        command = [sys.executable, "-m", "conformance", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return conformance


@pytest.mark.e2e
def test_a_draft_from_one_case_is_enough_to_catch_a_faulty_port(run, tmp_path):
    (tmp_path / "conformance.toml").write_text(PROJECT)
    assert run("draft", "case.json").returncode == 0
    [failure] = json.loads(run("fuzz", "--cases", "300", "--seed", "1", "--jobs", "1", "--json", "-").stdout)[
        "failures"
    ]
    assert (failure["implementation"], failure["paths"]) == ("port", ["/hp"])


def test_an_adapter_needs_no_project_and_what_else_the_suite_needs_is_said(run, tmp_path):
    done = run("draft", "case.json", *ADAPTER, seed=0)
    assert "binary64" in done.stdout
    assert "seed.schema.json" in done.stdout
    state = json.loads((tmp_path / "spec/duel/state.schema.json").read_text())
    assert state["properties"] == {"hp": {"type": "integer"}, "luck": {"type": "number"}}


def test_states_come_from_the_reference_by_default(run, tmp_path):
    (tmp_path / "conformance.toml").write_text(PROJECT)
    assert "1 case and 3 states" in run("draft", "case.json").stdout


def test_nothing_is_overwritten(run, tmp_path):
    mine = tmp_path / "spec/duel/state.schema.json"
    mine.parent.mkdir(parents=True)
    mine.write_text("true")
    assert run("draft", "case.json", *ADAPTER).returncode == 2
    assert (list(mine.parent.iterdir()), mine.read_text()) == ([mine], "true")


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        ((), {}, "no reference"),
        (ADAPTER, {"commands": []}, "no case has a command"),
        (ADAPTER, {"suite": "../duel"}, "cannot name a folder"),
        (ADAPTER, {"suite": "chess"}, "does not offer the suite chess"),
        (ADAPTER, {"config": {"hp": 0}}, "case.json: adapter refuses it with invalid_config"),
        (ADAPTER, {"commands": [{}]}, "KeyError: 'op'"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, tmp_path, options, changes, message):
    done = run("draft", "case.json", *options, **changes)
    assert (done.returncode, (tmp_path / "spec").exists()) == (2, False)
    assert message in done.stderr


def schema(tmp_path, part):
    return json.loads((tmp_path / f"spec/duel/{part}.schema.json").read_text())


def record(path, *lines):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(line) + "\n" for line in lines).encode()))


def test_long_recordings_give_small_ranges_and_their_rarest_commands(run, tmp_path):
    hits = [{"op": "hit", "amount": 1 + tick % 6} for tick in range(3000)]
    late = [{"op": "hit", "amount": 7}, {"op": "halve", "at": [1, 900]}, {"op": "halve", "at": [2, 5000]}]
    for name, commands in (("first", hits), ("second", hits + late + late)):
        ticks = ({"tick": tick, "commands": [command]} for tick, command in enumerate(commands))
        record(tmp_path / f"matches/{name}.gz", {"suite": "duel", "config": {"hp": 20}, "seed": 1}, *ticks)
    assert run("draft", "matches", *ADAPTER).returncode == 0
    hit, halve = (kind["properties"] for kind in schema(tmp_path, "command")["anyOf"])
    assert hit["amount"] == {"type": "integer", "minimum": 1, "maximum": 7}
    assert (halve["at"]["minItems"], halve["at"]["maxItems"], halve["at"]["items"]["maximum"]) == (
        2,
        2,
        10_000,
    )


def test_a_studios_own_recording_with_states_needs_no_adapter(run, tmp_path):
    record(tmp_path / "match.gz", {"rules": {"hp": 9}, "seed": 4}, {"in": ["wait"], "world": {"hp": 9}})
    (tmp_path / "spec/duel").mkdir(parents=True)
    layout = 'config = "/rules"\ncommands = "/in"\nstate = "/world"\n'
    (tmp_path / "spec/duel/suite.toml").write_text(f"[recordings]\n{layout}")
    assert "Give --suite" in run("draft", "match.gz").stderr
    assert run("draft", "match.gz", "--suite", "duel").returncode == 0
    assert schema(tmp_path, "command")["enum"] == ["wait"]
    assert schema(tmp_path, "state")["required"] == ["hp"]
