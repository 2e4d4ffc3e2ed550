"""A game in which no command can be removed or changed, since each one's ticket comes from the one before."""

import pytest

ENGINE = """\
import sys, types, adapter
def start(config, seed): return {"ticket": seed, "run": 0}
def moves(config, state): return [{"type": kind, "ticket": state["ticket"]} for kind in ("walk", "jump")]
def step(config, state, command):
    if command["ticket"] != state["ticket"]: return state
    run = (state["run"] + 1) * (command["type"] == "jump")
    ticket = (state["ticket"] * 48271 + run + 1) % 999983
    return {"ticket": ticket, "run": 0 if run == 3 and "port" in sys.argv[0] else run}
adapter.serve({"climb": types.SimpleNamespace(start=start, step=step, moves=moves)})
"""
COMMAND = {
    "type": "object",
    "properties": {"type": {"enum": ["walk", "jump"]}, "ticket": {"type": "integer"}},
    "required": ["type", "ticket"],
}


def long_game():
    ticket, run = 1, 0
    for kind in ["walk"] * 20 + ["jump"] * 3:
        yield {"type": kind, "ticket": ticket}
        run = (run + 1) * (kind == "jump")
        ticket = (ticket * 48271 + run + 1) % 999983


@pytest.mark.search
def test_rerouting_finds_the_short_way_that_no_edit_does(large, monkeypatch):
    for name in ("model.py", "port.py"):
        large.write(name, ENGINE)
    large.write("spec/climb/command.schema.json", COMMAND)
    large.write("spec/climb/state.schema.json", {"type": "object"})
    large.edit("spec/climb/suite.toml", "cases = 48", "cases = 1000")
    monkeypatch.setattr("conformance.commands.shrink._EFFORT", 1)

    def shrunk():
        return len(large.report("shrink", large.case([*long_game()])).failure["case"]["commands"])

    assert shrunk() == 3
    monkeypatch.setattr("conformance.triage.shrinking.reroute", lambda *_: None)
    assert shrunk() > 20
