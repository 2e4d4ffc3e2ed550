"""Gathers a log's records by their tick."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from ...core.equality import Rules
from ...core.errors import InputError
from ...core.lines import MAX_LINE
from ...core.values import ABSENT, Json, compact, keys_of, lookup, replaced
from . import episodes
from .reading import ReadOptions, Record

MAX_HEADER = 10_000
"""The header is held in memory, so the search for the first tick ends here."""
MAX_ROLLBACK = 256
"""The ticks that are held back in case they are replaced: four seconds at 60 a second."""

_SAMPLE = 200
"""The records in which a hexadecimal tick must show a letter, even with 20 records a tick."""
_DECIMAL = re.compile(r"-?[0-9]{1,40}")
_MARKED_HEXADECIMAL = re.compile(r"(?:0x|\$)([0-9a-f]{1,40})", re.IGNORECASE)
_HEXADECIMAL = re.compile(r"[0-9a-f]{1,40}", re.IGNORECASE)


@dataclass(slots=True)
class Entry:
    """What a log says of one step: one record or, for a tick, any number."""

    step: int
    records: list[Record]

    @property
    def line(self) -> int:
        """The number of its first line."""
        return self.records[0].line

    @property
    def text(self) -> str:
        """Its records as the log has them."""
        return "".join(record.text for record in self.records)


@dataclass
class RecordGrouper:
    """Groups one log's records into an entry for each step, and sets the log's header aside."""

    name: str
    reading: ReadOptions
    rules: Rules
    header: list[Record] = field(default_factory=list)
    superseded: int = 0
    tick: str | None = None
    """The JSON Pointer of the tick in this log, where the field that was named may be nested."""
    steps: str | None = None
    """If the log is an episode, the JSON Pointer of its steps."""

    def entries(self, records: Iterator[Record]) -> Iterator[Entry]:
        """The entries, by tick or, without one, by record."""
        if self.reading.tick is None:
            steps = self._lone_episode_split(self._past_titles(records))
            yield from (Entry(step, [record]) for step, record in enumerate(steps))
        else:
            self.tick, records = self._find_tick(records, self.reading.tick)
            yield from self._grouped(self._ticked(records, self.tick))

    def _past_titles(self, records: Iterator[Record]) -> Iterator[Record]:
        for record in records:
            if record.header:
                self.header.append(record)
            else:
                yield record

    def _lone_episode_split(self, records: Iterator[Record]) -> Iterator[Record]:
        """The records or, if there is only one and it is an episode, its steps."""
        start = list(islice(records, 1))
        if start and (steps := episodes.steps_without_tick(start[0].state, self.rules)):
            start += islice(records, 1)
            if len(start) == 1:
                self.steps = steps
                header, start = episodes.split(start[0], steps)
                self.header += header
        return chain(start, records)

    def _find_tick(self, records: Iterator[Record], path: str) -> tuple[str, Iterator[Record]]:
        """The tick's JSON Pointer, and the records that it applies to.

        If the first records lack the field, it is sought in the steps that they hold, and then by its name.
        """
        start: list[Record] = []
        size = 0
        for record in islice(records, MAX_HEADER):
            start.append(record)
            if lookup(record.state, path) is not ABSENT:
                return path, chain(start, records)
            if (size := size + len(record.text)) > MAX_LINE:
                break
        data = [record for record in start if not record.header]
        in_steps = any(episodes.steps_with_tick(record.state, path) for record in data)
        if data and not in_steps and len(keys := keys_of(path)) == 1:
            path = episodes.nested_tick(self.name, data, keys[0]) or path
        return path, self._episodes_split(chain(start, records), path)

    def _episodes_split(self, records: Iterator[Record], tick: str) -> Iterator[Record]:
        ticks_at_top = False
        for record in records:
            ticks_at_top = ticks_at_top or lookup(record.state, tick) is not ABSENT
            if not ticks_at_top and (steps := episodes.steps_with_tick(record.state, tick)):
                self.steps = steps
                yield from chain(*episodes.split(record, steps))
            else:
                yield record

    def _ticked(self, records: Iterator[Record], path: str) -> Iterator[tuple[int | None, Record]]:
        """Each record from the first that has a tick, with that tick as a number, if it has one."""
        first = self._past_the_header(records, path)
        if first is None:
            return
        start = [first]
        # Bare hexadecimal shows itself by a letter, which comes soon. A number of JSON's is always decimal.
        if isinstance(lookup(first.state, path), str) or not first.text.lstrip().startswith(("{", "[{")):
            start += islice(records, _SAMPLE)
        hexadecimal = self.reading.hex_ticks or any(_has_letter(lookup(each.state, path)) for each in start)
        for record in chain(start, records):
            written = lookup(record.state, path)
            if written is ABSENT:
                yield None, record
            elif (tick := self._number(written, record.line, hexadecimal)) == written:
                yield tick, record
            else:
                yield tick, record._replace(state=replaced(record.state, keys_of(path), tick))

    def _past_the_header(self, records: Iterator[Record], path: str) -> Record | None:
        for record in islice(records, MAX_HEADER):
            if lookup(record.state, path) is not ABSENT:
                return record
            self.header.append(record)
        if not self.header:
            return None
        last = self.header[-1]
        names = ", ".join(islice(last.state, 20)) if isinstance(last.state, dict) else ""
        hint = f"Line {last.line} has: {names:.300}." if names else "--tick names a field of the states."
        raise InputError(
            f"{self.name}: line {self.header[0].line} has no {path}, nor do those after it", hint
        )

    def _number(self, written: Json, line: int, hexadecimal: bool) -> int:
        text = str(int(written)) if type(written) in (int, float) and written % 1 == 0 else written
        if isinstance(text, str):
            if marked := _MARKED_HEXADECIMAL.fullmatch(text):
                return int(marked[1], 16)
            if (_HEXADECIMAL if hexadecimal else _DECIMAL).fullmatch(text):
                return int(text, 16 if hexadecimal else 10)
        raise InputError(
            f"{self.name}: line {line}: {self.tick} is {compact(written)[:60]}, not a whole number",
            "If the ticks are hexadecimal, give --hex-ticks." if _has_letter(written) else "",
        )

    def _grouped(self, ticked: Iterator[tuple[int | None, Record]]) -> Iterator[Entry]:
        """An entry for each tick, held back while it may be replaced. A record with none joins the last."""
        replacing = self.reading.rolls_back
        waiting: deque[Entry] = deque()
        given = None
        size = 0
        try:
            for tick, record in ticked:
                if replacing and tick is not None:
                    self._roll_back(waiting, tick)
                latest = waiting[-1].step if waiting else given
                if tick is None or (waiting and tick == latest):
                    waiting[-1].records.append(record)
                elif latest is None or tick > latest:
                    waiting.append(Entry(tick, [record]))
                    size = 0
                else:
                    raise self._went_back(record.line, tick, latest)
                if (size := size + len(record.text)) > MAX_LINE:
                    limit = MAX_LINE // 2**20
                    raise InputError(f"{self.name}: line {record.line}: one tick has over {limit} MiB")
                if len(waiting) > (MAX_ROLLBACK if replacing else 1):
                    given = waiting[0].step
                    yield waiting.popleft()
        except InputError:
            yield from () if replacing else waiting  # A difference before the damage is still worth finding.
            raise
        yield from waiting

    def _roll_back(self, waiting: deque[Entry], tick: int) -> None:
        if self.reading.repeats == "last-run" and waiting and waiting[-1].step == tick:
            return
        while waiting and waiting[-1].step >= tick:
            self.superseded += len(waiting.pop().records)

    def _went_back(self, line: int, tick: int, latest: int) -> InputError:
        if self.reading.rolls_back:
            problem = f"tick {tick} goes back over more than {MAX_ROLLBACK} ticks"
            return InputError(f"{self.name}: line {line}: {problem}", "Keep one game in a log.")
        hint = "Keep one game in a log. If this is a rollback, give --repeats last or last-run."
        return InputError(f"{self.name}: line {line}: tick {tick} comes after tick {latest}", hint)


def _has_letter(tick: Json) -> bool:
    return isinstance(tick, str) and bool(_HEXADECIMAL.fullmatch(tick)) and not tick.isdecimal()
