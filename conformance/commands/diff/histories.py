"""Keeps two logs' steps for a page, as they are compared."""

from collections.abc import Mapping

from ...core.failure import Frame
from ...core.history import History
from .judging import has_several, state_of
from .log import Log
from .ticks import Entry


class LogHistory:
    """The states of two logs, step by step, for the replay in an HTML report."""

    def __init__(self, base: Log, log: Log) -> None:
        self.base = base
        self.frames = History()
        self.several = False
        """Whether each state is a list of records, as it is once any tick has had several."""
        self._log = log

    def add(self, step: int, row: Mapping[Log, Entry]) -> None:
        """Keep one step, if both logs have it and there is room."""
        if self.frames.is_full or self.base not in row or self._log not in row:
            return
        ours, theirs = row[self.base], row[self._log]
        if has_several(ours, theirs) and not self.several:
            self.several = True
            self.frames = self.frames.converted(lambda state: [state])
        expected, actual = (state_of(entry, several=self.several) for entry in (ours, theirs))
        self.frames.add(Frame(step, expected=expected, actual=actual))
