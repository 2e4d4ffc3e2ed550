"""A counting game behind the adapter library, whose recordings can be written without playing it."""

import json
import shutil
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[3] / "conformance/adapter.py"
# `hidden` is outside the digest. The ballast makes a state large, and the log counts the states written.
ENGINE = """\
import os, sys, types, adapter
log = open(os.path.basename(sys.argv[0]) + ".log", "ab", buffering=0)
def start(config, seed): return {"total": seed, "hidden": 0, "steps": 0}
def step(config, state, command):
    n, total, hidden = state["steps"] + 1, state["total"] + 1, state["hidden"]
    pass
    return {"total": total, "hidden": hidden, "steps": n}
def save(state):
    log.write(b"S")
    return state | {"ballast": "x" * 5000}
def digest(config, state): return str(state["total"])
adapter.serve({"climb": types.SimpleNamespace(start=start, step=step, save=save, digest=digest)})
"""


@pytest.fixture
def game(toy):
    """The toy project with that engine, and `record` and `plant`. A tick is two commands."""
    shutil.copy(LIBRARY, toy.root)
    shutil.rmtree(toy.root / "vectors")
    toy.write("spec/climb/state.schema.json", {"type": "object"})
    for name in ("model.py", "port.py"):
        toy.write(name, ENGINE)

    def record(name, ticks=60, seed=1, fields=lambda tick, total: {"digest": str(total)}):
        lines = [{"suite": "climb", "config": {"goal": 20}, "seed": seed}]
        lines += (
            {"tick": tick, "commands": ["roll", "roll"], **fields(tick, seed + 2 * tick)}
            for tick in range(1, ticks + 1)
        )
        return toy.write(name, "".join(json.dumps(line) + "\n" for line in lines))

    toy.record = record
    toy.plant = lambda statement, name="port.py": toy.edit(name, "    pass", f"    {statement}\n    pass")
    toy.verify = lambda *arguments: toy.report("verify", "--jobs", 1, *arguments)
    return toy


@pytest.fixture(autouse=True)
def _unshrunk(monkeypatch):
    """Shrinking takes most of the time of a failing run, and has tests of its own."""
    monkeypatch.setattr("conformance.commands.verify.shrunk", lambda session, suite, failure: failure)
