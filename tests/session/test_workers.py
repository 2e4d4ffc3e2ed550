"""Worker processes, apart from any command."""

import os
import struct
import sys
import threading
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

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


class StopsInMidReply:
    """Each worker writes the start of a reply, as one does that is ended while it sends a result."""

    session = PortableSession({}, {}, Timeouts())

    def worker(self, launcher):
        return self

    def play(self, sent):
        def send_the_start(connection, _):
            os.write(connection.fileno(), struct.pack("!i", 1000))
            sent.touch()
            time.sleep(60)

        Connection._send_bytes = send_the_start


@pytest.mark.skipif(sys.platform == "win32", reason="writes to a POSIX pipe")
def test_a_pool_ends_though_a_worker_was_sending_its_result(tmp_path):
    def run():
        with Launcher(Timeouts()) as launcher, local_workers(StopsInMidReply(), launcher, jobs=2) as workers:
            workers.submit(sent := tmp_path / "sent")
            while not sent.exists():
                time.sleep(0.01)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(30)
    assert not thread.is_alive()
