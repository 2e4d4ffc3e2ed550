"""An adapter that is a function in this process. It speaks the same lines, and starts in no time."""

import traceback
from collections.abc import Callable

from ..protocol import Hello
from ..streams import LineStream
from .channel import Channel, Link, answer_to_hello


class MemoryChannel(Channel):
    """Calls an adapter in this process. It cannot stop an engine that hangs, so it is for tests."""

    def open(self, locale: str | None, *, fresh: bool = True) -> Link:
        assert self.implementation.in_memory
        return MemoryLink(self.implementation.in_memory())


class MemoryLink(Link):
    """A link to a function that answers each line."""

    def __init__(self, reply: Callable[[bytes], bytes]) -> None:
        self.stream = _Answered(reply)

    def hello(self, deadline: float) -> Hello:
        return answer_to_hello(self.stream, deadline)

    def end(self, *, politely: bool = False) -> None:
        """There is no process to end."""

    def ending(self, *, silent: bool) -> str | None:
        return "raised an exception"


class _Answered(LineStream):
    """Each line is answered as it is written. An exception ends the stream, as it would a process."""

    def __init__(self, reply: Callable[[bytes], bytes]) -> None:
        super().__init__()
        self._reply = reply

    def write(self, data: bytes) -> None:
        try:
            self._take(self._reply(data).strip())
        except Exception:
            self._log(traceback.format_exc().encode())
