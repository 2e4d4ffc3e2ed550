"""A child process whose pipes never block the harness, and which takes its descendants with it."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import IO, Any, cast

MAX_LINE_BYTES = 64 * 2**20
TAIL_BYTES = 4096
_CHUNK_BYTES = 2**18


class LineTooLong(Exception):
    """The process wrote more than `MAX_LINE_BYTES` without a line feed."""


class Process:
    """One thread serves each pipe, because Windows cannot `select` on pipes.

    With `all_to_tail`, standard output is a log like standard error and yields no lines.
    """

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str],
        *,
        all_to_tail: bool = False,
    ) -> None:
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
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._incoming: Queue[bytes | Exception] = Queue(maxsize=4)
        self._unfinished = bytearray()
        self._tail = b""
        self._ending = threading.Lock()
        self._ended = False
        if all_to_tail:
            self._drainer = _serve(self._drain, self._child.stdout)
        else:
            self._drainer = _serve(self._drain, self._child.stderr)
            _serve(self._write, self._child.stdin)
            _serve(self._read, self._child.stdout)

    @property
    def unfinished_line(self) -> bytes:
        return bytes(self._unfinished[:200])

    @property
    def tail(self) -> str:
        """The end of what it wrote to standard error."""
        return self._tail.decode(errors="replace").strip()

    def write(self, data: bytes) -> None:
        self._outgoing.put(data)

    def read_line(self, deadline: float) -> bytes:
        """The next line that is not blank. Raises `TimeoutError`, `EOFError` or `LineTooLong`."""
        while not self._ended:
            remaining = deadline - time.monotonic()
            try:
                # Short waits let Ctrl-C through on Windows, and notice `end` from another thread.
                line = self._incoming.get(timeout=min(max(remaining, 0), 0.2))
            except Empty:
                if remaining <= 0:
                    raise TimeoutError from None
            else:
                if isinstance(line, Exception):
                    raise line
                return line
        raise EOFError

    def wait(self, seconds: float) -> int | None:
        """The exit status, or `None` if it is still running after this long."""
        try:
            return self._child.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def close_input(self) -> None:
        self._outgoing.put(None)

    def end(self) -> None:
        """End the process and everything that it started."""
        with self._ending:
            if self._ended:
                return
            _end_group(self._child.pid)
            self._ended = True
            self._child.kill()
            self._child.wait()
            self.close_input()
            with suppress(Empty):
                while True:  # Frees the reader if it is waiting for room.
                    self._incoming.get_nowait()
            self._drainer.join(timeout=1)

    def _write(self, pipe: IO[bytes]) -> None:
        while (data := self._outgoing.get()) is not None:
            rest = memoryview(data)
            while rest:
                rest = rest[pipe.write(rest) :]

    def _read(self, pipe: IO[bytes]) -> None:
        while chunk := pipe.read(_CHUNK_BYTES):
            *line_ends, rest = chunk.split(b"\n")
            for line_end in line_ends:
                self._unfinished += line_end
                self._finish_line()
            self._unfinished += rest
            if self._ended or len(self._unfinished) > MAX_LINE_BYTES:
                self._incoming.put(LineTooLong())
                return
        self._incoming.put(EOFError())

    def _finish_line(self) -> None:
        line = bytes(self._unfinished).removeprefix(b"\xef\xbb\xbf").strip()
        self._unfinished.clear()
        if line and not self._ended:
            self._incoming.put(line)

    def _drain(self, pipe: IO[bytes]) -> None:
        while chunk := pipe.read(_CHUNK_BYTES):
            self._tail = (self._tail + chunk)[-TAIL_BYTES:]


def _serve(work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
    def run() -> None:
        # A broken pipe means that the process is gone, which the reader reports as end of output.
        with suppress(OSError), cast(IO[bytes], pipe) as opened:
            work(opened)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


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
