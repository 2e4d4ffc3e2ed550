"""The line of a log at which each part of a state is written."""

import json
import re
from collections.abc import Iterator, Sequence

from ...core.values import compact
from .reading import Record

_PUNCTUATION = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


def parts_of(record: Record) -> dict[str, Record]:
    """The members or items of a record's state, by key or index, each as a record with its own line."""
    state = record.state
    values = state if isinstance(state, dict) else {str(index): item for index, item in enumerate(state)}
    spread = record.cells is None and "\n" in record.text.rstrip()
    written = (
        {key: Record(line, text, values[key]) for key, line, text in _written_parts(record)} if spread else {}
    )
    return {
        key: written.get(key) or Record(record.line, compact(value) + "\n", value)
        for key, value in values.items()
    }


def _written_parts(record: Record) -> Iterator[tuple[str, int, str]]:
    """The key, first line and text of each part of an object or array that is spread over several lines."""
    text, line, counted_to = record.text.lstrip(), record.line, 0
    end = 1
    for index in range(len(record.state)):
        key = str(index)
        if isinstance(record.state, dict):
            key, end = _DECODER.raw_decode(text, _next_token(text, end))
        start = _next_token(text, end)
        _, end = _DECODER.raw_decode(text, start)
        line, counted_to = line + text.count("\n", counted_to, start), start
        yield key, line, text[start:end] + "\n"


def _next_token(text: str, start: int) -> int:
    gap = _PUNCTUATION.match(text, start)
    return gap.end() if gap else start


def lines_at(record: Record, paths: Sequence[Sequence[str]]) -> list[int]:
    """For each path of keys, the line of the part that it leads to, or else of the last part on its way."""
    parts = parts_of(record) if any(paths) and isinstance(record.state, dict | list) else {}
    lines = [record.line] * len(paths)
    for key in {keys[0] for keys in paths if keys} & parts.keys():
        within = {index: keys[1:] for index, keys in enumerate(paths) if keys and keys[0] == key}
        for index, line in zip(within, lines_at(parts[key], list(within.values())), strict=True):
            lines[index] = line
    return lines
