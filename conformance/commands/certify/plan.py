"""The options of `certify`."""

from collections.abc import Sequence
from dataclasses import dataclass

DEEP_FACTOR = 50
"""`--deep` plays this many times the usual games, which turns a run of a minute into one of about an hour."""


@dataclass(frozen=True)
class Plan:
    """The options that only `certify` has."""

    deep: bool = False
    jobs: int | None = None
    """Without it, no worker process starts, since each would import the caller's main program again."""
    by: Sequence[str] = ()
    """JSON Pointers into the config, to split each board by."""
