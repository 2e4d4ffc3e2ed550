"""Whole games with planted faults, and how many of those `vectors` and `certify` catch.

Each folder here is a game in JavaScript or Python. Its `faults.json` names the faults, each with a witness:
the shortest case that its author found. docs/playing.md says who had seen what.
"""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from unittest.mock import patch

import psutil

from conformance.commands.certify import certify
from conformance.commands.vectors import regenerate
from conformance.coverage.counter import COVERAGE_VARIABLE
from conformance.execution.comparator import Comparator
from conformance.project.project import find_project
from conformance.triage.grouping import unconfirmed
from conformance.triage.investigation import investigate
from tests.search.parts import switched_off

HERE = Path(__file__).parent
GAMES = sorted(path.parent.name for path in HERE.glob("*/faults.json"))
CORRECT = "none"
_DEALS = 20_000


@dataclass
class Score:
    caught: dict = field(default_factory=dict)
    """For each fault, the commands that had been compared by then."""
    lengths: dict = field(default_factory=dict)
    """For each fault that was shrunk, its length as a multiple of its witness's."""
    commands: int = 0
    seconds: dict = field(default_factory=dict)
    """CPU time with the adapters, by stage."""


def faults(game):
    return {fault["name"]: fault for fault in json.loads((HERE / game / "faults.json").read_bytes())}


def engine_file(game):
    return next((HERE / game).glob("game.*"))


def lists_moves(game):
    return " moves(" in engine_file(game).read_text("utf-8")


def make_project(game, folder, *, moves, ports, settings=""):
    """A project with one port for each named fault. The port `none` has no fault."""
    shutil.copytree(HERE / game, folder, dirs_exist_ok=True)
    shutil.copytree(HERE / "_programs", folder, dirs_exist_ok=True)
    shutil.copy(HERE.parents[1] / "conformance/adapter.mjs", folder)
    source, suffix = engine_file(game).read_text("utf-8"), engine_file(game).suffix
    for name, fault in faults(game).items():
        if "find" in fault:
            assert source.count(fault["find"]) == 1, name
            (folder / f"game_{name}{suffix}").write_text(
                source.replace(fault["find"], fault["replace"]), "utf-8"
            )
    (folder / "spec" / game / "suite.toml").write_text(settings)
    program = ["node", "main.mjs", game] if suffix == ".mjs" else ["{python}", "main.py", game]
    arguments = {"reference": [CORRECT] if moves else [CORRECT, "--no-moves"]}
    arguments |= {name: [name, "--no-moves"] for name in ports}
    tables = [
        f"[implementations.{name}]\ncommand = {json.dumps(program + words)}\n"
        for name, words in arguments.items()
    ]
    (folder / "conformance.toml").write_text("\n".join(['reference = "reference"', *tables]))


def score(game, folder, *, moves=True, seed=0, settings="", without=(), shrinks=False):
    """Run `vectors`, and then `certify` with a correct port and every faulty one.

    A port is spared the rest of the games once it is caught, unless its failure is to be shrunk: triage
    starts from the shortest mismatches of the whole run.
    """
    planted, result, tallies = faults(game), Score(), {}
    make_project(game, folder, moves=moves, ports=[CORRECT, *planted], settings=settings)
    active = Comparator.active.fget

    def until_caught(comparator):
        tallies[id(comparator.tally)] = comparator.tally
        if comparator.mismatches:
            for name in {one.implementation for one in comparator.mismatches} - result.caught.keys():
                result.caught[name] = sum(tally.commands for tally in tallies.values())
        return [name for name in active(comparator) if shrinks or name not in result.caught]

    def triage(session, suite, mismatches):
        result.seconds["certify"] = _cpu_seconds() - began - result.seconds["vectors"]
        return investigate(session, suite, mismatches) if shrinks else unconfirmed(mismatches)

    with ExitStack() as stack:
        stack.enter_context(switched_off(without))
        for module in ("commands.certify", "commands.vectors.searching", "generation.pool"):
            stack.enter_context(patch(f"conformance.{module}.FIXED_SEED", seed))
        stack.enter_context(patch("conformance.commands.vectors.counts.time", _CpuClock()))
        began = _cpu_seconds()
        assert regenerate(find_project(folder)).ok
        result.seconds["vectors"] = _cpu_seconds() - began
        stack.enter_context(patch.object(Comparator, "active", property(until_caught)))
        stack.enter_context(patch("conformance.commands.certify.suite_check.investigate", triage))
        stack.enter_context(
            patch("conformance.commands.certify.suite_check.with_suspects", lambda *given: given[2])
        )
        report = certify(find_project(folder))
    result.seconds["shrinking"] = _cpu_seconds() - began - sum(result.seconds.values())
    failed = {failure.implementation for failure in report.failures}
    assert failed <= planted.keys(), f"a correct implementation failed: {report.failures}"
    result.commands = report.commands
    result.caught = {name: result.caught.get(name, report.commands) for name in planted if name in failed}
    for failure in report.failures if shrinks else ():
        name = failure.implementation
        ratio = len(failure.case.commands) / max(len(planted[name]["witness"]["commands"]), 1)
        result.lengths[name] = min(ratio, result.lengths.get(name, ratio))
    return result


def plain_loop(game, folder, seconds, *, seed=0, ports=None):
    """Uniform random legal moves, each game on a fresh config, with every engine in one process.

    It uses nothing of the harness. A port is dropped once it is caught, and the loop ends when all are.
    """
    make_project(game, folder, moves=True, ports=[])
    schema, random = json.loads((folder / "spec" / game / "config.schema.json").read_bytes()), Random(seed)
    deals = (json.dumps([_uniform(schema, random), random.randint(1, 2**31 - 2)]) for _ in range(_DEALS))
    (folder / "deals.jsonl").write_text("\n".join(deals))
    program = ["node", "plain.mjs"] if engine_file(game).suffix == ".mjs" else [sys.executable, "plain.py"]
    found = json.loads(
        subprocess.check_output([*program, str(seconds), *(ports or faults(game))], cwd=folder)
    )
    return Score(found["caught"], commands=found["commands"], seconds={"loop": found["seconds"]})


def _uniform(schema, random):
    if "const" in schema or "enum" in schema:
        return schema["const"] if "const" in schema else random.choice(schema["enum"])
    if "oneOf" in schema:
        return _uniform(random.choice(schema["oneOf"]), random)
    match schema["type"]:
        case "boolean":
            return random.random() < 0.5
        case "integer":
            return random.randint(schema["minimum"], schema["maximum"])
        case "object":
            return {key: _uniform(member, random) for key, member in schema["properties"].items()}
    length, items = random.randint(schema.get("minItems", 0), schema["maxItems"]), []
    while len(items) < length:
        if (item := _uniform(schema["items"], random)) not in items or not schema.get("uniqueItems"):
            items.append(item)
    return items


class _CpuClock:
    """Stands in for the clock, so that `vectors` chooses on a busy machine what it would on an idle one."""

    def __init__(self):
        self._adapters, self._listed_at = [], 0

    def monotonic(self):
        if time.monotonic() > self._listed_at + 1:
            self._adapters, self._listed_at = [*_plain_adapters()], time.monotonic()
        seconds = _cpu_seconds()
        for adapter in self._adapters:
            with suppress(psutil.NoSuchProcess):
                seconds += sum(adapter.cpu_times()[:2])
        return seconds


def _plain_adapters():
    """A counting process is left out, since it works on another core while the search goes on."""
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if COVERAGE_VARIABLE not in child.environ():
                yield child


def _cpu_seconds():
    """Of this process, and of the adapters that have ended."""
    return sum(os.times()[:4])
