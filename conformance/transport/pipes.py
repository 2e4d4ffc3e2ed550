"""Makes a child's pipes non-blocking, on Windows too."""

import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from io import RawIOBase
from typing import IO, cast

from .streams import CHUNK_BYTES

_ONLY_SOCKETS_CAN_BE_AWAITED = sys.platform == "win32"


def awaitable(pipe: IO[bytes]) -> RawIOBase:
    """The pipe as a file that never blocks, and that a selector can wait for."""
    if not _ONLY_SOCKETS_CAN_BE_AWAITED:
        os.set_blocking(pipe.fileno(), False)
        return cast(RawIOBase, pipe)
    ours, theirs = socket.socketpair()
    with ours, theirs:  # Each stays open for as long as its file does.
        ours.setblocking(False)
        if pipe.readable():
            relay = cast(IO[bytes], theirs.makefile("wb", buffering=0))
            drained(pipe, partial(_write_all, relay), relay)
            return ours.makefile("rb", buffering=0)
        drained(cast(IO[bytes], theirs.makefile("rb", buffering=0)), partial(_write_all, pipe), pipe)
        return ours.makefile("wb", buffering=0)


def drained(source: IO[bytes], take: Callable[[bytes], None], *others: IO[bytes]) -> threading.Thread:
    """Start a thread that reads a file to its end, and then closes it and the `others`."""

    def run() -> None:
        with suppress(OSError), ExitStack() as files:
            for file in (source, *others):
                files.enter_context(file)
            while chunk := source.read(CHUNK_BYTES):
                take(chunk)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return thread


def _write_all(sink: IO[bytes], data: bytes) -> None:
    while data:
        data = data[sink.write(data) :]
