"""Runs a user's ES module in a real, headless browser.

One browser serves the whole run. Its `Gateway` makes it look like an adapter on a TCP port, which starts a
fresh Web Worker for each connection:

    harness, and its worker processes  --TCP-->  gateway  --WebSocket-->  page.mjs  -->  worker.mjs
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ....project.implementation import Implementation
from ...environment import language_tag
from ...launcher import Launcher
from ...protocol import Hello
from ...sockets import SocketStream
from ..channel import Channel, Link, answer_to_hello
from .gateway import Gateway
from .math_calls import WatchedMath


class BrowserChannel(Channel):
    """Reaches engines in a browser, with a fresh Web Worker for each link."""

    def __init__(self, implementation: Implementation, launcher: Launcher) -> None:
        super().__init__(implementation, launcher)
        self._gateway = Gateway(implementation, launcher)

    def open(self, locale: str | None, *, fresh: bool = True) -> Link:
        return _WorkerLink(self._fresh_worker(locale=locale and language_tag(locale)))

    @contextmanager
    def watched_math(self) -> Iterator[WatchedMath]:
        """A fresh worker that records its calls of `Math`."""
        stream, timeouts = self._fresh_worker(math=True), self.launcher.timeouts
        try:
            yield WatchedMath(stream, timeouts.startup + timeouts.reply)
        finally:
            stream.end()

    def for_workers(self) -> Implementation:
        return replace(self.implementation, connect=self._gateway.address)

    def _fresh_worker(self, **settings: object) -> SocketStream:
        address = self.implementation.connect or self._gateway.started()
        try:
            stream = SocketStream(address)
        except OSError:
            self.launcher.check_open()
            raise
        stream.write(json.dumps(settings).encode() + b"\n")
        return stream


class _WorkerLink(Link):
    def __init__(self, stream: SocketStream) -> None:
        self.stream = self._socket = stream

    def hello(self, deadline: float) -> Hello:
        return answer_to_hello(self.stream, deadline)

    def end(self, *, politely: bool = False) -> None:
        self._socket.end()

    def ending(self, *, silent: bool) -> str | None:
        return None if silent else "ended with an error"
