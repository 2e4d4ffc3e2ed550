"""Playing batches in a worker, which studies each suite's starting points once."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ...generation.playing.player import Player
from ...generation.pool import Pool
from ...project.suite import Suite
from ...session.workers import PortableSession
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from .batch import Batch, Task, play_batch


@dataclass(frozen=True)
class WorkerSetup:
    session: PortableSession
    pools: Mapping[str, Pool]

    def worker(self, launcher: Launcher) -> "Worker":
        return Worker(self.session.suites, self.pools, self.session.connections(launcher))


@dataclass
class Worker:
    suites: Mapping[str, Suite]
    pools: Mapping[str, Pool]
    connections: Mapping[str, Connection]
    _players: dict[str, Player] = field(default_factory=dict)

    def play(self, task: Task) -> Batch:
        if task.suite not in self._players:
            suite, pool = self.suites[task.suite], self.pools[task.suite]
            player = Player(suite, pool)
            player.study_pool(self.connections[suite.reference])
            self._players = {task.suite: player}  # Suites come one after another.
        return play_batch(task, self._players[task.suite], self.connections)

    def close(self) -> None:
        for connection in self.connections.values():
            connection.close()
