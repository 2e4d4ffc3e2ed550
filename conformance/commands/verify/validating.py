"""A recording that is held to the suite's schemas as it is read, since adapters are promised valid input."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ...comparison.outcomes import may_hold_odd_numbers
from ...core.errors import InputError
from ...core.files import shown
from ...core.values import Json, encoded, number_problem
from ...corpus.recordings import Recording, open_recording
from ...corpus.recordings.ticks import Tick
from ...project.suite import Suite

_REMEMBERED_COMMANDS = 100_000
"""This keeps the set of checked commands to about ten MiB."""


@dataclass(frozen=True)
class ValidRecording(Recording):
    """A recording that gives its ticks up to the first invalid input, and then raises `InputError`."""

    valid: set[bytes] = field(default_factory=set, kw_only=True)
    """Commands that have been checked. Most of a match's are repeats."""

    def ticks(self) -> Iterator[Tick]:
        """Each tick, once its commands have been checked."""
        source = shown(self.path)
        self.suite.require_valid(self.start, source)
        for tick in super().ticks():
            for command in tick[1]:
                if (text := encoded(command)) not in self.valid:
                    self._require_valid(command, text, f"{source}: tick {tick[0]}")
                    if len(self.valid) < _REMEMBERED_COMMANDS:
                        self.valid.add(text)
            yield tick

    def _require_valid(self, command: Json, text: bytes, source: str) -> None:
        self.suite.command.require(command, source)
        doubles = self.suite.settings.fractions
        if may_hold_odd_numbers(text, fractions=False) and (
            problem := number_problem(command, fractions=True, doubles=doubles)
        ):
            raise InputError(f"{source}: {problem[1]}")


def open_valid(path: Path, suite: Suite) -> ValidRecording:
    """Open a recording of a suite, to be validated as it is read."""
    return ValidRecording(**vars(open_recording(path, [suite])))
