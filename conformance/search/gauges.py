"""Reads a state's gauges: its few shallow values, such as a position, a level or the keys that are carried.

They cost a tenth as much to read as all of a state's facts, so even quick games can be followed by them.
"""

import re

from ..core.values import Json

Gauges = dict[str, str | int | float | bool | None]
"""By path, as in `/hero/x`. A list has its size at `/pack/#`, and each word in it as `/pack/+rope`."""

Marks = frozenset[str]
"""Marks of progress: gauges that have changed for good, with their values, as in `/keys=1`."""

_DEEPEST = 3
"""How many levels of a state are read. Deeper values are mostly details, and reading them costs time."""
_MOST_FIELDS = 64
"""An object with more fields is taken for a table, of which only the size is read."""
_LONGEST_WORD = 24
"""Longer text is taken for a board or a message, which changes too often to mark progress."""
_LONGEST_TUPLE = 3
"""A list with the name of a position is read as coordinates up to this length, which allows x, y and z."""
_POINTS = ("pos/", "position/", "loc/", "location/")
_MOST_WORDS = 16
"""A list of words or flags is read item by item up to this length, which fits a pack but not a deck."""

PLAYER = re.compile(r"player|hero|agent|avatar", re.IGNORECASE)
"""Matches the usual names of the character that the commands move."""


def gauges_of(state: Json) -> Gauges:
    """Read the shallow values of a state, by path."""
    gauges: Gauges = {}
    _read(state if type(state) is dict else {"": state}, "/", _DEEPEST, gauges)
    return gauges


def _read(fields: dict[str, Json], prefix: str, depth: int, gauges: Gauges) -> None:
    for key, value in fields.items():
        kind = type(value)
        if kind is dict:
            if len(value) > _MOST_FIELDS:
                gauges[f"{prefix}{key}/#"] = len(value)
            elif depth > 1:
                _read(value, f"{prefix}{key}/", depth - 1, gauges)
        elif kind is list:
            _read_list(value, f"{prefix}{key}/", depth, gauges)
        elif kind is not str or len(value) <= _LONGEST_WORD:
            gauges[prefix + key] = value


def _read_list(items: list[Json], prefix: str, depth: int, gauges: Gauges) -> None:
    gauges[prefix + "#"] = len(items)
    kind = type(items[0]) if items else None
    if kind is dict:
        if depth > 1 and PLAYER.search(prefix):
            _read(items[0], prefix + "0/", depth - 1, gauges)
    elif kind is str:
        for word in items if len(items) <= _MOST_WORDS else ():
            if type(word) is str and len(word) <= _LONGEST_WORD and word[:1].isalpha():
                gauges[f"{prefix}+{word}"] = True
    elif len(items) <= (_MOST_WORDS if kind is bool else _LONGEST_TUPLE * prefix.lower().endswith(_POINTS)):
        gauges.update(
            (f"{prefix}{index}", one) for index, one in enumerate(items) if type(one) not in (dict, list)
        )
