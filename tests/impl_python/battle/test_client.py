"""Each language's client follows the other's engine, and can take over from it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from impl_python.battle import empty_state, follow
from impl_python.canonical import canonical_text

ROOT = Path(__file__).parents[3]
ADAPTERS = {
    "python": [sys.executable, "-m", "impl_python", "serve"],
    "typescript": ["node", "impl_ts/dist/adapter.mjs"],
}
FOLLOWER = """
import { readFileSync } from "node:fs";
import { follow } from "SOURCE/battle/client.ts";
import { emptyState } from "SOURCE/battle/state.ts";
import { canonicalText } from "SOURCE/canonical.ts";

function texts(batches) {
  let state = emptyState();
  return batches.map((events) => canonicalText((state = follow(state, events))));
}
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(texts)));
"""
DIRECTIONS = pytest.mark.parametrize(
    ("engine", "client"), [("python", "typescript"), ("typescript", "python")]
)


def play(language, cases):
    """Give every state of each (config, case)."""
    requests = [
        {"op": "run", "id": 1, "suite": "battle", "config": config, "trace": True, "cases": [case]}
        for config, case in cases
    ]
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    replies = subprocess.check_output(ADAPTERS[language], input=lines.encode(), cwd=ROOT)
    return [json.loads(reply)["results"][0]["states"] for reply in replies.splitlines()]


def follow_in_python(recordings):
    def texts(batches):
        state = empty_state()
        return [canonical_text(state := follow(state, events)) for events in batches]

    return [texts(batches) for batches in recordings]


@pytest.fixture(scope="module")
def follower(bundle, tmp_path_factory):
    folder = tmp_path_factory.mktemp("follower")
    source = FOLLOWER.replace("SOURCE", (ROOT / "impl_ts/src").as_posix())
    (folder / "follower.ts").write_text(source, encoding="utf-8")
    return bundle(folder / "follower.ts", folder / "follower.mjs")


@pytest.fixture(scope="module")
def clients(follower):
    """For each language, from recordings (lists of each step's events) to the text of each step's state."""

    def follow_in_typescript(recordings):
        done = subprocess.run(follower, input=json.dumps(recordings).encode(), capture_output=True)
        if done.returncode:
            raise ValueError(done.stderr.decode())
        return json.loads(done.stdout)

    return {"python": follow_in_python, "typescript": follow_in_typescript}


@pytest.fixture(scope="module")
def cases(scenarios, drawn):
    return scenarios + drawn[:25]


@pytest.fixture(scope="module")
def traces(cases, follower):
    started = [(config, {"seed": 0, "commands": commands}) for config, commands in cases]
    return {language: play(language, started) for language in ADAPTERS}


def recording(states):
    return [state["events"] for state in states]


@DIRECTIONS
def test_a_client_rebuilds_every_state_byte_for_byte(engine, client, traces, clients):
    rebuilt = clients[client]([recording(states) for states in traces[engine]])
    assert rebuilt == [[canonical_text(state) for state in states] for states in traces[engine]]


@DIRECTIONS
def test_a_client_takes_over_in_mid_replay(engine, client, cases, scenarios, traces, clients):
    rebuilt = clients[client]([recording(states) for states in traces[engine]])
    points = [
        (index, step)
        for index, (_, commands) in enumerate(cases)
        for step in (range(len(commands)) if index < len(scenarios) else [len(commands) // 2])
    ]
    resumed = [
        (cases[index][0], {"state": json.loads(rebuilt[index][step]), "commands": cases[index][1][step:]})
        for index, step in points
    ]
    assert play(client, resumed) == [traces[engine][index][step:] for index, step in points]


@DIRECTIONS
def test_other_commands_after_taking_over_form_a_branch(engine, client, cases, traces, clients):
    index = next(index for index, (config, _) in enumerate(cases) if "blizzard" in config["abilities"])
    recorded = traces[engine][index]
    step = next(step for step, state in enumerate(recorded) if state["time"] == 2300)
    [texts] = clients[client]([recording(recorded[: step + 1])])
    commands = [{"stop": {"unit": 1}}, {"advance": 4000}]
    [branch] = play(client, [(cases[index][0], {"state": json.loads(texts[-1]), "commands": commands})])
    assert (recorded[-1]["units"]["2"]["hp"], branch[-1]["units"]["2"]["hp"]) == (410, 440)


@pytest.mark.parametrize("client", ADAPTERS)
def test_a_change_without_its_event_is_noticed(client, traces, clients):
    states = traces["python"][0]
    silent = [
        [event | {"set": {}} if event["type"] == "heal" else event for event in events]
        for events in recording(states)
    ]
    [texts] = clients[client]([silent])
    assert texts[0] == canonical_text(states[0])
    assert texts[1] != canonical_text(states[1])


@pytest.mark.parametrize("client", ADAPTERS)
def test_a_lost_event_is_an_error(client, traces, clients):
    first, _, *rest = traces["python"][0][0]["events"]
    with pytest.raises(ValueError, match="event 2 is missing"):
        clients[client]([[[first, *rest]]])


def test_the_typescript_client_holds_nothing_of_the_engine(follower):
    assert "beforeDamage" in (ROOT / "impl_ts/dist/adapter.mjs").read_text(encoding="utf-8")
    assert "beforeDamage" not in Path(follower[1]).read_text(encoding="utf-8")
