"""The commands of a recorded match, by step, without holding more of them than are asked for."""

from collections.abc import Sequence

from ...core.values import Json
from ...corpus.recordings import Recording, Stretch
from ...execution.playback import Playback
from ...transport.connection import Connection


class Script:
    """A match's commands. It holds one stretch, and reads the file again if it is asked for earlier ones."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.checksum = recording.suite.settings.checksum
        """The keys of the field that stands for the digest, if one does."""
        self.stretch = Stretch(0)
        self._kept: list[Json] | None = None

    def advance(self, stretch: Stretch) -> None:
        """Move on to the next stretch."""
        self.stretch = stretch
        if self._kept is not None:
            self._kept += stretch.commands

    def commands(self, first: int, last: int) -> Sequence[Json]:
        """The commands that lead from one step to a later one."""
        stretch = self.stretch
        if first >= stretch.first:
            return stretch.commands[first - stretch.first : last - stretch.first]
        if self._kept is None:
            self._kept = list(self.recording.case(stretch.last).commands)
        return self._kept[first:last]

    def playback(self, connection: Connection, game: int = 0, *, lazy: bool = False) -> Playback:
        """A new replay of the match on an adapter. Those that take turns each need their own `game`."""
        start = self.recording.start
        return Playback(connection, start, script=self.commands, checksum=self.checksum, game=game, lazy=lazy)

    def tick_at(self, step: int) -> int:
        """The tick to which a step belongs. The set-up belongs to the first."""
        played = tick = 0
        for tick, commands, _, _ in self.recording.ticks():
            played += len(commands)
            if played >= min(step, self.stretch.last):
                return tick
        return tick
