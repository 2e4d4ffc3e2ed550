"""Where batches are played: in this process, or in several."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection as Pipe
from typing import Protocol, Self

from ...generation.playing.player import Player
from ...generation.pool import Pool
from ...project.project import Implementation
from ...project.suite import Suite
from ...session.loop import Pending, done
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.launcher import Launcher, Timeouts
from .batch import Batch, Task, play_batch


class Workers(Protocol):
    @property
    def width(self) -> int:
        """How many batches to keep in flight."""

    def submit(self, task: Task) -> Pending[Batch]: ...


@dataclass(frozen=True)
class WorkerSetup:
    """All that a worker needs, in a form that can be sent to another process."""

    implementations: Mapping[str, Implementation]
    suites: Mapping[str, Suite]
    pools: Mapping[str, Pool]
    timeouts: Timeouts

    @classmethod
    def of(cls, session: Session, pools: Mapping[str, Pool]) -> Self:
        # Copies leave behind the validators and hooks that a suite has cached, which cannot be pickled.
        suites = {suite.name: replace(suite) for suite in session.suites}
        implementations = {name: session.channel(name).for_workers() for name in session.implementations}
        return cls(implementations, suites, pools, session.selection.timeouts)

    def worker(self, launcher: Launcher) -> "Worker":
        connections = {name: Connection(launcher, one) for name, one in self.implementations.items()}
        return Worker(self.suites, self.pools, connections)


@dataclass
class Worker:
    """Plays batches, one at a time, on its own long-lived adapters."""

    suites: Mapping[str, Suite]
    pools: Mapping[str, Pool]
    connections: Mapping[str, Connection]
    width: int = 1
    _players: dict[str, Player] = field(default_factory=dict)

    def play(self, task: Task) -> Batch:
        if task.suite not in self._players:
            suite, pool = self.suites[task.suite], self.pools[task.suite]
            player = Player(suite, pool)
            player.study(self.connections[suite.reference], pool.examples)
            self._players = {task.suite: player}  # Suites come one after another.
        return play_batch(task, self._players[task.suite], self.connections)

    def submit(self, task: Task) -> Pending[Batch]:
        return done(self.play(task))

    def close(self) -> None:
        for connection in self.connections.values():
            connection.close()


@dataclass(frozen=True)
class _Processes:
    executor: ProcessPoolExecutor
    width: int

    def submit(self, task: Task) -> Pending[Batch]:
        return self.executor.submit(_play_here, task)


@contextmanager
def local_workers(setup: WorkerSetup, launcher: Launcher, jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        worker = setup.worker(launcher)
        try:
            yield worker
        finally:
            worker.close()
        return
    context = multiprocessing.get_context("spawn")  # Forking a process that has threads is not safe.
    lifeline, held = context.Pipe(duplex=False)
    executor = ProcessPoolExecutor(jobs, context, _start_here, (setup, lifeline))
    try:
        yield _Processes(executor, jobs * 2)
    finally:
        held.close()
        executor.shutdown(cancel_futures=True)


_worker_here: Worker


def _start_here(setup: WorkerSetup, lifeline: Pipe) -> None:
    """Set up a worker process. It ends with its adapters when the parent closes the lifeline, or dies."""
    global _worker_here
    launcher = Launcher(setup.timeouts)
    _worker_here = setup.worker(launcher)

    def leave(*_: object) -> None:
        launcher.close()
        os._exit(0)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        leave()

    gc.set_threshold(100_000)  # As the command line does.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=leave).start())
    threading.Thread(target=watch, daemon=True).start()


def _play_here(task: Task) -> Batch:
    return _worker_here.play(task)
