"""Chooses, from the many games of a search, the few that reach the most. It is a greedy set cover."""

import heapq
from collections.abc import Iterator, Mapping
from math import sqrt
from typing import NamedTuple

from .archive import Archive, CellName
from .feedback import Events, Goals
from .routes import Position, Route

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
    finds = _finds(archives, covered, fittest=as_a_tree)
    paid: dict[Route, int] = {}

    def appraise(route: Route) -> tuple[float, int, list[_Find]]:
        """What a route is worth, how far it must be followed for that, and what it adds."""
        length = max((one.length for one in finds[route] if one.cell not in covered), default=None)
        if length is None:
            return 0, 0, []
        added, cost = [], overhead
        for part, end in route.lineage(length):
            added += [one for one in finds.get(part, ()) if one.length <= end and one.cell not in covered]
            cost += max(0, end - paid.get(part, part.start))
            if part in paid:
                break
        return sum(one.value for one in added) / cost, length, added

    routes = heapq.nlargest(_MOST_CANDIDATES, finds, key=lambda route: sum(one.value for one in finds[route]))
    # A route's worth seldom rises as others are chosen, so most need not be weighed again.
    queue = [(-appraise(route)[0], index) for index, route in enumerate(routes)]
    heapq.heapify(queue)
    while queue:
        _, index = heapq.heappop(queue)
        worth, length, added = appraise(routes[index])
        if worth and queue and worth < -queue[0][0]:
            heapq.heappush(queue, (-worth, index))
        elif worth:
            covered.update(one.cell for one in added)
            for part, end in routes[index].lineage(length) if as_a_tree else ():
                paid[part] = max(end, paid.get(part, 0))
            yield (
                Position(routes[index], length),
                [one.cell for one in sorted(added, key=lambda one: -one.value)],
            )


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
