"""An adapter that is a child process, on its standard input and output."""

from ..launcher import Launcher
from ..process import Process
from ..protocol import Hello
from .channel import Channel, Link, answer_to_hello


class PipeChannel(Channel):
    """Starts a process for each link."""

    def open(self, locale: str | None, *, fresh: bool = True) -> Link:
        return PipeLink(self.launcher, self.launcher.start(self.implementation, locale))


class PipeLink(Link):
    """A link over the pipes of one process."""

    def __init__(self, launcher: Launcher, process: Process) -> None:
        self.stream = self.process = process
        self._launcher = launcher

    def hello(self, deadline: float) -> Hello:
        return answer_to_hello(self.process, deadline)

    def end(self, *, politely: bool = False) -> None:
        self._launcher.stop(self.process, politely=politely)

    def ending(self, *, silent: bool) -> str | None:
        if silent:
            return self.process.ending(0)
        return self.process.ending(1) or "closed its standard output"
