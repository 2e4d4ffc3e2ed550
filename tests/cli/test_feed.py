import json
import subprocess
import sys

import pytest

LISTENER = """
import types, conformance.adapter as library
def step(config, state, command):
    print(command, flush=True)
    return {"total": state["total"] + command["add"]}
library.serve({"climb": types.SimpleNamespace(start=lambda *_: {"total": 0}, step=step)}, listen=0)
"""


def replies(toy, requests):
    done = subprocess.run(
        [sys.executable, "port.py"], input=requests, capture_output=True, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_requests_can_be_piped_into_an_adapter_with_nothing_started(toy):
    toy.edit("conformance.toml", '"{python}", "-S", "model.py"', '"no-such-program"')
    hello, reply = replies(toy, toy.run("feed", toy.case([{"add": 3}, {"add": 4}])).out)
    assert hello["suites"] == ["climb"]
    assert [state["total"] for state in reply["results"][0]["states"]] == [0, 3, 7]


def test_earlier_cases_and_a_saved_state_are_fed_too(toy):
    plain = {"suite": "climb", "config": {"goal": 20}, "seed": 1, "commands": [{"add": 3}, {"add": 4}]}
    leak = toy.write("leak.json", {**plain, "before": [{**plain, "seed": 2}], "locale": "sk_SK.UTF-8"})
    run = toy.run("feed", leak)
    assert [case["seed"] for case in json.loads(run.out.splitlines()[1])["cases"]] == [2, 1]
    assert "LC_ALL=sk_SK.UTF-8" in run.err

    resumed = toy.write("resumed.json", {**plain, "resume": {"step": 1, "savedBy": "model"}})
    [case] = json.loads(toy.run("feed", resumed).out.splitlines()[1])["cases"]
    assert case == {"state": {"rng": 1, "total": 3, "over": False}, "commands": [{"add": 4}]}


def test_only_earlier_requests_are_overwritten(toy):
    case = toy.case(["roll"])
    assert [toy.run("feed", case, "--output", "requests.jsonl").status for _ in range(2)] == [0, 0]
    assert len(replies(toy, (toy.root / "requests.jsonl").read_text())) == 2
    assert "holds something other than requests" in toy.refusal("feed", case, "--output", case)
    assert "spec: cannot be written" in toy.refusal("feed", case, "--output", "spec")


@pytest.mark.parametrize(("last", "status", "shown"), [({"add": 4}, 0, "total 7"), ("roll", 1, "TypeError")])
def test_an_adapter_that_listens_plays_each_command_once(toy, last, status, shown):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", LISTENER], **pipes) as adapter:
        try:
            run = toy.run(
                "feed", toy.case([{"add": 3}, last]), "--connect", adapter.stderr.readline().split()[-1]
            )
        finally:
            adapter.kill()
        assert adapter.stdout.read().splitlines() == ["{'add': 3}", str(last)]
    assert run.status == status
    assert shown in run.out
