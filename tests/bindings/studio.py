"""What the tests of the bindings do in a project, as its user would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.scaffold.hosts import GODOT_PROGRAMS

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
GODOT = next(filter(shutil.which, GODOT_PROGRAMS), "godot")
GENERATED_SUITES = 'suites = ["canonical", "rng"]'
# The one file to edit in each binding to add an engine, and what goes before which text in it.
ENTRIES = {
    "cpp": (
        "main.cpp",
        {'#include "rng': '#include "{name}.hpp"\n', '{"rng"': '{{"{name}", offer<{Name}>()}}, '},
    ),
    "csharp": ("Program.cs", {'["rng"]': '["{name}"] = Protocol.Offer(new {Name}()), '}),
    "go": ("main.go", {'"rng":': '"{name}": {name}Engine, '}),
    "godot": ("adapter.gd", {'"rng":': '"{name}": preload("{name}.gd").new(), '}),
    "java": ("src/main/java/adapter/Main.java", {'"rng"': '"{name}", new {Name}(), '}),
    "lua": ("main.lua", {"rng =": '{name} = require("{name}"), '}),
    "python": ("main.py", {"import rng": "import {name}\n", '"rng"': '"{name}": {name}, '}),
    "rust": ("src/main.rs", {"mod rng": "mod {name};\n", '("rng"': '("{name}", run::<{name}::{Name}>), '}),
    "typescript": ("src/main.ts", {"await": 'import * as {name} from "./{name}.js";\n', "rng }": "{name}, "}),
    "unity": ("Editor/Suites.cs", {'["rng"]': '["{name}"] = Suite.Of(new {Name}()), '}),
}


def require(*programs):
    if missing := [program for program in programs if not shutil.which(program)]:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"{' and '.join(missing)} is not on the PATH; see scripts/install-toolchains.sh")


def conformance(folder, *arguments, status=0):
    command = [sys.executable, "-m", "conformance", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=1200)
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


def add_engines(game, language, binding, *names):
    """Copy the engines in a game's folder here into a binding, and offer them."""
    shutil.copytree(HERE / game / language, binding, dirs_exist_ok=True)
    main, entries = ENTRIES[language]
    for name in names or [game]:
        for place, entry in entries.items():
            replace(binding / main, place, entry.format(name=name, Name=name.title()) + place)


def start_with(game, folder, *engines):
    """Start a project with the suite of a game's folder here, and its reference in Python."""
    conformance(folder.parent, "init", folder.name, "--no-sample")
    conformance(folder, "new", "python", "model")
    add_engines(game, "python", folder / "model", *engines)
    shutil.copytree(HERE / game / "spec", folder / "spec" / game)
    replace(folder / "conformance.toml", GENERATED_SUITES, f'suites = ["{game}"]')
    conformance(folder, "vectors", "--suite", game)
