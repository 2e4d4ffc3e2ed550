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
    own_mib: float
    """The peak without the adapters."""
    cpu_seconds: float
    """Of all its processes, each as it was last seen."""

    @property
    def rate(self) -> float:
        """Commands compared a second."""
        return float(self.report["commands"] / self.seconds)


def measured(*arguments: object) -> Measured:
    with TemporaryDirectory() as folder:
        file = Path(folder, "report.json")
        command = [sys.executable, "-m", "conformance", *map(str, arguments), "--json", str(file)]
        started, peak, own = time.perf_counter(), 0, 0
        harness = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
        cpu: dict[int, float] = {}
        while psutil.wait_procs([harness], timeout=0.5)[1]:
            with suppress(psutil.NoSuchProcess):
                family = [harness, *harness.children(recursive=True)]
                sizes = [(process.memory_info().rss, " ".join(process.cmdline())) for process in family]
                cpu |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
                peak = max(peak, sum(size for size, _ in sizes))
                own = max(own, sum(size for size, words in sizes if "impl_" not in words))
        return Measured(
            json.loads(file.read_bytes()),
            time.perf_counter() - started,
            peak / 2**20,
            own / 2**20,
            sum(cpu.values()),
        )
