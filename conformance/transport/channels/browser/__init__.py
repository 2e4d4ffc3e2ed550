"""A user's ES module in a real, headless browser.

One browser serves the whole run. Its `Gateway` makes it look like an adapter on a TCP port, which starts a
fresh Web Worker for each connection:

    harness, and its worker processes  --TCP-->  gateway  --WebSocket-->  page.mjs  -->  worker.mjs
"""

import json
from dataclasses import replace

from ....project.project import Implementation
from ...launcher import Launcher
from ...protocol import Hello
from ...sockets import SocketStream
from ..channel import Channel, Link, answer_to_hello
from .gateway import Gateway


class BrowserChannel(Channel):
    def __init__(self, implementation: Implementation, launcher: Launcher) -> None:
        super().__init__(implementation, launcher)
        self._gateway = Gateway(implementation, launcher)

    def open(self, locale: str | None, *, fresh: bool = True) -> Link:
        address = self.implementation.connect or self._gateway.started()
        try:
            stream = SocketStream(address)
        except OSError:
            self.launcher.check_open()
            raise
        return _WorkerLink(stream, locale)

    def for_workers(self) -> Implementation:
        return replace(self.implementation, connect=self._gateway.address)


class _WorkerLink(Link):
    stream: SocketStream

    def __init__(self, stream: SocketStream, locale: str | None) -> None:
        self.stream = stream
        language_tag = locale and locale.partition(".")[0].replace("_", "-")
        stream.write(json.dumps({"locale": language_tag}).encode() + b"\n")

    def hello(self, deadline: float) -> Hello:
        return answer_to_hello(self.stream, deadline)

    def end(self, *, politely: bool = False) -> None:
        self.stream.end()

    def ending(self, *, silent: bool) -> str | None:
        return None if silent else "ended with an error"
