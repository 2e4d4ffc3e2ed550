"""One log as a comparison sees it: a stream of entries that it can look a little way into."""

from collections import deque
from pathlib import Path

from ...core.equality import Rules
from ...core.errors import InputError
from . import formats
from .lines import Lines
from .reading import ReadOptions
from .ticks import Entry, RecordGrouper


class Log:
    """One log's entries, of which the next few can be read before they are taken."""

    def __init__(self, path: Path, reading: ReadOptions, rules: Rules, encoding: str | None = None) -> None:
        self.lines = Lines(path, encoding)
        self.name = self.lines.name
        self.grouper = RecordGrouper(self.name, reading, rules)
        self._entries = self.grouper.entries(formats.records(self.lines, reading))
        self._ahead: deque[Entry] = deque()
        self._damage: InputError | None = None
        if self.current() is None:
            hint = "No line of it fits --match." if reading.match else "Nothing was compared."
            raise InputError(f"{self.name}: holds no whole state", hint)

    def current(self) -> Entry | None:
        """The next entry, or `None` at the end. Damage is an error only once the comparison reaches it."""
        entry = self.peek(0)
        if entry is None and self._damage:
            raise self._damage
        return entry

    def peek(self, distance: int) -> Entry | None:
        """The entry this many places after the next, or `None` past the end or any damage."""
        try:
            while len(self._ahead) <= distance and (entry := next(self._entries, None)):
                self._ahead.append(entry)
        except InputError as error:
            self._damage = error
        return self._ahead[distance] if distance < len(self._ahead) else None

    def take(self) -> Entry:
        """Remove the next entry, and return it."""
        return self._ahead.popleft()
