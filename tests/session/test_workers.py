"""Worker processes, apart from any command."""

import time
from dataclasses import dataclass
from pathlib import Path

from conformance.session.workers import PortableSession, local_workers
from conformance.transport.launcher import Launcher, Timeouts


@dataclass
class SlowToClear:
    cleared: Path
    session = PortableSession({}, {}, Timeouts())

    def worker(self, launcher):
        launcher.at_close.callback(self.cleared.touch)
        launcher.at_close.callback(time.sleep, 1)
        return self

    def play(self, task):
        return task


def test_a_worker_does_not_exit_before_it_has_ended_what_it_started(tmp_path):
    """An adapter that listens sees no end of input, and would run for ever."""
    setup = SlowToClear(tmp_path / "cleared")
    with Launcher(Timeouts()) as launcher, local_workers(setup, launcher, jobs=2) as workers:
        assert workers.submit(7).result() == 7
    assert setup.cleared.exists()
