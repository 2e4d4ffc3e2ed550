"""The fixture `large`: the toy project with a game that never ends, and a large state."""

import shutil
from pathlib import Path

import pytest

LIBRARY = Path(__file__).parents[2] / "conformance/adapter.py"
# The toy game behind the adapter library. It logs its work, and has ballast for a large state.
ENGINE = """\
import os, sys, time, types, adapter
log = open(os.path.basename(sys.argv[0]) + ".log", "ab", buffering=0)
def start(config, seed): return {"rng": 0, "total": 0, "over": False, "steps": 0}
def step(config, state, command):
    log.write(b".")
    return state | {"total": 0 if command == "reset" else state["total"] + 1, "steps": state["steps"] + 1}
def save(state):
    log.write(b"S")
    return state | {"ballast": "x" * 5000}
def digest(config, state): return str(state["total"])
adapter.serve({"climb": types.SimpleNamespace(start=start, step=step, save=save, digest=digest)})
"""


@pytest.fixture
def large(toy):
    shutil.copy(LIBRARY, toy.root)
    for name in ("model.py", "port.py"):
        toy.write(name, ENGINE)

    def work(name="port.py"):
        """The steps played and the states written."""
        log = (toy.root / f"{name}.log").read_bytes()
        return log.count(b"."), log.count(b"S")

    toy.work = work
    return toy
