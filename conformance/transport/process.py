"""A child process whose pipes never block the harness, and which takes its descendants with it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .pipes import awaitable, drained
from .streams import LineStream


class Process(LineStream):
    """Its tail is that of standard error. With `all_to_tail`, standard output goes there too."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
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
        """As `wait`, but in words."""
        if (status := self.wait(seconds)) is None:
            return None
        return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"

    def end(self) -> None:
        """End the process and everything that it started."""
        with self._ending:
            if self._ended:
                return
            _end_group(self._child.pid)
            self._stop()
            self._child.kill()
            self._child.wait()
            self._drainer.join(timeout=1)


def _own_group() -> dict[str, Any]:
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def _end_group(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
