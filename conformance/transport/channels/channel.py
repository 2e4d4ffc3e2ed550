"""The interfaces for reaching an adapter: a `Channel` opens `Link`s to it."""

from abc import ABC, abstractmethod

from ...project.implementation import Implementation
from ..launcher import Launcher
from ..protocol import HELLO, AdapterFault, Hello
from ..replies import parse_hello, quoted
from ..streams import LineStream

MAX_BANNER_LINES = 200  # Room for what an engine prints as it starts, but not for an endless log.


class Link(ABC):
    """One line of communication with a running adapter. The games that the adapter keeps last no longer."""

    stream: LineStream
    """There once `hello` has been called."""

    displaced = False
    """Whether another link of an exclusive channel has taken its place. A reply that it was owed is kept."""

    @abstractmethod
    def hello(self, deadline: float) -> Hello:
        """Wait until the adapter is there. Raises `AdapterFault`, or whatever reading the stream does."""

    @abstractmethod
    def end(self, *, politely: bool = False) -> None:
        """Let go of the adapter. `politely` gives a process a moment to exit by itself."""

    @abstractmethod
    def ending(self, *, silent: bool) -> str | None:
        """How the adapter ended, as in "exited with status 1". A `silent` one may only be slow."""

    @property
    def tail(self) -> str:
        """The end of the adapter's log."""
        return self.stream.tail


class Channel(ABC):
    """The way to one implementation's adapter, and what the harness can do to the other side."""

    restartable = True
    """Whether a new link reaches an adapter that remembers nothing, and that has the locale asked for."""

    exclusive = False
    """Whether only one link can be open at a time. Its users must then all be in one thread."""

    lost = False
    """Whether an adapter that cannot be restarted has stopped answering for good."""

    def __init__(self, implementation: Implementation, launcher: Launcher) -> None:
        self.implementation = implementation
        self.launcher = launcher

    @abstractmethod
    def open(self, locale: str | None, *, fresh: bool = True) -> Link:
        """Start a link without waiting for it. One that is not `fresh` may reach a process that was used."""

    def for_workers(self) -> Implementation:
        """The implementation as another process on this machine should reach it during this run."""
        return self.implementation


def answer_to_hello(stream: LineStream, deadline: float) -> Hello:
    """Send `hello`, and read past any start-up output to the answer."""
    stream.write(HELLO)
    for _ in range(MAX_BANNER_LINES + 1):
        line = stream.read_line(deadline)
        if hello := parse_hello(line):
            return hello
    message = f"wrote over {MAX_BANNER_LINES} lines without answering hello, the last {quoted(line)}"
    raise AdapterFault("protocol", message, "Print logs to standard error.")
