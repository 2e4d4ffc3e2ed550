"""A child process whose pipes never block the harness, and which takes its descendants with it."""

import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from . import watchdog
from .pipes import awaitable, drained
from .streams import LineStream


class Watchdog:
    """Starts `watchdog.py`, which ends the harness's children if the harness is killed."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            [sys.executable, "-I", "-S", watchdog.__file__],
            cwd=Path(sys.executable).anchor,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            **_own_group(),
        )

    def tell(self, line: str) -> None:
        """Send `+PID` for a child that has started, or `-PID` for one that has ended."""
        assert self._child.stdin
        with suppress(OSError, ValueError):  # Another thread has closed it, since the run is over.
            self._child.stdin.write(f"{line}\n".encode())

    def close(self) -> None:
        """End the watchdog itself."""
        with self._child:
            self._child.kill()


class Process(LineStream):
    """A child process as a stream of lines. Its log is standard error or, with `all_to_tail`, all output."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        guard: Watchdog,
        *,
        all_to_tail: bool = False,
    ) -> None:
        super().__init__()
        self._child = subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL if all_to_tail else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT if all_to_tail else subprocess.PIPE,
            bufsize=0,
            **_own_group(),
        )
        self._guard = guard
        guard.tell(f"+{self._child.pid}")
        self._ending = threading.Lock()
        assert self._child.stdout
        self._drainer = drained(self._child.stderr or self._child.stdout, self._log)
        if self._child.stdin:
            self._open(awaitable(self._child.stdout), awaitable(self._child.stdin))

    def wait(self, seconds: float) -> int | None:
        """The exit status, or `None` if it is still running after this long."""
        try:
            return self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def ending(self, seconds: float) -> str | None:
        """How it ended, in words, or `None` if it is still running after this long."""
        if (status := self.wait(seconds)) is None:
            return None
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def end(self) -> None:
        """End the process and everything that it started."""
        with self._ending:
            if self._ended:
                return
            watchdog.end_group(self._child.pid)
            self._guard.tell(f"-{self._child.pid}")
            self._stop()
            self._child.kill()
            self._child.wait()
            self._drainer.join(timeout=1)


def _own_group() -> dict[str, Any]:
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}
