"""The fixture `toy`: a tiny project with real adapters, and the command line run on it."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

from conformance.cli import main
from conformance.core.schemas import format_schema
from conformance.generation import pool
from tests.bindings.studio import conformance

HERE = Path(__file__).parent
# -S makes an adapter start several times faster.
PROJECT = """\
reference = "model"

[implementations.model]
command = ["{python}", "-S", "model.py"]

[implementations.port]
command = ["{python}", "-S", "port.py"]
"""


@dataclass
class Run:
    """What one run of the command line gave."""

    status: int
    out: str
    err: str
    report: dict | None = None

    @property
    def failure(self):
        [failure] = self.report["failures"]
        return failure

    def left_out(self):
        """The kind and name of each omission that has no excuse."""
        return [(one["kind"], one["name"]) for one in self.report["omissions"] if not one["excuse"]]

    def statuses(self):
        return {result["implementation"]: result["status"] for result in self.report["results"]}


class Toy:
    """A project in a temporary folder, with ways to edit it and to run the command line on it."""

    def __init__(self, root, capsys):
        self.root = root
        self.capsys = capsys

    def edit(self, name, *replacements):
        """Replace text in one of the project's files: old, new, old, new..."""
        path = self.root / name
        text = path.read_text(encoding="utf-8")
        for old, new in zip(replacements[::2], replacements[1::2], strict=True):
            assert old in text, old
            text = text.replace(old, new, 1)
        self.write(name, text)

    def edit_both(self, *replacements):
        self.edit("model.py", *replacements)
        self.edit("port.py", *replacements)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())
        return name

    def append(self, name, text):
        self.write(name, (self.root / name).read_text(encoding="utf-8") + text)

    def excuse(self, kind, name):
        self.append("conformance.toml", f'[excused.{kind}]\n"{name}" = "On purpose"\n')

    def case(self, commands, goal=20, seed=1):
        return self.write(
            "case.json", {"suite": "climb", "config": {"goal": goal}, "seed": seed, "commands": commands}
        )

    def adapter(self, name="port.py"):
        return shlex.join([sys.executable, "-S", name])

    def vectors(self):
        return {path.name: path.read_bytes() for path in self.root.glob("vectors/climb/*")}

    def run(self, *arguments):
        """Run the command line in this process."""
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        finally:
            for number, handler in handlers.items():
                signal.signal(number, handler)
        return Run(status, *self.capsys.readouterr())

    def report(self, *arguments):
        run = self.run(*arguments, "--json", "-")
        assert run.out, run.err
        run.report = json.loads(run.out)
        assert format_schema("report").problem(run.report) is None
        assert run.report["ok"] == (run.status == 0)
        return run

    def refusal(self, *arguments):
        """The message of a run that must exit 2."""
        run = self.run(*arguments)
        assert (run.status, run.out) == (2, ""), run.err
        assert "Traceback" not in run.err
        return run.err

    def spawn(self, *arguments):
        command = [sys.executable, "-m", "conformance", *map(str, arguments)]
        return subprocess.Popen(
            command, cwd=self.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
        )

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def leftovers(self):
        """Processes other than this one that are still running in the project's folder."""
        return [
            process
            for process in psutil.process_iter(["cwd", "status", "cmdline"])
            if process.info["cwd"] == str(self.root)
            and process.info["status"] != psutil.STATUS_ZOMBIE
            and process.pid != psutil.Process().pid
            # multiprocessing keeps this one until the process that used it exits.
            and "resource_tracker" not in str(process.info["cmdline"])
        ]


@pytest.fixture(scope="session")
def draw_once():
    """The drawing of a pool, with a memory. It takes longer than most tests, and most draw the same one."""
    draw, drawn = pool._draw, {}

    def remembering(session, suite, seed):
        if (suite.folder / "generators.py").exists():  # It may depend on anything.
            return draw(session, suite, seed)
        files = [path.read_bytes() for path in sorted(suite.folder.glob("*.json"))]
        key = (seed, suite.hash, suite.settings.cases, *files)
        if key not in drawn:
            drawn[key] = draw(session, suite, seed)
        return deepcopy(drawn[key])

    return remembering


@pytest.fixture
def open_project(tmp_path, monkeypatch, capsys, draw_once):
    """`open_project(folder)` goes into a copy of a project, and gives its `Toy`. No process outlives it."""
    monkeypatch.setattr(pool, "_draw", draw_once)
    projects = []

    def open_copy(folder):
        root = shutil.copytree(folder, tmp_path.resolve() / "my 游戏")
        monkeypatch.chdir(root)
        projects.append(Toy(root, capsys))
        return projects[-1]

    yield open_copy
    for project in projects:
        project.wait_until(lambda project=project: not project.leftovers())


def _make(folder):
    shutil.copytree(HERE / "spec", folder / "spec")
    for name in ("model.py", "port.py"):
        shutil.copy(HERE / "adapter.py", folder / name)
    (folder / "conformance.toml").write_text(PROJECT, encoding="utf-8")
    conformance(folder, "vectors")


@pytest.fixture
def toy(open_project, made_once):
    return open_project(made_once("toy", _make))
