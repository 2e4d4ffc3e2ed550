"""Measuring which lines and branches of the reference each suite's vectors run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...core.errors import InputError
from ...corpus.store import Vector
from ...coverage.counter import Counts, Point
from ...project.suite import Suite
from ...session.loop import Progress
from ...transport.channels.pipe import PipeLink
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from .trials import time_vectors
from .variants import ReferenceVariants

_SLOWDOWN = 10
"""How much longer a counting reference may take to reply. It is generous, since a timeout ends the run."""

_Files = Mapping[Path, Mapping[Point, bool]]
"""For each file that a process loaded, whether each of its points ran."""


@dataclass(frozen=True)
class VectorCoverage:
    """What ran in a process that only said hello, and in one for each suite's vectors."""

    start: _Files
    suites: Mapping[str, _Files]

    def loading(self, path: Path) -> tuple[str, ...]:
        """The suites whose process loaded the file."""
        return tuple(name for name, files in self.suites.items() if path in files)

    def running(self, path: Path) -> tuple[str, ...]:
        """The suites whose vectors run a part of the file that starting up does not."""
        at_start = _ran(self.start, path)
        return tuple(name for name, files in self.suites.items() if _ran(files, path) - at_start)

    def unreached(
        self, path: Path, suites: Sequence[str]
    ) -> tuple[tuple[int, ...], tuple[tuple[int, int], ...]]:
        """The lines that none of some suites runs, and the other lines' branches that none takes."""
        ran = set().union(*(_ran(self.suites[name], path) for name in suites))
        missed = {point for name in suites for point in self.suites[name].get(path, ())} - ran
        lines = {point.line for point in missed} - {point.line for point in ran}
        branches = {
            (point.line, point.to) for point in missed if point.to is not None and point.line not in lines
        }
        return tuple(sorted(lines)), tuple(sorted(branches))


def _ran(files: _Files, path: Path) -> set[Point]:
    return {point for point, ran in files.get(path, {}).items() if ran}


def measure_coverage(
    launcher: Launcher,
    variants: ReferenceVariants,
    vectors: Mapping[Suite, Sequence[Vector]],
    progress: Progress,
) -> VectorCoverage:
    """Run each suite's vectors on the reference with its code counted, and say what ran."""

    def measure(suite: Suite, played: Sequence[Vector]) -> _Files:
        progress(f"measuring what the vectors of {suite.name} reach")
        path = variants.scratch / f"{suite.name}-{len(played)}.counts"
        with Connection(launcher, variants.measured(path)) as connection:
            connection.timeout *= _SLOWDOWN
            time_vectors(connection, suite, played)
            link = connection.start()
            assert isinstance(link, PipeLink)
            link.process.close_input()
            link.process.wait(launcher.timeouts.startup)
        if not path.exists():
            hint = "It must exit at end of input, by returning or with sys.exit."
            raise InputError(f"the reference, {suite.reference}, left no record of what it ran", hint)
        return _by_file(msgspec.json.decode(path.read_bytes(), type=Counts))

    start = measure(next(iter(vectors)), ())
    return VectorCoverage(start, {suite.name: measure(suite, played) for suite, played in vectors.items()})


def _by_file(counts: Counts) -> _Files:
    files: dict[Path, dict[Point, bool]] = {}
    ran = set(counts.ran)
    for numbered in counts.points:
        points = files.setdefault(Path(numbered.file), {})
        points[numbered.point] = points.get(numbered.point, False) or numbered.id in ran
    return files
