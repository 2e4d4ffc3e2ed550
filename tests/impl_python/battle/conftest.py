import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from impl_python import battle
from impl_python.errors import InvalidInput
from spec.battle import generators

ROOT = Path(__file__).parents[3]


@pytest.fixture(scope="session")
def bundle():
    """`bundle(entry, output)` makes one file of a TypeScript program, and gives the command that runs it."""
    subprocess.run(["node", "impl_ts/build.mjs"], cwd=ROOT, check=True)

    def build(entry, output):
        options = {"entryPoints": [str(entry)], "outfile": str(output), "bundle": True}
        script = (
            "require('esbuild').buildSync({...JSON.parse(process.argv[1]), format: 'esm', platform: 'node'})"
        )
        subprocess.run(["node", "-e", script, json.dumps(options)], cwd=ROOT / "impl_ts", check=True)
        return ["node", str(output)]

    return build


@pytest.fixture(scope="session")
def scenarios():
    """The config and commands of each case of the six scenarios."""
    names = ("phoenix", "polymorph", "blizzard", "storm-hammer", "hook", "thorns")
    files = [json.loads((ROOT / f"spec/battle/cases/{name}.json").read_bytes()) for name in names]
    return [(file["config"], case["commands"]) for file in files for case in file["cases"]]


@pytest.fixture(scope="session")
def drawn():
    """The config and commands of generated cases that are not refused."""
    cases = []

    @settings(max_examples=60)
    @given(st.data())
    def draw(data):
        config = data.draw(generators.configs())
        commands = data.draw(st.lists(generators.commands(config), min_size=20, max_size=20, unique_by=repr))
        try:
            battle.start(battle.load(config))
        except InvalidInput:
            return
        cases.append((config, commands))

    draw()
    assert len(cases) > 40
    return cases
