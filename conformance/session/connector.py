"""Chooses the kind of connection that each implementation gets."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from ..corpus.draws import StoredDraws
from ..project.implementation import Implementation
from ..project.suite import Suite
from ..transport.chance import DrawSource, LiveDraws, ReplayingConnection
from ..transport.connection import Connection
from ..transport.hooked import HookedConnection
from ..transport.launcher import Launcher


@dataclass(frozen=True)
class Connector:
    """Makes connections that give a replaying port its draws, and a reference the moves of `moves.py`."""

    launcher: Launcher
    suites: Collection[Suite]
    running: Mapping[str, Implementation]
    """The implementations that the run may start. Without its reference, a suite has its vectors' draws."""

    def connect(self, implementation: Implementation, locale: str | None = None) -> Connection:
        """A new connection, which starts the adapter when it is first used."""
        if implementation.replays_chance:
            return ReplayingConnection(self.launcher, implementation, self.sources(), locale)
        led = (suite for suite in self.suites if suite.reference == implementation.name)
        if hooked := {suite.name: suite for suite in led if (suite.folder / "moves.py").is_file()}:
            return HookedConnection(self.launcher, implementation, hooked, locale)
        return Connection(self.launcher, implementation, locale)

    def sources(self) -> dict[str, DrawSource]:
        """Where the draws of each suite come from. All connections of a process share them."""
        return {suite.name: self._source(suite) for suite in self.suites}

    def _source(self, suite: Suite) -> DrawSource:
        launcher, reference = self.launcher, self.running.get(suite.reference)
        if reference is None:
            return launcher.kept(f"the stored draws of {suite.name}", lambda: StoredDraws(suite))
        return launcher.kept(f"the draws of {reference.name}", lambda: LiveDraws(launcher, reference))
