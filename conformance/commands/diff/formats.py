"""Tells a log's format from its first lines, and reads its records in that format."""

from collections.abc import Iterator
from itertools import chain, islice

from . import jsons, tables, text
from .lines import Line, Lines
from .reading import ReadOptions, Record

_SAMPLE_LINES = 50  # Enough to see past a title.
_SAMPLE_CHARACTERS = 2**20  # The sample is held in memory.
_TABLE_SUFFIXES = {".csv", ".tsv"}


def records(source: Lines, reading: ReadOptions) -> Iterator[Record]:
    """A log's records, in the format that was named or that its first lines show."""
    lines = _chosen(source, reading)
    start = _first_lines(lines)
    sample = [line for line in start if line.text.strip()]
    if not sample:
        return
    lines = chain(start, lines)
    form = "text" if reading.match and reading.match.groupindex else reading.format
    first = jsons.first_line(sample) if form in (None, "json") else None
    if first or form == "json":
        banner = [line for line in sample if line.number < (first or 0)]
        yield from (Record(*line, line.text.strip(), header=True) for line in banner)
        below = (line for line in lines if line.number >= (first or 0))
        yield from jsons.records(source, below, sample[len(banner) :], allow_nan=reading.allow_nan)
        return
    certain = form == "table" or not _TABLE_SUFFIXES.isdisjoint(map(str.lower, source.path.suffixes))
    if form != "text" and (layout := tables.layout_of(sample, certain=certain)):
        yield from tables.records(source.name, lines, layout, has_ticks=reading.tick is not None)
    else:
        yield from text.records(lines, reading)


def _chosen(source: Lines, reading: ReadOptions) -> Iterator[Line]:
    """The lines that `--skip` and `--match` leave. Of a pattern with one unnamed group, only that group."""
    pattern = reading.match
    for line in islice(source, reading.skip, None):
        if pattern is None:
            yield line
        elif found := pattern.search(line.text):
            part = pattern.groups == 1 and not pattern.groupindex
            yield Line(line.number, (found[1] or "").rstrip("\n") + "\n") if part else line


def _first_lines(lines: Iterator[Line]) -> list[Line]:
    """Lines from the first that is not blank, enough to tell the format by."""
    start: list[Line] = []
    size = filled = 0
    for line in lines:
        filled += bool(line.text.strip())
        if filled:
            start.append(line)
            size += len(line.text)
        if filled >= _SAMPLE_LINES or (size > _SAMPLE_CHARACTERS and filled > 1):
            break
    return start
