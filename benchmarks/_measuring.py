"""Runs the command line for a benchmark, and measures its time and the memory of all its processes."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psutil

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Measured:
    report: Any
    seconds: float
    peak_mib: float

    @property
    def rate(self) -> float:
        """Commands compared a second."""
        return float(self.report["commands"] / self.seconds)


def measured(*arguments: object) -> Measured:
    with TemporaryDirectory() as folder:
        file = Path(folder, "report.json")
        command = [sys.executable, "-m", "conformance", *map(str, arguments), "--json", str(file)]
        started, peak = time.perf_counter(), 0
        harness = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
        while psutil.wait_procs([harness], timeout=0.5)[1]:
            with suppress(psutil.NoSuchProcess):
                family = [harness, *harness.children(recursive=True)]
                peak = max(peak, sum(process.memory_info().rss for process in family))
        return Measured(json.loads(file.read_bytes()), time.perf_counter() - started, peak / 2**20)
