"""A recording that is held to the suite's schemas as it is read, since adapters are promised valid input."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...comparison.outcomes import may_hold_odd_numbers
from ...core.errors import InputError
from ...core.files import shown
from ...core.values import encoded, number_problem
from ...corpus.recordings import Recording, open_recording
from ...corpus.recordings.ticks import Tick, in_batches
from ...project.suite import Suite


@dataclass(frozen=True)
class ValidRecording(Recording):
    """A recording that gives its ticks up to the first invalid input, and then raises `InputError`."""

    def ticks(self) -> Iterator[Tick]:
        """Each tick, once its commands have been checked."""
        self.suite.require_valid(self.start, shown(self.path))
        for batch in in_batches(super().ticks()):
            commands = [command for tick in batch for command in tick[1]]
            odd = may_hold_odd_numbers(encoded(commands), fractions=True)
            sound = not odd and self.suite.command.are_valid(commands)
            yield from batch if sound else map(self._checked, batch)

    def _checked(self, tick: Tick) -> Tick:
        source = f"{shown(self.path)}: tick {tick[0]}"
        for command in tick[1]:
            self.suite.command.require(command, source)
            if problem := number_problem(command, fractions=True, doubles=self.suite.settings.fractions):
                raise InputError(f"{source}: {problem[1]}")
        return tick


def open_valid(path: Path, suite: Suite) -> ValidRecording:
    """Open a recording of a suite, to be validated as it is read."""
    return ValidRecording(**vars(open_recording(path, [suite])))
