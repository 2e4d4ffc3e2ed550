"""Ending a game before its doubles overflow. One that multiplies without bound always will, given time."""

import re
import sys

from ..core.values import Json, walk

_RUNAWAY = 1e200
"""Squaring a larger double overflows, and no honest quantity comes near it."""
_LARGE_EXPONENT = re.compile(rb"[eE]\+?[23]\d\d")


def may_have_run_away(line: bytes) -> bool:
    """A quick test of JSON text."""
    return _LARGE_EXPONENT.search(line) is not None


def runs_away(before: Json, after: Json) -> bool:
    """Whether some commands made a new number that is within reach of infinity."""
    return bool(_huge(after) - _huge(before))


def _huge(state: Json) -> set[float]:
    """Leaves out the largest double, which stands for "no limit" and has not grown there."""
    sizes = (abs(part) for _, part in walk(state) if type(part) is float)
    return {size for size in sizes if _RUNAWAY < size < sys.float_info.max}
