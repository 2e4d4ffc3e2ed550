"""Reads a sample of recordings as cases, for `fuzz` to start games from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from ...core.cases import Case
from ...core.errors import InputError
from ...core.files import shown
from ...project.suite import Suite
from .finding import find_recordings, not_a_recording
from .opening import open_recording

MAX_COMMANDS = 100_000
"""For one suite. Every worker holds them all."""

MAX_MATCHES = 500  # For one suite, since each has to be played before any game can start from it.


@dataclass
class Sample:
    """The recordings that were read, and those that could not be."""

    cases: dict[str, list[Case]] = field(default_factory=dict)
    """By suite."""
    problems: dict[Path, InputError] = field(default_factory=dict)
    """Why files were left out."""
    files: int = 0


def sample_recordings(paths: Sequence[Path], suites: Sequence[Suite], seed: int) -> Sample:
    """As many of the matches as there is room for. The seed decides which."""
    files, others = find_recordings(paths)
    Random(seed).shuffle(files)
    sample, room = Sample(files=len(files)), dict.fromkeys(suites, MAX_COMMANDS)
    sample.problems |= {path: not_a_recording(path) for path in others}
    for path in files:
        if not any(room.values()):
            break
        try:
            recording = open_recording(path, suites)
            if room[suite := recording.suite]:
                whole = recording.case(room[suite])
                suite.require_valid(whole, shown(path))
                cases = sample.cases.setdefault(suite.name, [])
                cases.append(Case(suite.name, whole.config, whole.seed, whole.commands))
                room[suite] = room[suite] - len(whole.commands) if len(cases) < MAX_MATCHES else 0
        except InputError as error:
            sample.problems[path] = error
    return sample
