"""Runs tox with the arguments given, first installing a private copy if this Python has none.

python scripts/check.py              # the default environments, two at a time
python scripts/check.py -e certify   # one part
"""

import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PRIVATE = ROOT / ".tox" / "bootstrap"
OLDEST_PYTHON = (3, 11)
DEFAULT = ["run-parallel", "--parallel", "2"]
"""The tests take the longest, and the other environments follow each other beside them."""


def python_with_tox() -> str:
    if find_spec("tox"):
        return sys.executable
    python = str(PRIVATE / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
    if not has_tox(python):
        print(f"Installing tox in {PRIVATE}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", PRIVATE], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "--no-compile", "tox"], check=True)
    return python


def has_tox(python: str) -> bool:
    """False also for an installation that was interrupted, or whose base interpreter has gone."""
    try:
        return subprocess.run([python, "-c", "import tox"], capture_output=True).returncode == 0
    except OSError:
        return False


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        print(f"error: this is Python {sys.version.split()[0]}; use 3.11 or later", file=sys.stderr)
        return 2
    try:
        return subprocess.run(
            [python_with_tox(), "-m", "tox", *(sys.argv[1:] or DEFAULT)], cwd=ROOT
        ).returncode
    except subprocess.CalledProcessError:
        print("error: could not install tox (see above). Install it yourself and run `tox`.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
