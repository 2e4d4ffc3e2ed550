"""Keeps a command's progress and time limit, catches Ctrl-C, and records why the command stopped."""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from enum import Enum, auto
from itertools import islice
from typing import Any, Protocol, TypeVar

from ..core.errors import RunAborted

T = TypeVar("T")
R_co = TypeVar("R_co", covariant=True)

Progress = Callable[[str], None]
"""Told, in a few words, what a long run is doing."""


class Stop(Enum):
    """Why a run ended before its work did."""

    TIME = auto()
    INTERRUPT = auto()
    ABORT = auto()


class Pending(Protocol[R_co]):
    """Work that has been handed out. `result` raises `TimeoutError` if it is not done in time."""

    def result(self, timeout: float) -> R_co:
        """Wait for the result."""

    def cancel(self) -> Any:
        """Drop the work, if it has not begun."""


def done(result: T) -> Pending[T]:
    """A result that is already there, as pending work."""
    future: Future[T] = Future()
    future.set_result(result)
    return future


class RunLoop:
    """Runs the stages of a command. Keep findings outside a stage, so that an early stop loses none.

    with loop.stage("playing"):
        for game in loop.each(games):
            findings += play(game)
    report = report_of(findings, interrupted=loop.interrupted)
    """

    def __init__(self, progress: Progress = lambda _: None) -> None:
        self.progress = progress
        self.stop: Stop | None = None
        self.reasons: list[str] = []
        """What the user should be told about an `ABORT`."""
        self.deadline: float | None = None
        """When the present work must end, by the wall clock, which other machines share."""

    @property
    def interrupted(self) -> bool:
        """Whether the run was stopped by anything but its time limit."""
        return self.stop in (Stop.INTERRUPT, Stop.ABORT)

    @property
    def late(self) -> bool:
        """Whether the time limit has passed."""
        return self.deadline is not None and time.time() > self.deadline

    @contextmanager
    def stage(self, text: str) -> Iterator[None]:
        """A part of the work. Ctrl-C ends it quietly, and the command goes on to its report."""
        try:
            self.progress(text)
            yield
        except KeyboardInterrupt:
            self.stop = Stop.INTERRUPT
        except RunAborted as aborted:
            self.stop = Stop.ABORT
            self.reasons += aborted.args

    @contextmanager
    def limited_to(self, seconds: float | None) -> Iterator[None]:
        """Set a time limit for a block, or none."""
        self.deadline = None if seconds is None else time.time() + seconds
        try:
            yield
        finally:
            self.deadline = None

    def each(self, items: Iterable[T]) -> Iterator[T]:
        """The items, or as many as there is time for. There is always time for the first."""
        for index, item in enumerate(items):
            if index and self.late:
                self.stop = self.stop or Stop.TIME
                return
            yield item

    def in_order(
        self, submit: Callable[[T], Pending[R_co]], tasks: Iterable[T], width: int
    ) -> Generator[R_co, None, None]:
        """Keep `width` tasks in flight, and give the results in the tasks' order, whichever ends first."""
        tasks = iter(tasks)
        flying: deque[Pending[R_co]] = deque()
        try:
            flying.extend(map(submit, islice(tasks, width)))
            while flying:
                yield awaited(flying[0])
                flying.popleft()
                if self.late and (flying or next(tasks, None) is not None):
                    self.stop = self.stop or Stop.TIME
                    return
                flying.extend(map(submit, islice(tasks, 1)))
        finally:
            for pending in flying:
                pending.cancel()


def awaited(pending: Pending[R_co]) -> R_co:
    """Wait for a result, in a way that Ctrl-C can interrupt."""
    while True:
        with suppress(TimeoutError):  # Short waits let Ctrl-C through on Windows.
            return pending.result(timeout=0.2)
