"""`verify` on the RTS example, beside each engine's own loop over the same files. It needs Go and .NET."""

import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from _measuring import ROOT, measured

EXAMPLE = ROOT / "examples/rts"
MATCHES = EXAMPLE / "go/build/matches"
BARE_LOOPS = {
    "Go, bare": [MATCHES, "verify"],
    "C#, bare": ["dotnet", EXAMPLE / "csharp/bin/Release/Adapter.dll", "verify"],
}
SIZES = ((500, 5000), (50, 5000), (5, 50_000))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def bare(name: str, folder: Path) -> tuple[float, float]:
    started, cpu = time.perf_counter(), cpu_seconds()
    subprocess.run([*map(str, BARE_LOOPS[name]), *sorted(folder.iterdir())], check=True)
    return time.perf_counter() - started, cpu_seconds() - cpu


def main() -> None:
    subprocess.run(
        ["go", "build", "-C", EXAMPLE / "go", "-buildvcs=false", "-o", "build/", "./matches"], check=True
    )
    with TemporaryDirectory() as scratch:
        for count, ticks in SIZES:
            folder = Path(scratch, f"{count}x{ticks}")
            subprocess.run([MATCHES, "record", folder, str(count), str(ticks)], check=True)
            if (count, ticks) == SIZES[0]:  # Builds both adapters.
                measured("verify", folder / "m001.jsonl", "--project", EXAMPLE)
            loops = {name: bare(name, folder) for name in BARE_LOOPS}
            cpu = cpu_seconds()
            run = measured("verify", folder, "--project", EXAMPLE, "--no-build", "--jobs", 2)
            cpu = cpu_seconds() - cpu
            if not run.report["ok"] or run.report["cases"] != count:
                sys.exit("error: the recordings did not pass")
            slower, slower_cpu = max(loops.values())
            print(f"{count} matches of {ticks:,} ticks")
            for name, (seconds, used) in {**loops, "verify": (run.seconds, cpu)}.items():
                wall = f"{seconds:7.1f} s{seconds / slower:6.2f} x"
                print(f"  {name:10}{wall}{used:7.1f} s of CPU{used / slower_cpu:6.2f} x")
            print(f"  its peak, with the adapters: {run.peak_mib:.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
