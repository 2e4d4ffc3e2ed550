"""Generates, builds and certifies each binding with its real toolchain."""

import json
import math
import random
import shutil
import struct
import subprocess
import sys
import tomllib

import pytest

from conformance.scaffold.binding import LANGUAGES
from tests.bindings.conversation import check_capabilities, listening
from tests.bindings.studio import (
    GENERATED_SUITES,
    GODOT,
    add_engines,
    certify,
    conformance,
    replace,
    require,
    start_with,
)

pytestmark = pytest.mark.bindings

FOLDER = "my ports/port"
PROGRAMS = {
    "cpp": ["cmake", "c++"],
    "csharp": ["dotnet"],
    "go": ["go"],
    "godot": [GODOT],
    "java": ["java", "mvn"],
    "lua": ["lua"],
    "python": [],
    "rust": ["cargo"],
    "typescript": ["node", "npm"],
    "unity": ["dotnet", "mono"],
}


def registration(project):
    return tomllib.loads((project / "conformance.toml").read_text("utf-8"))["implementations"]["port"]


@pytest.fixture
def project(made_once, tmp_path):
    """A project with the suite tally. Certified once, so that copies share its drawn cases."""

    def start(folder):
        start_with("tally", folder, "tally", "hidden")
        conformance(folder, "certify", "--impl", "builtin")

    return shutil.copytree(made_once("bindings", start), tmp_path / "studio")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_binding_passes_as_generated_and_takes_a_suite_in_one_place(language, project):
    require(*PROGRAMS[language])
    conformance(project, "new", language, FOLDER)
    assert certify(project, "port") == {"canonical": "passed", "rng": "passed"}

    add_engines("tally", language, project / FOLDER, "tally", "hidden")
    replace(project / "conformance.toml", GENERATED_SUITES, 'suites = ["tally"]')
    assert certify(project, "port") == {"tally": "passed"}

    port = registration(project)
    command = [word.replace("{python}", sys.executable) for word in port["command"]]
    check_capabilities(command, project / port.get("cwd", ""), listens="connect" in port)


@pytest.mark.parametrize("language", ["godot", "unity"])
def test_a_listener_keeps_every_bit_of_a_number_and_outlives_an_engines_error(language, tmp_path):
    """Godot and Mono each misread some decimals, so these bindings do that themselves."""
    require(*PROGRAMS[language])
    conformance(tmp_path, "init", ".", "--no-sample")
    conformance(tmp_path, "new", language, "port")
    add_engines("echo", language, tmp_path / "port")
    port = registration(tmp_path)
    if "build" in port:
        subprocess.run(port["build"], cwd=tmp_path, check=True)
    chance = random.Random(1)
    values = [
        *filter(math.isfinite, struct.unpack("300d", chance.randbytes(2400))),
        *(chance.uniform(-100, 100) for _ in range(3000)),
        *(5e-324, sys.float_info.min, sys.float_info.max, 0.0, 0.1, 1e15, 1e23, 35.07730688508423),
        *(2**53 + 1, 2**63 - 1, 1 - 2**63, '"1.50"', "2026-10-14T00:00:00Z", "\0\1\2"),
    ]

    def ask(*commands):
        cases = [{"seed": 0, "commands": commands}]
        request = {"op": "run", "id": 1, "suite": "echo", "config": {}, "trace": True, "cases": cases}
        return json.loads(*exchange([json.dumps(request)]))

    with listening(port["command"], tmp_path) as exchange:
        assert ask("crash").keys() == {"log"}
        assert "JSON cannot hold" in ask("nan")["log"]
        assert ask(*values)["results"][0]["states"] == [[value] for value in (0, *values)]


def test_a_broken_binding_fails(project):
    require("go")
    conformance(project, "new", "go", FOLDER)
    replace(project / FOLDER / "rng.go", "type minstd int64", "type minstd int32")
    assert certify(project, "port", "--suite", "rng", status=1) == {"rng": "failed"}


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_toolchain_is_a_skip_but_in_ci_a_failure(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as stopped:
        require("go")
    assert stopped.type is outcome
