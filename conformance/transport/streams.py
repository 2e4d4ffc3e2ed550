"""Lines to and from another program, which never block the harness."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from typing import IO

MAX_LINE_BYTES = 64 * 2**20
TAIL_BYTES = 4096
CHUNK_BYTES = 2**18
_HANDOVER_SECONDS = 0.001


class LineTooLong(Exception):
    """The other side wrote more than `MAX_LINE_BYTES` without a line feed."""


class LineStream:
    """One thread serves each direction, because Windows cannot `select` on pipes."""

    def __init__(self) -> None:
        self._outgoing: SimpleQueue[bytes | None] = SimpleQueue()
        self._incoming: Queue[bytes | Exception] = Queue(maxsize=4)
        self._taken = threading.Event()
        self._unfinished = bytearray()
        self._tail = b""
        self._ended = False

    @property
    def unfinished_line(self) -> bytes:
        return bytes(self._unfinished[:200])

    @property
    def tail(self) -> str:
        """The end of the other side's log."""
        return self._tail.decode(errors="replace").strip()

    def write(self, data: bytes) -> None:
        """Waits a moment for the writing thread, which a busy caller would keep from running."""
        self._taken.clear()
        self._outgoing.put(data)
        self._taken.wait(_HANDOVER_SECONDS)

    def close_input(self) -> None:
        self._outgoing.put(None)

    def read_line(self, deadline: float) -> bytes:
        """The next line that is not blank. Raises `TimeoutError`, `EOFError` or `LineTooLong`."""
        while not self._ended:
            remaining = deadline - time.monotonic()
            try:
                # Short waits let Ctrl-C through on Windows, and notice an end from another thread.
                line = self._incoming.get(timeout=min(max(remaining, 0), 0.2))
            except Empty:
                if remaining <= 0:
                    raise TimeoutError from None
            else:
                if isinstance(line, Exception):
                    raise line
                return line
        raise EOFError

    def _stop(self) -> None:
        self._ended = True
        self.close_input()
        with suppress(Empty):
            while True:  # Frees the reader if it is waiting for room.
                self._incoming.get_nowait()

    def _write(self, file: IO[bytes]) -> None:
        while (data := self._outgoing.get()) is not None:
            rest = memoryview(data)
            self._taken.set()
            while rest:
                rest = rest[file.write(rest) :]

    def _read(self, file: IO[bytes]) -> None:
        with suppress(OSError):
            while chunk := file.read(CHUNK_BYTES):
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
            self._take(line)

    def _take(self, line: bytes) -> None:
        self._incoming.put(line)

    def _log(self, text: bytes) -> None:
        self._tail = (self._tail + text)[-TAIL_BYTES:]


def in_a_thread(work: Callable[[IO[bytes]], None], file: IO[bytes] | None) -> threading.Thread:
    """Do some work on a file, and then close it."""
    assert file

    def run() -> None:
        # A broken pipe means that the other side is gone, which the reader reports as end of output.
        with suppress(OSError), file:
            work(file)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread
