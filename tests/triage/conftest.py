import json
import shutil
from contextlib import ExitStack

import pytest

from conformance import Case, adapter
from conformance.project.project import find_project
from conformance.session.opening import open_session
from conformance.session.session import Selection

GAME = """
import os, sys, time
from adapter import serve

calls = 0

def start(config, seed):
    global calls
    state = {"total": 0, "last": 0, "names": sorted(config["names"])}
    START
    return state

def step(config, state, command):
    state["total"] += command
    state["last"] = command
    STEP
    return state

serve({"sums": sys.modules[__name__]})
"""
PROJECT = """
reference = "model"
implementations.model.command = ["{python}", "-S", "model.py"]
implementations.port.command = ["{python}", "-S", "port.py"]
"""
SCHEMAS = {
    "config": {
        "type": "object",
        "properties": {"names": {"type": "array", "items": {"type": "string", "minLength": 1}}},
        "required": ["names"],
    },
    "command": {"type": "integer", "minimum": 1, "maximum": 50},
    "state": {"type": "object"},
}


@pytest.fixture
def case():
    return Case("sums", {"names": list("abcdefgh")}, 77, [9, 4, 31, 8, 40, 2, 17, 45, 6, 23])


@pytest.fixture
def planted(tmp_path):
    """The session and suite of a game that adds up its commands, with lines added to the port's functions.

    A `rule` is added to the model's `step`.
    """

    def plant(*, start="pass", step="pass", rule="pass"):
        (tmp_path / "spec" / "sums").mkdir(parents=True)
        files = {
            "conformance.toml": PROJECT,
            "model.py": GAME.replace("START", "pass").replace("STEP", rule),
            "port.py": GAME.replace("START", start).replace("STEP", step),
            **{f"spec/sums/{name}.schema.json": json.dumps(schema) for name, schema in SCHEMAS.items()},
        }
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        shutil.copy(adapter.__file__, tmp_path)
        session = stack.enter_context(open_session(find_project(tmp_path), Selection()))
        return session, session.suites[0]

    with ExitStack() as stack:
        yield plant
