"""Lines to and from another program, which never block the harness past a deadline."""

import selectors
import threading
import time
from collections import deque
from io import RawIOBase

MAX_LINE_BYTES = 64 * 2**20  # Keeps an adapter that never ends its line from filling the memory.
TAIL_BYTES = 4096  # Enough for the end of a traceback.
CHUNK_BYTES = 2**16  # What a pipe holds on Linux.

_GLANCE_SECONDS = 0.2
"""Short waits let Ctrl-C through on Windows, and notice an end from another thread."""

# Unlike the default, these cost no system call to set up.
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class LineTooLong(Exception):
    """The other side wrote more than `MAX_LINE_BYTES` without a line feed."""


class LineStream:
    """Sends and receives lines on the caller's thread. Any other thread may only end the stream.

    A search makes a request for every few commands, and handing each to another thread and back would take
    a quarter of its time.
    """

    def __init__(self) -> None:
        self._source: RawIOBase | None = None
        self._sink: RawIOBase | None = None
        self._using_files = threading.RLock()
        self._unsent = bytearray()
        self._lines: deque[bytes] = deque()
        self._unfinished = bytearray()
        self._tail = b""
        self._ended = False

    @property
    def unfinished_line(self) -> bytes:
        """The start of what has arrived since the last line feed."""
        return bytes(self._unfinished[:200])

    @property
    def tail(self) -> str:
        """The end of the other side's log."""
        return self._tail.decode(errors="replace").strip()

    def write(self, data: bytes) -> None:
        """Send bytes. What the other side is not ready for is sent while its reply is awaited."""
        self._unsent += data
        self._send()
        while self._unsent and self._exchange(_GLANCE_SECONDS, reading=False):
            pass

    def read_line(self, deadline: float) -> bytes:
        """The next line that is not blank. Raises `TimeoutError`, `EOFError` or `LineTooLong`."""
        late = False
        while not self._lines:
            if len(self._unfinished) > MAX_LINE_BYTES:
                raise LineTooLong
            if self._ended or not self._source:
                raise EOFError
            if late:
                raise TimeoutError
            remaining = deadline - time.monotonic()
            late = remaining <= 0
            self._exchange(min(remaining, _GLANCE_SECONDS))
        return self._lines.popleft()

    def close_input(self) -> None:
        """Close the other side's input, which asks it to exit."""
        with self._using_files:
            if self._sink:
                self._sink.close()
            self._sink = None

    def _close_output(self) -> None:
        with self._using_files:
            if self._source:
                self._source.close()
            self._source = None

    def _open(self, source: RawIOBase, sink: RawIOBase) -> None:
        """Both must be files that do not block, and that a selector can wait for."""
        self._source, self._sink = source, sink

    def _stop(self) -> None:
        """Lines that have already arrived can still be read."""
        self._ended = True
        self.close_input()
        self._close_output()

    def _exchange(self, seconds: float, *, reading: bool = True) -> bool:
        """Wait until something can be sent or received, and do that. False if nothing could."""
        with self._using_files, _Selector() as selector:
            if self._sink and self._unsent:
                selector.register(self._sink, selectors.EVENT_WRITE, self._send)
            if self._source and reading:
                selector.register(self._source, selectors.EVENT_READ, self._receive)
            ready = selector.select(seconds) if selector.get_map() and not self._ended else []
            for key, _ in ready:
                key.data()
            return bool(ready)

    def _send(self) -> None:
        with self._using_files:
            try:
                if self._sink:
                    del self._unsent[: self._sink.write(self._unsent) or 0]
            except OSError:  # The other side is gone, which the reader will meet as the end of its output.
                self.close_input()

    def _receive(self) -> None:
        assert self._source
        try:
            chunk: bytes | None = self._source.read(CHUNK_BYTES)
        except OSError:
            chunk = b""
        if chunk == b"":
            self._close_output()
        rest = chunk or b""
        while b"\n" in rest:  # `split` would look at a byte at a time, which is thirty times as slow.
            line_end, _, rest = rest.partition(b"\n")
            line = b"".join((self._unfinished, line_end)).removeprefix(b"\xef\xbb\xbf").strip()
            self._unfinished.clear()
            if line:
                self._take(line)
        self._unfinished += rest

    def _take(self, line: bytes) -> None:
        self._lines.append(line)

    def _log(self, text: bytes) -> None:
        self._tail = (self._tail + text)[-TAIL_BYTES:]
