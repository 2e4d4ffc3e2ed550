"""A log's lines, with a file that a crash cut short told apart from one that is not text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.files import shown
from ...core.lines import CutOff, read_lines

_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str
    """With its line feed, which only the last line of a file can lack."""


class Lines:
    """Read once. `cut` says afterwards whether the writer was stopped in the middle of something."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.name = shown(path)
        self.cut = False
        self._encoding = encoding

    def __iter__(self) -> Iterator[Line]:
        try:
            for number, text in read_lines(self.path, self._encoding, blanks=True):
                if (text.isascii() and "\0" not in text) or self._is_whole(number, text):
                    yield Line(number, text)
                else:
                    self.cut = True
        except CutOff:
            self.cut = True

    def _is_whole(self, number: int, text: str) -> bool:
        """A file that ends within a character or in zeros, as a crash leaves it, ends in half a line."""
        if "\0" in text.rstrip("\0"):
            raise InputError(f"{self.name}: line {number} has a zero byte", "Binary logs cannot be compared.")
        bad = _UNDECODED.search(text)
        if bad and _UNDECODED.sub("", text[bad.start() :]):
            raise InputError(
                f"{self.name}: line {number} is not {self._encoding or 'UTF-8'}: it has the byte "
                f"0x{ord(bad[0]) - 0xDC00:02X}",
                "Save it as UTF-8, or give its encoding, such as --encoding windows-1252.",
            )
        return not bad and not text.endswith("\0")
