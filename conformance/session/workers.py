"""Shares out a command's work: among machines as shards, and on one machine among processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection as Pipe
from typing import Any, Generic, Protocol, Self, TypeVar

from ..project.implementation import Implementation
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.launcher import Launcher, Timeouts
from .connector import Connector
from .loop import Pending, done
from .session import Session

T_contra = TypeVar("T_contra", contravariant=True)
R_co = TypeVar("R_co", covariant=True)


@dataclass(frozen=True)
class Shard:
    """One machine's part of a campaign: number `index`, counted from 1, of `count`."""

    index: int = 1
    count: int = 1


@dataclass(frozen=True)
class PortableSession:
    """As much of a session as a worker needs, in a form that can be sent to another process."""

    implementations: Mapping[str, Implementation]
    suites: Mapping[str, Suite]
    timeouts: Timeouts

    @classmethod
    def of(cls, session: Session) -> Self:
        """The portable form of a session."""
        # Copies leave behind the validators and hooks that a suite has cached, which cannot be pickled.
        suites = {suite.name: replace(suite) for suite in session.suites}
        implementations = {name: session.channel(name).for_workers() for name in session.implementations}
        return cls(implementations, suites, session.selection.timeouts)

    def connections(self, launcher: Launcher) -> dict[str, Connection]:
        """A new connection to each implementation."""
        connector = Connector(launcher, self.suites.values(), self.implementations)
        return {name: connector.connect(one) for name, one in self.implementations.items()}


class Worker(Protocol[T_contra, R_co]):
    """Does tasks, one at a time, on its own long-lived adapters."""

    def play(self, task: T_contra) -> R_co:
        """Do one task."""

    def close(self) -> None:
        """End its adapters."""


class Setup(Protocol[T_contra, R_co]):
    """What a process needs to make its worker. It must be picklable."""

    @property
    def session(self) -> PortableSession:
        """The suites and implementations of the run."""

    def worker(self, launcher: Launcher) -> Worker[T_contra, R_co]:
        """A new worker, whose processes `launcher` starts."""


@dataclass(frozen=True)
class Workers(Generic[T_contra, R_co]):
    """A pool of workers: how to hand it a task, and how many tasks to keep in flight."""

    submit: Callable[[T_contra], Pending[R_co]]
    width: int


@contextmanager
def local_workers(
    setup: Setup[T_contra, R_co], launcher: Launcher, jobs: int
) -> Iterator[Workers[T_contra, R_co]]:
    """A pool of `jobs` workers on this machine, each in a process of its own if there are several."""
    if jobs == 1:
        with closing(setup.worker(launcher)) as worker:
            yield Workers(lambda task: done(worker.play(task)), 1)
        return
    context = multiprocessing.get_context("spawn")  # Forking a process that has threads is not safe.
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _start_here, (setup, lifeline))
    try:
        yield Workers(lambda task: executor.submit(_play_here, task), jobs * 2)
    finally:
        held.close()
        # A worker may leave in the middle of a reply. While this end of its pipe is open too, the executor
        # would wait for the rest for ever, and it has no public way to close it.
        executor._result_queue._writer.close()  # type: ignore[attr-defined]
        executor.shutdown(cancel_futures=True)


_worker_here: Worker[Any, Any]


def _start_here(setup: Setup[Any, Any], lifeline: Pipe) -> None:
    """Set up a worker process. It ends with its adapters when the parent closes the lifeline, or dies."""
    global _worker_here
    launcher = Launcher(setup.session.timeouts)
    _worker_here = setup.worker(launcher)

    def leave(*_: object) -> None:
        launcher.close()
        os._exit(0)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        leave()

    gc.set_threshold(100_000)  # Both as the command line does.
    gc.freeze()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    threading.Thread(target=watch).start()  # No daemon, so that the process cannot exit under it.


def _play_here(task: object) -> Any:
    return _worker_here.play(task)
