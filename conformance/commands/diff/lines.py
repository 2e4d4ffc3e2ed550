"""A log's lines, with a file that a crash cut short told apart from one that is not text."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ...core.errors import InputError
from ...core.files import shown
from ...core.lines import CutOff, NotText, read_lines


class Line(NamedTuple):
    """One line of a log, numbered from 1."""

    number: int
    text: str
    """With its line feed, which only the last line of a file can lack."""


class Lines:
    """A log's lines, to be read once. `cut` says afterwards whether the file stops in mid-line."""

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        self.path = path
        self.name = shown(path)
        self.cut = False
        self._encoding = encoding

    def __iter__(self) -> Iterator[Line]:
        try:
            for number, text in read_lines(self.path, self._encoding, blanks=True):
                if "\0" in text.rstrip("\0"):
                    hint = "Binary logs cannot be compared."
                    raise InputError(f"{self.name}: line {number} has a zero byte", hint)
                if text.endswith("\0"):  # As a crash may leave a file.
                    self.cut = True
                else:
                    yield Line(number, text)
        except CutOff:
            self.cut = True
        except NotText as error:
            hint = "Save it as UTF-8, or give its encoding, such as --encoding windows-1252."
            raise InputError(error.message, hint) from None
