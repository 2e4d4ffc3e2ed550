"""Stores the cells that one feedback has reported, with positions from which to go on in each."""

from collections import Counter
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import dataclass

from .facts import family
from .gauges import Marks
from .routes import Position

_MOST_CELLS = 30_000
"""Bounds the memory, and the time that weighing all the cells takes."""
_RARE = 10
"""A cell with fewer visits is new enough for a game that reaches it to be played on."""
_HARMLESS_DETOUR = 60
"""The latest way to a cell may be this many commands longer than twice the shortest, which costs little."""
_RENEWING_GAIN = 1
"""The gain that makes a cell as good as new: a third of full health, or one early mark of progress."""

CellName = tuple[str, str]
"""The name of a feedback, and that of one of its cells."""

Worth = Callable[[Marks], float]
"""Says how far a game has come, by its marks of progress."""


@dataclass(slots=True)
class Cell:
    """A situation that games can reach. A game that goes on from it counts as a visit too."""

    family: str
    """What it shares with its alternatives, such as the path of the value that it names."""
    visits: int = 0
    shortest: Position | None = None
    fittest: Position | None = None
    """The position with the most progress and vigour."""
    latest: Position | None = None

    @property
    def positions(self) -> list[Position]:
        """The positions that it keeps, from which a game can go on."""
        return [one for one in (self.shortest, self.fittest, self.latest) if one]

    def offer(self, position: Position, worth: Worth) -> float:
        """Keep a position if it is better in some way. Returns by how much it is fitter than the fittest."""
        if not self.shortest or position.length < self.shortest.length:
            self.shortest = position
        # A long way costs every game that goes on from it, and the shrinker too.
        if position.length <= 2 * self.shortest.length + _HARMLESS_DETOUR:
            self.latest = position
        best = self.fittest = self.fittest or position
        gain = position.vigour - best.vigour
        if position.marks is not best.marks:
            gain += worth(position.marks) - worth(best.marks)
        if gain > 0:
            self.fittest = position
        return gain


class Archive:
    """The cells that one feedback has reported so far."""

    def __init__(self) -> None:
        self.cells: dict[str, Cell] = {}
        """By name, in the order that they were found."""
        self.families: Counter[str] = Counter()

    def fork(self) -> "Archive":
        """Return an independent copy."""
        fork = Archive()
        fork.cells, fork.families = (
            {name: copy(cell) for name, cell in self.cells.items()},
            self.families.copy(),
        )
        return fork

    def cell(self, name: str) -> Cell | None:
        """The cell of this name, which is made if it is new and there is room."""
        if (cell := self.cells.get(name)) is None and len(self.cells) < _MOST_CELLS:
            cell = self.cells[name] = Cell(family(name))
            self.families[cell.family] += 1
        return cell

    def visit(self, names: Iterable[str], position: Position, worth: Worth, *, renews: bool) -> bool:
        """Take in that a step reached these cells. True if one of them is rare.

        If it `renews`, a cell that is reached in much better shape than before is as good as new.
        """
        rare, cells = False, self.cells
        for name in names:
            if cell := cells.get(name) or self.cell(name):
                rare = rare or cell.visits < _RARE
                cell.visits += 1
                if cell.offer(position, worth) > _RENEWING_GAIN and renews:
                    cell.visits = 1
        return rare
