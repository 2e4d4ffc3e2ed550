"""What each suite's vectors run of the reference, as coverage.py sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from coverage import CoverageData

from ...core.errors import InputError
from ...corpus.store import Vector
from ...project.suite import Suite
from ...session.loop import Progress
from ...transport.channels.pipe import PipeLink
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from .trials import rehearse
from .variants import ReferenceVariants

_SLOWDOWN = 10


@dataclass(frozen=True)
class VectorCoverage:
    """coverage.py's record of a process that only said hello, and of one for each suite's vectors."""

    start: CoverageData
    suites: Mapping[str, CoverageData]

    def loading(self, path: Path) -> tuple[str, ...]:
        return tuple(name for name, data in self.suites.items() if str(path) in data.measured_files())

    def running(self, path: Path) -> tuple[str, ...]:
        """The suites whose vectors run a line of the file that starting up does not."""
        at_start = set(self.start.lines(str(path)) or ())
        return tuple(
            name for name, data in self.suites.items() if set(data.lines(str(path)) or ()) - at_start
        )


def measure_coverage(
    launcher: Launcher,
    variants: ReferenceVariants,
    vectors: Mapping[Suite, Sequence[Vector]],
    progress: Progress,
) -> VectorCoverage:
    def measure(suite: Suite, played: Sequence[Vector]) -> CoverageData:
        progress(f"measuring what the vectors of {suite.name} reach")
        path = variants.scratch / f"{suite.name}-{len(played)}.coverage"
        with Connection(launcher, variants.measured(path)) as connection:
            connection.timeout *= _SLOWDOWN
            rehearse(connection, suite, played)
            link = connection.start()
            assert isinstance(link, PipeLink)
            link.process.close_input()
            link.process.wait(launcher.timeouts.startup)
        if not path.exists():
            hint = "It must exit at end of input, by returning or with sys.exit."
            raise InputError(f"the reference, {suite.reference}, left no record of what it ran", hint)
        data = CoverageData(path)
        data.read()
        return data

    start = measure(next(iter(vectors)), ())
    return VectorCoverage(start, {suite.name: measure(suite, played) for suite, played in vectors.items()})
