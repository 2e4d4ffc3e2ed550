"""How long `--help` and a warm `certify` take, beside starting Python itself."""

import statistics
import subprocess
import sys
import time

from _measuring import ROOT

HARNESS = ["-m", "conformance"]
BOTH = ["--impl", "python", "--impl", "typescript"]
COMMANDS = {
    "python -c pass": ["-c", "pass"],
    "--help": [*HARNESS, "--help"],
    "certify, ashdeck": [*HARNESS, "certify", *BOTH, "--suite", "ashdeck"],
    "certify, every suite": [*HARNESS, "certify", *BOTH],
}


def seconds(arguments: list[str]) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - started


def main() -> None:
    medians = {
        name: statistics.median([seconds(words) for _ in range(4)][1:]) for name, words in COMMANDS.items()
    }
    for name, median in medians.items():
        print(f"{name:36}{median:7.2f} s{median / medians['python -c pass']:8.1f} x")


if __name__ == "__main__":
    main()
