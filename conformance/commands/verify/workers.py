"""Checking recordings in a worker, which sends back only what it found."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ...core.account import Omission
from ...core.errors import InputError
from ...core.failure import Failure
from ...execution.tally import Tally
from ...project.suite import Suite
from ...session.omissions import sampled_digests
from ...session.workers import PortableSession
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from .blame import failures_of
from .match import Match
from .validating import open_valid


@dataclass(frozen=True)
class Task:
    """One recording to check."""

    path: Path
    suite: str
    names: Sequence[str]
    """The reference, then the implementations to compare with it."""
    all_states: bool = False


@dataclass(frozen=True)
class Checked:
    """What came of one file."""

    path: Path
    tally: Tally = field(default_factory=Tally)
    failures: Sequence[Failure] = ()
    has_evidence: bool = False
    shortfall: str | None = None
    """How its digests and states fall short, to follow its name."""
    samples: Sequence[Omission] = ()
    """An entry for each implementation of which only some digests or lists of moves were compared."""
    damage: InputError | None = None
    is_case: bool = False
    went_by_digest: bool = False


@dataclass(frozen=True)
class WorkerSetup:
    """What a process needs to check recordings."""

    session: PortableSession

    def worker(self, launcher: Launcher) -> "Worker":
        """A worker with adapters of its own."""
        return Worker(self.session.suites, self.session.connections(launcher))


@dataclass(frozen=True)
class Worker:
    """Checks recordings, one at a time."""

    suites: Mapping[str, Suite]
    connections: Mapping[str, Connection]

    def play(self, task: Task) -> Checked:
        """Replay one recording on the task's implementations."""
        connections = [self.connections[name] for name in task.names]
        for connection in connections:
            connection.start()
        try:
            match = Match(
                open_valid(task.path, self.suites[task.suite]), connections, all_states=task.all_states
            )
            match.play()
            failures = list(failures_of(match))
            shortfall = None if match.damage else match.shortfall
        except InputError as error:  # The file has changed or gone since the run began.
            return Checked(task.path, damage=error)
        if not match.evidence.ticks:
            return Checked(task.path, damage=match.damage)
        tally = Tally(
            cases=1, commands=match.script.stretch.last, ran=Counter(task.names), forgiven=match.forgiven
        )
        samples = [sampled_digests(match.suite, one.name) for one in match.followers if one.sampled]
        return Checked(
            task.path,
            tally,
            failures,
            match.evidence.is_telling,
            shortfall,
            samples,
            match.damage,
            went_by_digest=match.went_by_digest,
        )

    def close(self) -> None:
        """End its adapters."""
        for connection in self.connections.values():
            connection.close()
