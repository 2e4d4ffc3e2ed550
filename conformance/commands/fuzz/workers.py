"""Playing batches in a worker, which studies each suite's starting points once."""

import gc
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from ...generation.pool import Pool
from ...project.suite import Suite
from ...search.engine import Search
from ...search.knowledge import Knowledge
from ...search.memory import recall
from ...session.workers import PortableSession
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from ...transport.protocol import AdapterFault
from .batch import Batch, Task, play_batch


@dataclass(frozen=True)
class WorkerSetup:
    """What a process needs to play batches."""

    session: PortableSession
    pools: Mapping[str, Pool]

    def worker(self, launcher: Launcher) -> "Worker":
        """A worker with adapters of its own."""
        return Worker(self.session.suites, self.pools, self.session.connections(launcher))


@dataclass
class Worker:
    """Plays batches, one at a time, and keeps what the search knows of the present suite."""

    suites: Mapping[str, Suite]
    pools: Mapping[str, Pool]
    connections: Mapping[str, Connection]
    _known: dict[str, Knowledge] = field(default_factory=dict)

    def play(self, task: Task) -> Batch:
        """Play one batch, and compare it."""
        if task.suite not in self._known:
            # Suites come one after another, so only the last is kept.
            self._known = {task.suite: self._prepared(self.suites[task.suite])}
        batch = play_batch(task, self._known[task.suite], self.connections)
        gc.collect()  # A batch's search is a cycle of references, and full collections are set to be rare.
        return batch

    def _prepared(self, suite: Suite) -> Knowledge:
        knowledge = Knowledge(suite, pool := self.pools[suite.name])
        if pool.memory:
            recall(knowledge, pool.memory)
        with suppress(AdapterFault):  # The batch will meet the breakdown again, and report it.
            Search(knowledge, self.connections[suite.reference], Random(0)).study(pool.examples)
        return knowledge

    def close(self) -> None:
        """End its adapters."""
        for connection in self.connections.values():
            connection.close()
