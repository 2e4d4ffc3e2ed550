"""Chooses, from the many games of a search, the few that reach the most. It is a greedy set cover."""

import heapq
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from math import sqrt
from typing import NamedTuple

from .archive import Archive, CellName
from .feedback import Events, Goals
from .routes import Position, Route, RouteTree

ROUTE_OVERHEAD = 30
"""What a stored route is taken to cost beside its commands, in commands, so that tiny ones are not free."""

_MOST_CANDIDATES = 4000
"""Only the routes with the most value are weighed, which bounds the time that choosing takes."""
_VALUE_OF_A_GOAL = 1
"""A goal is worth as much as all the cells of another feedback, since the user asked for it."""
_WEIGHT_OF_EVENTS = 3
"""Events count for more than other feedbacks, since a kind of event is close to a rule that has run."""
_VALUE_OF_A_COMMON_CELL = 0.2
"""What any cell is worth beside its rarity, so that common cells are covered too."""
_FEW_VISITS = 3
"""It is added to a cell's visits, so that one visit does not seem far rarer than two or three."""


class _Find(NamedTuple):
    length: int
    cell: CellName
    value: float


def best_positions(
    archives: Mapping[str, Archive], covered: set[CellName], *, overhead: int, as_a_tree: bool = False
) -> Iterator[tuple[Position, list[CellName]]]:
    """Give positions, best first, by what each adds to `covered` for its cost, with the cells that it adds.

    A position costs `overhead` and its commands. Positions that are kept `as_a_tree` pay only once for the
    commands that they share, and are the fittest in their cells and not the shortest. The caller may add to
    `covered`.
    """
    finds, paid = _finds(archives, covered, fittest=as_a_tree), RouteTree()

    def appraise(route: Route) -> tuple[Position, list[_Find]]:
        """Return how far a route is worth following, and what that adds."""
        length = max((one.length for one in finds[route] if one.cell not in covered), default=None)
        if length is None:
            return Position(route, 0), []
        parts = [(route, length), *islice(paid.missing(position := Position(route, length)).items(), 1, None)]
        on_the_way = (one for part, end in parts for one in finds.get(part, ()) if one.length <= end)
        return position, [one for one in on_the_way if one.cell not in covered]

    def worth(route: Route) -> float:
        position, added = appraise(route)
        return sum(one.value for one in added) / (overhead + paid.cost(position)) if added else 0

    routes = heapq.nlargest(_MOST_CANDIDATES, finds, key=lambda route: sum(one.value for one in finds[route]))
    for route in best_first(routes, worth):
        position, added = appraise(route)
        covered.update(one.cell for one in added)
        if as_a_tree:
            paid.add(position)
        yield position, [one.cell for one in sorted(added, key=lambda one: -one.value)]


def best_first(routes: Sequence[Route], worth: Callable[[Route], float]) -> Iterator[Route]:
    """Give the routes that are worth anything, each time the one that is worth the most by then.

    A route's worth seldom rises as others are chosen, so most need not be weighed again.
    """
    queue = [(-worth(route), index) for index, route in enumerate(routes)]
    heapq.heapify(queue)
    while queue:
        _, index = heapq.heappop(queue)
        if (present := worth(routes[index])) and queue and present < -queue[0][0]:
            heapq.heappush(queue, (-present, index))
        elif present:
            yield routes[index]


def _rarity(visits: int) -> float:
    return _VALUE_OF_A_COMMON_CELL + _FEW_VISITS / sqrt(visits + _FEW_VISITS)


def _finds(
    archives: Mapping[str, Archive], covered: set[CellName], *, fittest: bool
) -> dict[Route, list[_Find]]:
    """By route, the cells to which it is the best way. Each feedback's cells are together worth the same."""
    finds: dict[Route, list[_Find]] = {}
    for feedback, archive in archives.items():
        values = {
            name: _rarity(cell.visits) / sqrt(archive.families[cell.family])
            for name, cell in archive.cells.items()
        }
        scale = (_WEIGHT_OF_EVENTS if feedback == Events.name else 1) / (sum(values.values()) or 1)
        if feedback == Goals.name:
            values, scale = dict.fromkeys(Goals.reached(archive), _VALUE_OF_A_GOAL), 1
        for name, value in values.items():
            cell = archive.cells[name]
            if (position := cell.fittest if fittest else cell.shortest) and (feedback, name) not in covered:
                finds.setdefault(position.route, []).append(
                    _Find(position.length, (feedback, name), value * scale)
                )
    return finds
