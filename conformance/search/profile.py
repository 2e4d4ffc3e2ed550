"""What a game's gauges mean: which is a clock, a position, a level or a score. `profiler.py` learns it."""

import math

import msgspec

from ..core.values import Json, without
from .gauges import Gauges, Marks

_MOST_RISES = 10**6
"""Keeps a score that grows without bound from outweighing everything else."""


class Profile(msgspec.Struct, frozen=True):
    """The roles of a game's gauges. Each field names gauges by their paths."""

    clocks: tuple[str, ...] = ()
    """The gauges that move by the same amount with every command."""
    axes: dict[str, float] = {}
    """The player's coordinates, each with the size of one place along it."""
    areas: tuple[str, ...] = ()
    """The player jumps when one of these changes, as with a room or a level."""
    layout: int = 0
    """How often the axes or areas have changed. Each change gives every place a new name."""
    vitals: dict[str, float] = {}
    """Health and the like, each with its highest value."""
    scores: dict[str, float] = {}
    """The gauges that seldom change and hardly ever fall, with their usual rises. A set of bits has 0."""
    restless: frozenset[str] = frozenset()
    """The gauges that mark no progress. Any other does, once it has left the value that it began with."""
    depths: dict[str, int] = {}
    """For each mark of progress, the fewest commands in which a game has reached it."""
    real_time: bool = False
    """Whether it takes the player several commands to get anywhere."""
    ready: bool = False
    """Whether enough has been seen to say."""

    def without_clocks(self, state: Json) -> Json:
        """A state without the fields that every command changes."""
        for path in self.clocks:
            state = without(state, tuple(path.split("/")[1:]))
        return state

    def place(self, gauges: Gauges, scale: int = 1) -> str:
        """The area and the coordinates, rounded down to `scale` places. A game without them has none."""
        if not self.axes:
            return ""
        area = ",".join([str(gauges.get(path)) for path in self.areas])
        numbers = [str(int(number_at(gauges, path) // (size * scale))) for path, size in self.axes.items()]
        return f"{area}@{','.join(numbers)}~{self.layout}"

    def is_outdated(self, cell: str) -> bool:
        """Whether the name of a cell ends with a place that has since been renamed."""
        return "@" in cell and not cell.endswith(f"~{self.layout}")

    def progress(self, gauges: Gauges, origin: Gauges) -> Marks:
        """What has changed for good since step 0, as in `/keys=1`."""
        paths = gauges.keys() - self.restless if self.ready else ()
        return frozenset([f"{path}={gauges[path]}" for path in paths if gauges[path] != origin.get(path)])

    def vitality(self, gauges: Gauges) -> float:
        """Rate the health from 0, where the game is all but lost, to 1."""
        shares = [min(1, number_at(gauges, path) / most) for path, most in self.vitals.items()]
        return sum(shares) / (len(shares) or 1)

    def earnings(self, gauges: Gauges, origin: Gauges) -> float:
        """How far the scores have risen since step 0, as the sum of the logarithms of their usual rises."""
        rises = (
            (number_at(gauges, path) - number_at(origin, path)) / rise
            if rise
            else int(number_at(gauges, path)).bit_count()
            for path, rise in self.scores.items()
        )
        return sum(math.log1p(min(count, _MOST_RISES)) for count in rises if count > 0)


def number_at(gauges: Gauges, path: str) -> float:
    """A gauge's value, or 0 if it is missing or no number."""
    value = gauges.get(path)
    return value if isinstance(value, int | float) else 0
