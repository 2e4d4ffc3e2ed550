"""Pairs off the items of two lists that are equal within a tolerance, without trying every pair."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import product
from math import floor
from typing import NamedTuple

_MOST_AXES = 4  # Each axis may double the number of neighbouring cells to look in.
_NARROWEST_CELL = Decimal("1e-300")

Cell = tuple[int, ...]


class Coordinate(NamedTuple):
    """One of an item's numbers, and how far that of an equal item may be from it."""

    value: Decimal
    tolerance: Decimal

    def cell(self, shift: int = 0) -> int:
        """The index of its cell on one axis. A number within the tolerance is in this or in one neighbour."""
        return floor((self.value + shift * self.tolerance) / max(4 * self.tolerance, _NARROWEST_CELL))


Points = Mapping[int, Sequence[Coordinate]]
"""Items by their index. All have as many coordinates, in one order."""


def pair_off(ours: Points, theirs: Points, equal: Callable[[int, int], bool]) -> dict[int, int]:
    """As many pairs of equal items as there can be. Only items in neighbouring cells of a grid are tried."""
    axes = _telling_axes(theirs)

    def in_order(points: Points) -> list[int]:
        # Along one axis, giving each item the least that fits it never has to be undone.
        return sorted(points, key=lambda index: [points[index][axis].value for axis in axes])

    def near(index: int) -> Iterator[Cell]:
        return product(*(sorted({ours[index][axis].cell(shift) for shift in (-1, 0, 1)}) for axis in axes))

    grid: dict[Cell, list[int]] = defaultdict(list)
    for index in in_order(theirs):
        grid[tuple(theirs[index][axis].cell() for axis in axes)].append(index)
    partners: dict[int, int] = {}
    free = {cell: deque(indices) for cell, indices in grid.items()}
    for index in in_order(ours):
        fitting = (
            (cell, other) for cell in near(index) for other in free.get(cell, ()) if equal(index, other)
        )
        if found := next(fitting, None):
            free[found[0]].remove(found[1])
            partners[index] = found[1]
    if len(partners) < len(theirs):
        _shift_pairs([index for index in ours if index not in partners], partners, grid, near, equal)
    return partners


def _telling_axes(points: Points) -> list[int]:
    """The few coordinates that together spread the items over the most cells."""
    columns = list(zip(*([one.cell() for one in point] for point in points.values()), strict=True))
    axes: list[int] = []

    def spread(*more: int) -> int:
        return len(set(zip(*(columns[axis] for axis in (*axes, *more)), strict=True)))

    while len(axes) < min(_MOST_AXES, len(columns)):
        best = max(range(len(columns)), key=spread)
        if spread(best) == spread():
            break
        axes.append(best)
    return axes


def _shift_pairs(
    unpaired: Sequence[int],
    partners: dict[int, int],
    grid: Mapping[Cell, Sequence[int]],
    near: Callable[[int], Iterator[Cell]],
    equal: Callable[[int, int], bool],
) -> None:
    """Find partners for `unpaired` items by having others change theirs, along augmenting paths."""
    owners = {theirs: ours for ours, theirs in partners.items()}
    # What a fruitless search has visited is no use to the next, so it is forgotten only after a success.
    unvisited: dict[Cell, Sequence[int]] = {}
    for start in unpaired:
        reached_from: dict[int, int] = {}
        queue, free = deque([start]), None
        while queue and free is None:
            ours = queue.popleft()
            for cell in near(ours):
                candidates = unvisited.get(cell, grid.get(cell, ()))
                fitting = dict.fromkeys((other for other in candidates if equal(ours, other)), ours)
                unvisited[cell] = [other for other in candidates if other not in fitting]
                reached_from |= fitting
                queue += (owners[other] for other in fitting if other in owners)
                free = next((other for other in fitting if other not in owners), free)
        if free is not None:
            unvisited.clear()
        while free is not None:
            taker = owners[free] = reached_from[free]
            partners[taker], free = free, partners.get(taker)
