"""Generates, builds and certifies each binding with its real toolchain."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from conformance.commands.new import LANGUAGES
from tests.bindings.conversation import check_capabilities

pytestmark = pytest.mark.bindings

ROOT = Path(__file__).parents[2]
TALLY = Path(__file__).with_name("tally")
FOLDER = "my ports/port"
GENERATED_SUITES = 'suites = ["canonical", "rng"]'
PROGRAMS = {
    "csharp": ["dotnet"],
    "go": ["go"],
    "java": ["java", "mvn"],
    "lua": ["lua"],
    "python": [],
    "rust": ["cargo"],
    "typescript": ["node", "npm"],
}
# The one file to edit in each binding to add an engine, and what goes before which text in it.
ENTRIES = {
    "csharp": ("Program.cs", {'["rng"]': '["{name}"] = Protocol.Offer(new {Name}()), '}),
    "go": ("main.go", {'"rng":': '"{name}": {name}Engine, '}),
    "java": ("src/main/java/adapter/Main.java", {'"rng"': '"{name}", new {Name}(), '}),
    "lua": ("main.lua", {"rng =": '{name} = require("{name}"), '}),
    "python": ("main.py", {"import rng": "import {name}\n", '"rng"': '"{name}": {name}, '}),
    "rust": ("src/main.rs", {"mod rng": "mod {name};\n", '("rng"': '("{name}", run::<{name}::{Name}>), '}),
    "typescript": ("src/main.ts", {"await": 'import * as {name} from "./{name}.js";\n', "rng }": "{name}, "}),
}


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{' and '.join(missing)} is not on the PATH; see scripts/install-toolchains.sh")


def conformance(folder, *arguments, status=0):
    command = [sys.executable, "-m", "conformance", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def certify(folder, name, *arguments, status=0):
    """The implementation's status in each suite that it ran."""
    options = ["--no-skips", "--impl", name, "--json", "-", *arguments]
    results = json.loads(conformance(folder, "certify", *options, status=status))["results"]
    return {one["suite"]: one["status"] for one in results if one["implementation"] == name and one["cases"]}


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def add_tally(language, binding):
    shutil.copytree(TALLY / language, binding, dirs_exist_ok=True)
    main, entries = ENTRIES[language]
    for name in ("tally", "hidden"):
        for place, entry in entries.items():
            replace(binding / main, place, entry.format(name=name, Name=name.title()) + place)


@pytest.fixture
def project(made_once, tmp_path):
    """A starter project with the suite tally too. Certified once, so that copies share its drawn cases."""

    def start(folder):
        conformance(folder.parent, "init", folder.name)
        conformance(folder, "new", "python", "model")
        add_tally("python", folder / "model")
        shutil.copytree(TALLY / "spec", folder / "spec/tally")
        replace(folder / "conformance.toml", 'reference = "python"', 'reference = "model"')
        replace(folder / "conformance.toml", GENERATED_SUITES, 'suites = ["tally"]')
        conformance(folder, "vectors", "--suite", "tally")
        conformance(folder, "certify", "--impl", "builtin")

    return shutil.copytree(made_once("bindings", start), tmp_path / "studio")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_binding_passes_as_generated_and_takes_a_suite_in_one_place(language, project):
    require(*PROGRAMS[language])
    conformance(project, "new", language, FOLDER)
    assert certify(project, "port") == {"canonical": "passed", "rng": "passed"}

    add_tally(language, project / FOLDER)
    replace(project / "conformance.toml", GENERATED_SUITES, 'suites = ["tally"]')
    assert certify(project, "port") == {"tally": "passed"}

    command = tomllib.loads((project / "conformance.toml").read_text("utf-8"))["implementations"]["port"]
    check_capabilities([word.replace("{python}", sys.executable) for word in command["command"]], project)


def test_a_broken_binding_fails(project):
    require("go")
    conformance(project, "new", "go", FOLDER)
    replace(project / FOLDER / "rng.go", "type minstd int64", "type minstd int32")
    assert certify(project, "port", "--suite", "rng", status=1) == {"rng": "failed"}


def test_the_go_implementation_passes():
    require("go")
    assert certify(ROOT, "go") == {"ashdeck": "passed", "canonical": "passed", "rng": "passed"}


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_toolchain_is_a_skip_but_in_ci_a_failure(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as stopped:
        require("go")
    assert stopped.type is outcome
