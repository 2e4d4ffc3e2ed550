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

import tomli_w
from _measuring import ROOT, measured

from conformance.transport.protocol import HELLO

CASES = int(sys.argv[1]) if sys.argv[1:] else 100_000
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


def compare_channels(folder: Path) -> None:
    def rate(name: str, jobs: int, cases: int = CASES) -> float:
        options = ("--project", folder, "--suite", "ashdeck", "--seed", 0, "--cases", cases, "--jobs", jobs)
        run = measured("fuzz", "--impl", name, *options)
        assert run.report["ok"]
        return run.rate

    rate("pipe", 1, 100)  # Draws the pool.
    for jobs, names in (
        (1, ("pipe", "tcp", "editor", "chromium")),
        (2, ("pipe", "tcp", "editor", "chromium")),
    ):
        rates = {name: rate(name, jobs) for name in names}
        for name, speed in rates.items():
            print(
                f"--jobs {jobs}  {name:10}{speed:10,.0f} commands/s{speed / rates['pipe']:7.2f} x", flush=True
            )


def seconds(command: list[str], status: int = 0, requests: bytes = b"") -> float:
    def once() -> float:
        started = time.perf_counter()
        done = subprocess.run(command, cwd=ROOT, input=requests, capture_output=True, check=False)
        assert done.returncode == status, done.stderr
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(5))


def time_a_replay(folder: Path) -> None:
    selection = ["--project", str(folder), "--impl", "faulty", "--reference", "python"]
    case = folder / "case.json"
    found = measured("fuzz", *selection, "--suite", "ashdeck", "--seed", 0, "--cases", 100).report
    case.write_text(json.dumps(found["failures"][0]["case"]), encoding="utf-8")
    whole = seconds([sys.executable, "-m", "conformance", "replay", str(case), "--no-build", *selection], 1)
    starts = seconds(PYTHON, requests=HELLO) + seconds(NODE, requests=HELLO)
    print(f"replay --no-build {whole:.2f} s, {whole - starts:.2f} s more than starting each adapter once")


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
            compare_channels(Path(folder))
        finally:
            editor.kill()


if __name__ == "__main__":
    main()
