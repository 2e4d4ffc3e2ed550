"""A small program that ends the harness's children if the harness is killed and cannot end them itself.

It reads `+PID` for each child that starts and `-PID` for each that has ended. Its input closes when the
harness dies, however that happens. It is run by its path, so it imports only the standard library.
"""

import os
import signal
import sys
from contextlib import suppress


def end_group(pid: int) -> None:
    """End a process that leads its own group, and everything that it started."""
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def main() -> None:
    """Follow the children until the input closes, and then end those that are left."""
    running: set[int] = set()
    for pid in map(int, sys.stdin):
        if pid > 0:
            running.add(pid)
        else:
            running.discard(-pid)
    for pid in running:
        end_group(pid)


if __name__ == "__main__":
    main()
