"""Finds the line of a log at which each part of a state is written."""

from collections.abc import Sequence
from io import StringIO
from itertools import islice

from ...core.values import compact
from .pieces import pieces
from .reading import Record


def parts_of(record: Record) -> dict[str, Record]:
    """The members or items of a record's state, by key or index, each as a record with its own line."""
    state = record.state
    values = state if isinstance(state, dict) else {str(index): item for index, item in enumerate(state)}
    if record.cells is not None or "\n" not in record.text.rstrip():
        return {key: Record(record.line, compact(value) + "\n", value) for key, value in values.items()}
    # An array's pieces go item, comma. An object's go key, colon, value, comma.
    inner = pieces(enumerate(StringIO(record.text), record.line), inside=True)
    written = islice(inner, 2, None, 4) if isinstance(state, dict) else islice(inner, 0, None, 2)
    return {
        key: Record(piece.line, piece.text + "\n", value)
        for (key, value), piece in zip(values.items(), written, strict=False)
    }


def lines_at(record: Record, paths: Sequence[Sequence[str]]) -> list[int]:
    """For each path of keys, the line of the part that it leads to, or else of the last part on its way."""
    parts = parts_of(record) if any(paths) and isinstance(record.state, dict | list) else {}
    lines = [record.line] * len(paths)
    for key in {keys[0] for keys in paths if keys} & parts.keys():
        within = {index: keys[1:] for index, keys in enumerate(paths) if keys and keys[0] == key}
        for index, line in zip(within, lines_at(parts[key], list(within.values())), strict=True):
            lines[index] = line
    return lines
