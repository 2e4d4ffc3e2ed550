"""Ashdeck's speed over TCP and in a browser, beside Node on a pipe, and how long a replay takes.

The reference is the TypeScript engine under Node too, since a slower one would hide what the channel costs.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import tomli_w
from _measuring import ROOT, measured

from conformance.transport.protocol import HELLO

CASES = int(sys.argv[1]) if sys.argv[1:] else 20_000
NODE = ["node", "impl_ts/dist/adapter.mjs"]
PYTHON = [sys.executable, "-m", "impl_python", "serve"]
RULE = "energy -= "


def make_project(folder: Path, editor: str) -> None:
    for name in ("spec", "vectors"):
        shutil.copytree(ROOT / name, folder / name)
    bundle = (ROOT / NODE[1]).read_text(encoding="utf-8")
    assert RULE in bundle
    (folder / "faulty.mjs").write_text(bundle.replace(RULE, "energy += ", 1), encoding="utf-8")
    tables = {
        "reference": {"command": NODE},
        "python": {"command": PYTHON},
        "pipe": {"command": NODE},
        "tcp": {"command": NODE, "connect": 0},
        "editor": {"connect": editor},
        "chromium": {"browser": "chromium", "module": "impl_ts/dist/suites.mjs"},
        "faulty": {"command": ["node", str(folder / "faulty.mjs")]},
    }
    implementations = {name: {**table, "cwd": str(ROOT)} for name, table in tables.items()}
    project = {"reference": "reference", "implementations": implementations}
    (folder / "conformance.toml").write_text(tomli_w.dumps(project), encoding="utf-8")


def compare_channels(folder: Path, editor: psutil.Process) -> None:
    def rates(name: str, cases: int = CASES) -> tuple[float, float]:
        """Commands for each second of the clock, and for each second of all the processes' CPU time."""
        options = ("--project", folder, "--suite", "ashdeck", "--seed", 0, "--cases", cases, "--jobs", 1)
        before = sum(editor.cpu_times()[:2])
        run = measured("fuzz", "--impl", name, *options)
        assert run.report["ok"]
        return run.rate, run.report["commands"] / (run.cpu_seconds + sum(editor.cpu_times()[:2]) - before)

    rates("pipe", 100)  # Draws the pool.
    measurements = {name: rates(name) for name in ("pipe", "tcp", "editor", "chromium")}
    pipe_clock, pipe_cpu = measurements["pipe"]
    for name, (clock, cpu) in measurements.items():
        ratios = f"{clock / pipe_clock:.2f} x by the clock, {cpu / pipe_cpu:.2f} x by CPU time"
        print(f"{name:10}{clock:10,.0f} commands/s   {ratios}")


def seconds(command: list[str], status: int = 0, requests: bytes = b"") -> tuple[float, float]:
    """The medians by the clock and in CPU time, which takes in the processes that the command starts."""

    def once() -> tuple[float, float]:
        started, cpu = time.perf_counter(), sum(os.times()[2:4])
        done = subprocess.run(command, cwd=ROOT, input=requests, capture_output=True, check=False)
        assert done.returncode == status, done.stderr
        return time.perf_counter() - started, sum(os.times()[2:4]) - cpu

    clock, cpu = zip(*(once() for _ in range(5)), strict=True)
    return statistics.median(clock), statistics.median(cpu)


def time_a_replay(folder: Path) -> None:
    selection = ["--project", str(folder), "--impl", "faulty", "--reference", "python"]
    case = folder / "case.json"
    found = measured("fuzz", *selection, "--suite", "ashdeck", "--seed", 0, "--cases", 100).report
    case.write_text(json.dumps(found["failures"][0]["case"]), encoding="utf-8")
    whole = seconds([sys.executable, "-m", "conformance", "replay", str(case), "--no-build", *selection], 1)
    starts = (seconds(PYTHON, requests=HELLO), seconds(NODE, requests=HELLO))
    for measure, total, python, node in zip(("the clock", "CPU time"), whole, *starts, strict=True):
        print(
            f"replay --no-build by {measure}: {total:.2f} s, or {total - python - node:.2f} s beyond "
            f"starting Python ({python:.2f} s) and Node ({node:.2f} s) once",
            flush=True,
        )


def main() -> None:
    subprocess.run(["node", "impl_ts/build.mjs"], cwd=ROOT, check=True)
    listening = os.environ | {"CONFORMANCE_LISTEN": "0"}
    with (
        TemporaryDirectory() as folder,
        subprocess.Popen(NODE, cwd=ROOT, env=listening, stderr=subprocess.PIPE, text=True) as editor,
    ):
        try:
            assert editor.stderr
            make_project(Path(folder), editor.stderr.readline().split()[-1])
            time_a_replay(Path(folder))
            compare_channels(Path(folder), psutil.Process(editor.pid))
        finally:
            editor.kill()


if __name__ == "__main__":
    main()
