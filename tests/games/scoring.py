"""Whole games with planted faults, and how many of those a default `certify` catches.

Each folder here is a game in JavaScript. Its `faults.json` names eight faults, each with the shortest case
that its author found. The search was built with the dungeon in view. The other games and their faults were
written by a model that had not seen the search.
"""

import json
import shutil
from pathlib import Path

HERE = Path(__file__).parent
GAMES = sorted(path.parent.name for path in HERE.glob("*/faults.json"))


def witnesses(game):
    faults = json.loads((HERE / game / "faults.json").read_bytes())
    return {fault["name"]: fault["witness"] for fault in faults}


def make_project(game, folder, *, moves, ports):
    """A project with one port for each named fault. The port `none` has no fault."""
    shutil.copytree(HERE / game, folder, dirs_exist_ok=True)
    shutil.copy(HERE.parents[1] / "conformance/adapter.mjs", folder)
    # The default count. Naming it lifts the time limit, so that a slow machine finds the same.
    (folder / "spec" / game / "suite.toml").write_text("[vectors]\nsearch = 480000\n")
    arguments = {"reference": ["none"] if moves else ["none", "--no-moves"]}
    arguments |= {name: [name, "--no-moves"] for name in ports}
    tables = [
        f"[implementations.{name}]\ncommand = {json.dumps(['node', 'main.mjs', *words])}\n"
        for name, words in arguments.items()
    ]
    (folder / "conformance.toml").write_text("\n".join(['reference = "reference"', *tables]))


def shortest_failures(report):
    """For each port that a JSON report fails, the number of commands in its shortest case."""
    lengths = [
        (len(failure["case"]["commands"]), failure["implementation"]) for failure in report["failures"]
    ]
    return {name: length for length, name in sorted(lengths, reverse=True)}
