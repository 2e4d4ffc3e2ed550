"""The options for reading a log, and the records that each format's reader gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ...core.values import Json

Format: TypeAlias = Literal["json", "table", "text"]
Repeats: TypeAlias = Literal["all", "any-order", "last", "last-run"]


@dataclass(frozen=True)
class ReadOptions:
    """How the logs are to be read. Each field is the option of its name in docs/diff.md."""

    format: Format | None = None
    skip: int = 0
    match: re.Pattern[str] | None = None
    allow_nan: bool = False
    tick: str | None = None
    """A JSON Pointer."""
    hex_ticks: bool = False
    repeats: Repeats = "all"

    @property
    def rolls_back(self) -> bool:
        """Whether a tick that goes back replaces what was logged before."""
        return self.repeats in ("last", "last-run")


class Record(NamedTuple):
    """One JSON value, row or line of text."""

    line: int
    text: str
    state: Json
    header: bool = False
    """It stands above the data, as a title or a banner does."""
    cells: Mapping[str, str] | None = None
    """For a row of a table, each column's cell as it was written."""
