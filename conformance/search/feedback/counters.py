"""Tracks how high each number has been, since one of 8 or 16 bits overflows only after growing for long."""

from collections.abc import Iterable

from ..archive import Archive
from ..budget import Shares
from ..profiler import Profiler
from ..steps import Step
from .feedback import Feedback

_WIDEST = 16
"""In bits. Repeating a command cannot fill a wider counter in any affordable game."""
_MOST_SWITCHES = 6
"""Each flag multiplies the cells."""
_SHORT_GAME = 50
"""What any game costs beside the way to its cell, in commands."""
_WEIGHT_OF_A_LOWER_BAND = 0.02
"""The highest that a counter has been may be a dead end, so lower values get a little effort."""


class Counters(Feedback):
    """A cell is a number's path and its length in bits. Games repeat what took a number to its highest.

    A rule may hold a number down unless some flag is set, so each flag that is set has cells of its own.
    """

    name = "counters"
    thorough = True
    policy = "repeating"
    shares = Shares(0.4, 0.05)

    def cells(self, step: Step) -> Iterable[str]:
        bands = (fact.rpartition("#~2^") for fact in step.facts_begun)
        grown = [
            (path, bits) for path, _, bits in bands if path and bits.isdecimal() and int(bits) <= _WIDEST
        ]
        switches = [path for path, value in step.gauges.items() if value is True] if grown else []
        return [
            f"{path}{switch}: {bits}" for path, bits in grown for switch in ("", *switches[:_MOST_SWITCHES])
        ]

    def weights(self, archive: Archive, profiler: Profiler) -> list[float]:
        """Each counter gets the same effort. A game costs about as much as the way to its cell."""
        bands = [(cell.family, int(name.rpartition(" ")[2])) for name, cell in archive.cells.items()]
        highest = dict(sorted(bands))
        costs = [
            _SHORT_GAME + (cell.shortest.length if cell.shortest else 0) for cell in archive.cells.values()
        ]
        return [
            (1 if bits == highest[path] else _WEIGHT_OF_A_LOWER_BAND) / cost
            for (path, bits), cost in zip(bands, costs, strict=True)
        ]
