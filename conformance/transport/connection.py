"""A conversation with one adapter."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from ..core.cases import Case, Outcome
from ..project.project import Implementation
from .launcher import Launcher
from .process import MAX_LINE_BYTES, LineTooLong, Process
from .protocol import (
    HELLO,
    AdapterFault,
    Hello,
    Reply,
    ReplyTooLong,
    Request,
    parse_hello,
    parse_reply,
    quoted,
)

MAX_BANNER_LINES = 200
_REMEMBERED_REQUESTS = 8


class Connection:
    """Starts the adapter when it is first needed, and again after each `AdapterFault`."""

    def __init__(self, launcher: Launcher, implementation: Implementation, locale: str | None = None) -> None:
        self.implementation = implementation
        self.locale = locale
        self.timeout = launcher.timeouts.reply
        self.history: deque[Request] = deque(maxlen=_REMEMBERED_REQUESTS)
        """The last requests that the present process answered."""
        self._launcher = launcher
        self._process: Process | None = None
        self._hello: Hello | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.close(politely=failure is None)

    def close(self, *, politely: bool = False) -> None:
        if self._process:
            self._launcher.stop(self._process, politely=politely)
        self._process = self._hello = None
        self.history.clear()

    def start(self) -> Process:
        """Start the process without waiting for it, so that several can start at once."""
        if self._process is None:
            self._process = self._launcher.start(self.implementation, self.locale)
            self._process.write(HELLO)
        return self._process

    def hello(self) -> Hello:
        if self._hello is None:
            with self._watched(self._launcher.timeouts.startup, "answer hello") as (process, deadline):
                self._hello = _handshake(process, deadline)
        return self._hello

    def send(self, request: Request) -> None:
        self.hello()
        self.start().write(request.line)

    def receive(self, request: Request, known: Reply | None = None) -> Reply:
        """The reply to a request. One that is `known` byte for byte is not parsed again."""
        with self._watched(self.timeout + request.allowance, "reply") as (process, deadline):
            line = process.read_line(deadline)
            reply = known if known and line == known.line else parse_reply(line, request)
        self.history.append(request)
        return reply

    def ask(self, request: Request) -> Reply:
        self.send(request)
        return self.receive(request)

    def run(self, case: Case, *, trace: bool = False, first: int = 0) -> Outcome:
        return Outcome.from_json(self.ask(Request.of([case], trace=trace, first=first)).results[0])

    @contextmanager
    def _watched(self, seconds: float, task: str) -> Iterator[tuple[Process, float]]:
        process = self.start()
        try:
            yield process, time.monotonic() + seconds
        except (AdapterFault, EOFError, TimeoutError, LineTooLong) as error:
            self._launcher.check_open()
            fault = _explained(error, process, seconds, task)
            if self.locale:
                fault.message += f", in the locale {self.locale}"
            self.close()
            fault.stderr = process.tail
            raise fault from None


def _handshake(process: Process, deadline: float) -> Hello:
    for _ in range(MAX_BANNER_LINES + 1):
        line = process.read_line(deadline)
        if hello := parse_hello(line):
            return hello
    message = f"wrote over {MAX_BANNER_LINES} lines without answering hello, the last {quoted(line)}"
    raise AdapterFault("protocol", message, "Print logs to standard error.")


def _explained(error: Exception, process: Process, seconds: float, task: str) -> AdapterFault:
    if isinstance(error, AdapterFault):
        return error
    if isinstance(error, LineTooLong):
        return ReplyTooLong("protocol", f"wrote a line past the limit of {MAX_LINE_BYTES // 2**20} MiB")
    status = process.wait(1 if isinstance(error, EOFError) else 0)
    if status is not None:
        ending = f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
        return AdapterFault("crash", f"{ending} before it could {task}")
    if isinstance(error, EOFError):
        return AdapterFault("crash", f"closed its standard output before it could {task}")
    if process.unfinished_line:
        hint = f"It wrote {quoted(process.unfinished_line)} and no line feed. End each reply, and flush."
    else:
        option = "--timeout" if task == "reply" else "--startup-timeout"
        hint = (
            "Answer each line as it comes, without waiting for the end of input, and flush standard output. "
            f"If the adapter is only slow, raise {option}."
        )
    return AdapterFault("timeout", f"did not {task} within {seconds:g} s", hint)
