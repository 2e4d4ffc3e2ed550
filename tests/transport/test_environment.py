"""What an adapter finds around it when it starts."""

import os
import subprocess
import sys
import venv

import pytest

from conformance.project.implementation import Implementation
from conformance.transport.environment import environment_of

ENGINE = """
import importlib.util, types
from conformance.adapter import Refusal, serve

assert not importlib.util.find_spec("msgspec"), "the harness's dependencies would hide the game's"

def start(config, seed):
    if seed < 1:
        raise Refusal("invalid_seed")
    return {"rng": seed % 7, "total": 0, "over": False}

serve({"climb": types.SimpleNamespace(start=start, step=None, digest=lambda *_: "total=0")})
"""


@pytest.mark.parametrize("seed", [0, 1])
def test_an_interpreter_without_the_harness_can_import_the_adapter_library(toy, seed):
    venv.create(toy.root / ".venv", symlinks=os.name != "nt")
    python = ".venv/Scripts/python" if os.name == "nt" else ".venv/bin/python"
    toy.write("port.py", ENGINE)
    toy.edit("conformance.toml", '"{python}", "-S", "port.py"', f'"{python}", "port.py"')
    assert toy.run("replay", toy.case([], seed=seed), "--impl", "port").status == 0


def test_an_interpreter_that_has_the_harness_keeps_its_own(tmp_path):
    environment = environment_of(Implementation("port", (), tmp_path), {})
    script = "from conformance import Case"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment).returncode == 0


def test_the_users_own_search_path_and_java_options_are_kept(tmp_path):
    own = {"PYTHONPATH": "rules", "JAVA_TOOL_OPTIONS": "-Xmx1g"}
    environment = environment_of(Implementation("port", (), tmp_path, env=own), {}, "sk_SK.UTF-8")
    assert environment["PYTHONPATH"].split(os.pathsep)[0] == "rules"
    assert environment["JAVA_TOOL_OPTIONS"] == "-Xmx1g -Duser.language=sk -Duser.country=SK"
