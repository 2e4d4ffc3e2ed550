"""Reads the JSON objects on the lines of a file."""

from collections.abc import Callable, Iterator
from itertools import islice
from operator import methodcaller
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...core.lines import CutOff, read_lines
from ...core.parsing import BadJson, parse
from ...core.values import ABSENT, Json, keys_of, lookup, normalised

Records = Iterator[tuple[int, dict[str, Json]]]
"""Objects, each with the number of its line."""

_HINT = "A recording has one whole JSON object on each line, in UTF-8, and nothing else."


def read_records(path: Path, *, fractions: bool, skip: int = 0) -> Records:
    """Each line's object. Without `fractions`, 3.0 becomes 3: Lua writes it so, and a port may refuse it."""
    name, lines = shown(path), read_lines(path)
    for number, text in islice(lines, skip, None):
        line = text.encode()
        try:
            record = parse(line, keep_digits=True)
        except BadJson as error:
            if error.offset is None:
                raise InputError(f"{name}: line {number}: {error.reason}", _HINT) from None
            if not text.endswith("\n") and (error.offset >= len(line) or not text.endswith("}")):
                raise CutOff(f"{name}: is cut off in line {number}") from None
            column = len(line[: error.offset].decode(errors="ignore")) + 1
            raise InputError(f"{name}: line {number}, column {column}: {error.reason}", _HINT) from None
        if type(record) is not dict:
            raise InputError(f"{name}: line {number} is not an object", _HINT)
        yield number, normalised(record) if ".0" in text and not fractions else record


def getter(pointer: str) -> Callable[[dict[str, Json]], Json]:
    """A function that gives the value at a JSON Pointer in a record, or `None`."""
    keys = keys_of(pointer)
    if len(keys) == 1:  # Called several times for each tick of each match.
        return methodcaller("get", keys[0])
    return lambda record: None if (value := lookup(record, pointer)) is ABSENT else value
