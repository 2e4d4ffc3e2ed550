"""The client of the adapter protocol: it sends requests to one adapter and reads the replies."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from ..core.cases import Case, Outcome
from ..project.implementation import Implementation
from .channels import Link, channel_to
from .history import PlayedCases
from .launcher import Launcher
from .protocol import AdapterFault, Hello, Reply, ReplyTooLong, Request
from .replies import parse_reply, quoted
from .streams import MAX_LINE_BYTES, LineTooLong


class Connection:
    """A connection to one adapter, which is started on first use and again after each `AdapterFault`."""

    def __init__(self, launcher: Launcher, implementation: Implementation, locale: str | None = None) -> None:
        self.implementation = implementation
        self.channel = channel_to(implementation, launcher)
        self.locale = locale
        self.timeout = launcher.timeouts.reply
        self.history = PlayedCases()
        """What the adapter has played since it was last started."""
        self._launcher = launcher
        self._link: Link | None = None
        self._hello: Hello | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(politely=failure is None)

    def close(self, *, politely: bool = False) -> None:
        """End the adapter. `politely` gives it a moment to exit by itself."""
        if self._link:
            self._link.end(politely=politely)
        self._link = self._hello = None
        self.history = PlayedCases()

    def start(self) -> Link:
        """Start the adapter without waiting for it, so that several can start at once."""
        if self._link is None or self._link.displaced:
            self._link, self._hello = self.channel.open(self.locale, fresh=self._link is None), None
        return self._link

    def hello(self) -> Hello:
        """The adapter's answer to `hello`, which is asked for once after each start."""
        if self._hello is None:
            link = self.start()
            with self._watched(link, self._launcher.timeouts.startup, "answer hello") as deadline:
                self._hello = link.hello(deadline)
        return self._hello

    def send(self, request: Request) -> None:
        """Send a request without waiting for the reply."""
        link = self.start()
        self.hello()
        link.stream.write(request.line)

    def receive(self, request: Request, known: Reply | None = None) -> Reply:
        """The reply to a request. One that is `known` byte for byte is not parsed again."""
        link = self._link or self.start()
        with self._watched(link, self.timeout, "reply") as deadline:
            line = link.stream.read_line(deadline + request.allowance)
            reply = known if known and line == known.line else parse_reply(line, request)
        self.history.note(request)
        return reply

    def ask(self, request: Request) -> Reply:
        """Send a request and wait for the reply."""
        self.send(request)
        return self.receive(request)

    def run(self, case: Case, *, trace: bool = False, first: int = 0) -> Outcome:
        """Play one case."""
        return self.ask(Request.of([case], trace=trace, first=first)).outcomes[0]

    @contextmanager
    def _watched(self, link: Link, seconds: float, task: str) -> Iterator[float]:
        try:
            yield time.monotonic() + seconds
        except (AdapterFault, EOFError, TimeoutError, LineTooLong) as error:
            self._launcher.check_open()
            fault = _explained(error, link, seconds, task)
            if self.locale:
                fault.message += f", in the locale {self.locale}"
            self.close()
            fault.stderr = link.tail
            raise fault from None


def _explained(error: Exception, link: Link, seconds: float, task: str) -> AdapterFault:
    if isinstance(error, AdapterFault):
        return error
    if isinstance(error, LineTooLong):
        return ReplyTooLong("protocol", f"wrote a line past the limit of {MAX_LINE_BYTES // 2**20} MiB")
    if ending := link.ending(silent=isinstance(error, TimeoutError)):
        return AdapterFault("crash", f"{ending} before it could {task}")
    if unfinished := link.stream.unfinished_line:
        hint = f"It wrote {quoted(unfinished)} and no line feed. End each reply, and flush."
    elif task == "reply":
        hint = "Look for a loop that never ends, and flush each reply. If it is only slow, raise --timeout."
    else:
        hint = (
            "Answer each line as it comes, without waiting for the end of input, and flush each reply. "
            "If the adapter is only slow, raise --startup-timeout."
        )
    return AdapterFault("timeout", f"did not {task} within {seconds:g} s", hint)
