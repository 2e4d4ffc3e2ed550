"""The counters: marked code does what it did, and its points run when they should."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest

from conformance.coverage.counter import CountingAdapter, counting
from conformance.project.implementation import Implementation
from conformance.transport.connection import Connection
from conformance.transport.launcher import Launcher, Timeouts
from conformance.transport.protocol import Request
from tests.conftest import ROOT

PYTHON = '''\
"""A docstring, which must stay first."""
from __future__ import annotations
from conformance.adapter import serve

UNITS = [{"name": "knight"}, {"name": "archer"}]
PRICES = {"axe": 3}
CALLS = []

def noted(value):
    CALLS.append(value)
    return value

class Engine:
    __hidden = 2

    def start(self, config, seed):
        """Its docstring."""
        return [__doc__, self.start.__doc__]

    def step(self, config, state, n: Unknown[n < 2]):
        CALLS.clear()
        if n < self.__hidden:  # compared
            size = "small"  # small
        elif (twice := n * 2) > 100 and noted(twice):
            size = "huge"  # huge
        else:
            size = "large"
        while True:
            break
        unit = UNITS[n % 2]["name"]
        names = [one for one in ("axe", "bow") if PRICES.get(one)]
        tests = [noted(0) or noted([]) or None, noted(1) < noted(2) <= n, {1} < {1, n}, f"{n > 1}"]
        return [size, unit, names, tests, CALLS]

def unused():  # unused
    return lambda: 1

serve({"game": Engine()})
'''

JAVASCRIPT = """\
"use strict"
const UNITS = [{ name: "knight" }, { name: "archer" }], PRICES = { axe: 3 }
let calls = []
const noted = (value) => (calls.push(value), value)
const engine = {
  start: () => ["é😀", (function () { return this === undefined })()],
  step(_config, _state, n) {
    calls = []
    let size
    if (n < 2) // compared
      size = "small" // small
    else if (n * 2 > 100 && noted(n * 2))
      size = "huge" // huge
    else size = "large"
    outer: for (let i = 0; i < 2; i++) for (const _ of [1]) continue outer
    switch (n) { case 1: noted("one"); default: noted("any") }
    const unit = UNITS?.[n % 2].name
    n && noted("truthy")
    const names = ["axe", "bow"].filter((one) => PRICES[one])
    const tests = [noted(0) || (noted(null) ?? 5), "a"<"b", 1n <= n, /a<b/.test(`${n > 1 ? "a<b" : ""}`)]
    return [size, unit, names, tests, calls]
  },
}
function unused() { // unused
  return () => 1
}
import("./adapter.mjs").then(({ serve }) => serve({ game: engine }))
"""

PROGRAMS = {"main.py": PYTHON, "main.mjs": JAVASCRIPT, "main.cjs": JAVASCRIPT}
REQUEST = Request("game", {}, [{"seed": 1, "commands": [1, 2, 3]}], trace=True)


def implementation(folder, script, **settings):
    """Its copy of the library is as an editor on Windows may save it."""
    library = (ROOT / "conformance/adapter.mjs").read_text("utf-8")
    (folder / "adapter.mjs").write_text(library, "utf-8-sig", newline="\r\n")
    command = (sys.executable if script.endswith(".py") else "node", script)
    return Implementation("game", command, folder, **settings)


def play(implementation):
    """The plain states, and a counting adapter with its run."""
    with Launcher(Timeouts()) as launcher, Connection(launcher, implementation) as plain:
        with CountingAdapter(Connection(launcher, counting(implementation))) as adapter:
            [run] = adapter.play(REQUEST)
        return plain.ask(REQUEST).outcomes[0].states, adapter, run


def line_of(source, comment):
    return next(number for number, line in enumerate(source.split("\n"), 1) if line.endswith(f" {comment}"))


@pytest.mark.parametrize("script", PROGRAMS)
def test_marked_code_gives_the_same_states_and_tells_what_each_step_ran(tmp_path, script):
    source = PROGRAMS[script]
    (tmp_path / script).write_text(source, "utf-8")
    states, adapter, run = play(implementation(tmp_path, script))
    assert list(run.outcome.states) == states

    steps = [[adapter.points[index] for index in ran] for ran in run.steps]
    assert {adapter.name_of(point.file) for point in adapter.points} == {script}

    def steps_running(comment, kind):
        line = line_of(source, comment)
        return [n for n, ran in enumerate(steps) if any((one.line, one.kind) == (line, kind) for one in ran)]

    assert steps_running("small", "statement") == [1]
    assert steps_running("huge", "statement") == []
    assert steps_running("compared", "boundary") == [2]
    assert [{one.value for one in ran} - {None, "axe", "bow"} for ran in steps] == [
        set(),
        {"archer"},
        {"knight"},
        {"archer"},
    ]
    [unused] = {
        point.function for point in adapter.points if point.function and point.function.name == "unused"
    }
    assert unused.line == line_of(source, "unused")
    assert not list(tmp_path.glob("__pycache__"))


def test_compiled_code_is_counted_in_its_source(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/rules.ts").write_text(
        "type Count = number;\n\nexport const start = (): Count => 0;\n\nexport function step(_: null, "
        "count: Count): Count {\n  if (count > 99) {\n    return 0;\n  }\n  return count + 1;\n}\n"
    )
    (tmp_path / "main.ts").write_text(
        'import { serve } from "./adapter.mjs";\nimport * as game from "./src/rules.ts";\n'
        "await serve({ game });\n"
    )
    port = implementation(tmp_path, "dist/main.mjs", sources=("src",))
    subprocess.run(["node", ROOT / "impl_ts/build.mjs"], check=True)
    options = {"entryPoints": ["main.ts"], "outfile": "dist/main.mjs", "absWorkingDir": str(tmp_path)}
    options |= {"bundle": True, "minify": True, "sourcemap": True, "format": "esm", "platform": "node"}
    build = f'require("esbuild").buildSync({json.dumps(options)})'
    subprocess.run(["node", "-e", build], cwd=ROOT / "impl_ts", check=True)

    _, adapter, run = play(port)
    assert {adapter.name_of(point.file) for point in adapter.points} == {"src/rules.ts"}
    assert {adapter.points[index].line for index in run.steps[1]} == {6, 9}
    assert {point.function.name for point in adapter.points if point.line == 7} == {"step"}


@pytest.mark.parametrize(
    ("script", "main", "package", "rules"),
    [
        (
            "main.py",
            "import rules\nfrom conformance.adapter import serve\nserve({'game': rules})\n",
            "env/site-packages/rules/__init__.py",
            "def start(config, seed): return 0\ndef step(config, state, command): return command\n",
        ),
        (
            "main.mjs",
            'import game from "rules";\nimport { serve } from "./adapter.mjs";\nawait serve({ game });\n',
            "node_modules/rules/index.js",
            "module.exports = { start: () => 0, step: (_config, _state, command) => command };\n",
        ),
    ],
    ids=["python", "node"],
)
def test_an_installed_package_is_counted_only_if_sources_name_it(tmp_path, script, main, package, rules):
    (tmp_path / script).write_text(main)
    (tmp_path / package).parent.mkdir(parents=True)
    (tmp_path / package).write_text(rules)
    plain = implementation(tmp_path, script, env={"PYTHONPATH": "env/site-packages"})
    for sources, counted in [((), script), (("rules",), package)]:
        _, adapter, _ = play(replace(plain, sources=sources))
        assert {adapter.name_of(point.file) for point in adapter.points} == {counted}


def test_the_interpreters_own_sitecustomize_still_runs(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import builtins\nbuiltins.Unknown = builtins.GREETING = 'hello'\n"
    )
    (tmp_path / "main.py").write_text(PYTHON.replace("[__doc__,", "[GREETING,"))
    _, _, run = play(implementation(tmp_path, "main.py", env={"PYTHONPATH": str(tmp_path / "site")}))
    assert run.outcome.states[0][0] == "hello"
