"""Finding where a command's number stops being accepted, which is where `<` and `<=` part ways."""

from collections.abc import Callable
from random import Random

from ...core.values import MAX_INTEGER, Json, replaced, walk
from .games import Game, Route
from .table import Table

_TRIES_A_REQUEST = 12
_STRIDES = tuple(4**power for power in range(27))


def edge(
    table: Table, route: Route, command: Json, admits: Callable[[Json], bool], random: Random
) -> list[Json]:
    """Moves one number of a command, which works at the end of a route, up or down until it does not.

    Returns the first command that fails and the last that works, or nothing if there is no such pair.
    """
    numbers = [(keys, part) for keys, part in walk(command) if type(part) is int]
    if not numbers:
        return []
    keys, start = random.choice(numbers)
    sign = random.choice((1, 1, -1))

    def moved(distance: int) -> Json:
        return replaced(command, keys, start + sign * distance)

    def valid(distance: int) -> bool:
        return abs(start + sign * distance) <= MAX_INTEGER and admits(moved(distance))

    works, fails = 0, None
    distances = list(filter(valid, _STRIDES))
    while distances and not table.fault:
        games = [Game.at_end_of(route), *(Game.at_end_of(route, moved(one)) for one in distances)]
        table.open(games)
        unchanged, *states = ([table.suite.comparable(state) for state in game.states] for game in games)
        for distance, state in zip(distances, states, strict=True):
            if state in ([], unchanged):
                fails = distance
                break
            works = distance
        if fails is None:
            break
        stride = (fails - works) // _TRIES_A_REQUEST + 1
        distances = list(filter(valid, range(works + stride, fails, stride)))
    return [] if fails is None else [moved(fails), moved(works)]
