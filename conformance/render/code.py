"""What a report says of the engines' code, in words: functions that never ran, and a failure's suspects."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePath
from typing import NamedTuple

from ..core.coverage import Coverage, Share, SuspectLine, UnreachedFunction, folded_name
from ..core.failure import Failure
from ..core.values import compact
from .columns import WIDTH, aligned, one_line, width_of
from .wording import clipped, counted

Locate = Callable[[str], str]
"""Turns a file's path from the project's folder into one that the reader can open."""

NO_SUSPECTS = "no line or value stands out"
_WIDEST_LINE_OF_CODE = 69
"""This leaves room on a line for the file's path."""


class _Uncalled(NamedTuple):
    """A function that no game called, and where it is."""

    implementation: str
    file: str
    function: UnreachedFunction

    def text(self, locate: Locate) -> str:
        only = f", only in {self.implementation}" if self.function.port_only else ""
        return f"{self.function.name} ({locate(self.file)}:{self.function.line}{only})"


def code_run(share: Share) -> str:
    """A share of code as "98% of its code (404 of 412 lines)"."""
    return f"{share.percent}% of its code ({share.ran:,} of {counted(share.lines, 'line')})"


def _uncalled(coverage: Mapping[str, Coverage]) -> list[_Uncalled]:
    """The uncalled functions by size, led by the largest that only a port has, as nothing checks that."""
    every = [
        _Uncalled(name, path, function)
        for name, files in coverage.items()
        for path, file in files.items()
        for function in file.unreached
    ]
    every.sort(key=lambda one: -one.function.lines)
    lead = [one for one in every if one.function.port_only][:1]
    return [*lead, *(one for one in every if one not in lead)]


def never_called(coverage: Mapping[str, Coverage], locate: Locate = str) -> str:
    """One line that names as many of the largest functions that no game called as fit, or else nothing.

    A function that several implementations have, such as `end_turn` and `endTurn`, is named once.
    """
    owners: dict[str, str] = {}
    uncalled = [
        one
        for one in _uncalled(coverage)
        if owners.setdefault(folded_name(one.function.name), one.implementation) == one.implementation
    ]

    def line(count: int, locate: Locate) -> str:
        more = f" and {len(uncalled) - count:,} more" if count < len(uncalled) else ""
        return one_line(f"Never called: {', '.join(one.text(locate) for one in uncalled[:count])}{more}.")

    if not uncalled:
        return ""
    most = min(len(uncalled), WIDTH // len("f (f:1), "))
    fitting = (text for count in range(most, 0, -1) if width_of(text := line(count, locate)) <= WIDTH)
    return next(fitting, line(1, lambda file: PurePath(file).name))


def every_uncalled(coverage: Mapping[str, Coverage], locate: Locate) -> Iterator[str]:
    """A line for each function that no game called."""
    for one in _uncalled(coverage):
        size = counted(one.function.lines, "line")
        yield f"{one.implementation} never called {one.text(locate)}, of {size}."


def listed_suspects(failure: Failure, indent: str, locate: Locate) -> list[str]:
    """Each suspect as `file:line` and that line's text, or as a value. Another side's line says whose."""
    rows = []
    for one in failure.suspects or ():
        if isinstance(one, SuspectLine):
            whose = "" if one.implementation == failure.implementation else f" (in {one.implementation})"
            rows.append((f"{locate(one.file)}:{one.line}{whose}", clipped_code(one.text.strip())))
        else:
            rows.append(("the value", compact(one.value)))
    lines = aligned(rows, indent)
    if all(width_of(line) <= WIDTH for line in lines):
        return lines
    # A path into an installed package can fill a line by itself.
    return [indent + one_line(line) for place, text in rows for line in (place, f"    {text}")]


def clipped_code(code: str) -> str:
    """As much of a piece of code as fits on a line beside its place."""
    return clipped(code, width=_WIDEST_LINE_OF_CODE)
