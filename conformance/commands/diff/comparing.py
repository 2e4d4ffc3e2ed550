"""Walks through the logs side by side, and notes where each leaves the others."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import starmap

from ...core.errors import InputError
from ...core.forgiveness import ForgivenCounts
from ...core.values import keys_of, walk
from ...session.loop import RunLoop
from .commas import ambiguous_cells
from .histories import LogHistory
from .judging import EntryComparer
from .log import Log
from .slips import Slip, find_slip, repeated_tick
from .ticks import Entry

SUITE = "log"
_FRAMES = 10
"""The steps that a failure keeps, which bounds the memory of a comparison."""
_ROWS_A_REPORT = 5000
"""Progress is reported this seldom, so that it costs nothing."""

Row = dict[Log, Entry]
"""What each log has for one step."""


class Ranges(list[list[int]]):
    """Steps, as the first and last of each unbroken run."""

    count_of_steps = 0

    def add(self, step: int, previous: int | None) -> None:
        """Add a step. It extends the last run if that ends with the `previous` step."""
        self.count_of_steps += 1
        if self and self[-1][1] == previous:
            self[-1][1] = step
        else:
            self.append([step, step])


@dataclass(frozen=True)
class LogDivergence:
    """The step at which a log differs from the `agreeing` ones, with the rows that lead there."""

    step: int
    agreeing: list[Log]
    outvoted: bool
    rows: list[tuple[int, Row]]
    slip: Slip | None


@dataclass
class LogResult:
    """How much of one log was compared, and where it differs from the others or lacks steps."""

    compared: int = 0
    last_compared: int | None = None
    first_slip: LogDivergence | None = None
    slips: int = 0
    divergence: LogDivergence | None = None
    differing: Ranges = field(default_factory=Ranges)
    missing: Ranges = field(default_factory=Ranges)
    ended_early: bool = False
    sitting_out: int = 0
    """For how many more steps it has no frame, having dropped some."""


class Comparison:
    """Compares several logs step by step, and holds the results.

    A log that diverges leaves the comparison, unless `everything` that differs is wanted.
    """

    def __init__(
        self,
        logs: Sequence[Log],
        comparer: EntryComparer,
        tick: str | None,
        *,
        everything: bool,
        histories: bool = False,
    ) -> None:
        self.histories = {log: LogHistory(logs[0], log) for log in logs[1:] if histories}
        self.results = {log: LogResult() for log in logs}
        self.comparer = comparer
        self.tick = tick
        self.everything = everything
        self.compared = 0
        self.saw_a_field = False
        self.ambiguous: dict[str, tuple[str, str]] = {}
        """By column, the first two cells, such as 3,10 and 3,1, that are equal only as numbers."""
        self.forgiven = ForgivenCounts()
        self.rows: deque[tuple[int, Row]] = deque(maxlen=_FRAMES)
        self.damage: InputError | None = None
        self._going = list(logs)
        self._step: int | None = None

    @property
    def unit(self) -> str:
        """The word for a step in messages."""
        return "step" if self.tick is None else "tick"

    def run(self, loop: RunLoop) -> None:
        """Compare to the end. A damaged log is an error only if no difference came before the damage."""
        try:
            with loop.stage("comparing"):
                for count, row in enumerate(iter(self._next_row, {}), 1):
                    self._compare(row)
                    if count % _ROWS_A_REPORT == 0:
                        loop.progress(f"compared {self.compared:,} states")
        except InputError as error:
            if not any(result.divergence or result.slips for result in self.results.values()):
                raise
            self.damage = error

    def _next_row(self) -> Row:
        if len(self._going) < 2:
            return {}
        heads = {log: entry for log in self._going if (entry := log.current())}
        if len(heads) < len(self._going):
            for log in self._going:
                self.results[log].ended_early = bool(heads) and log not in heads
            self._going = list(heads)
            if len(heads) < 2:
                return {}
        previous = self._step
        if self.tick is None:
            self._step = 0 if previous is None else previous + 1
            for log in self._going:
                if self.results[log].sitting_out:
                    self.results[log].sitting_out -= 1
                    del heads[log]
            return heads
        self._step = min(entry.step for entry in heads.values())
        for log in self._going:
            if heads[log].step != self._step:
                self.results[log].missing.add(self._step, previous)
                del heads[log]
        return heads

    def _compare(self, row: Row) -> None:
        groups = self._agreeing_groups(row)
        if len(groups) > 1:
            for log in [log for log in row if _is_cut_short(log, row)]:
                log.take()
                log.current()  # If it is damaged rather than cut, this says how.
                log.lines.cut = log.lines.cut or not row[log].text.endswith("\n")
                self.results[log].ended_early = True
                self._going.remove(log)
                del row[log]
            groups = self._agreeing_groups(row)
        if len(row) > 1:
            assert self._step is not None
            self.rows.append((self._step, dict(row)))
            for history in self.histories.values():
                history.add(self._step, row)
            self.compared += 1
            self.saw_a_field = self.saw_a_field or any(starmap(self._has_a_field, row.items()))
            most = max(groups, key=len)
            outvoted = sum(len(group) == len(most) for group in groups) == 1
            for log in list(row):
                result = self.results[log]
                if log not in most:
                    self._depart(log, self._step, row, most, outvoted)
                result.compared += 1
                result.last_compared = self._step
        for log in row:
            log.take()

    def _agreeing_groups(self, row: Row) -> list[list[Log]]:
        """The logs, in groups that agree."""
        groups: list[list[Log]] = []
        for log, entry in row.items():
            for group in groups:
                if (gaps := self.comparer.forgiven(row[group[0]], entry)) is not None:
                    group.append(log)
                    self.forgiven.enter(log.name, SUITE, self.comparer.rules, gaps)
                    for earlier in group[:-1]:
                        for column, *cells in ambiguous_cells(row[earlier], entry, self.comparer.rules):
                            self.ambiguous.setdefault(column, (cells[0], cells[1]))
                    break
            else:
                groups.append([log])
        return groups

    def _depart(self, log: Log, step: int, row: Row, agreeing: list[Log], outvoted: bool) -> None:
        result = self.results[log]
        result.differing.add(step, result.last_compared)
        if result.divergence:
            return
        slip = self._slip(log, agreeing[0], row)
        departure = LogDivergence(step, agreeing, outvoted, list(self.rows), slip)
        if slip is None:
            result.divergence = departure
            if log in self.histories:
                self.histories[log].frames.mark_failure()
            if not self.everything:
                self._going.remove(log)
            return
        result.first_slip = result.first_slip or departure
        result.slips += 1
        for _ in range(slip.surplus):
            log.take()
        if slip.surplus < 0:
            result.sitting_out = -slip.surplus - 1
            del row[log]  # Its entry belongs to a later step.

    def _slip(self, log: Log, base: Log, row: Row) -> Slip | None:
        if self.tick is not None:
            return repeated_tick(self.comparer, {base: row[base], log: row[log]})
        return find_slip(self.comparer, base, log, self.rows[-2][1].get(base) if len(self.rows) > 1 else None)

    def _has_a_field(self, log: Log, entry: Entry) -> bool:
        """Whether there is anything to compare, apart from the tick and what is ignored."""
        if not (self.tick or self.comparer.rules.ignore):
            return any(record.state != {} for record in entry.records)
        tick = log.grouper.tick and keys_of(log.grouper.tick)
        return any(
            part is not None and not isinstance(part, dict | list) and tuple(map(str, keys)) != tick
            for record in entry.records
            for keys, part in walk(self.comparer.rules.comparable(record.state))
        )


def _is_cut_short(log: Log, row: Row) -> bool:
    """Whether a log's last entry is only the beginning of another's, which has its line end."""
    text = row[log].text
    whole = (entry.text for entry in row.values() if entry.text.endswith("\n"))
    longer = any(other.startswith(text) and other[len(text) :].strip() for other in whole)
    return longer and log.peek(1) is None
