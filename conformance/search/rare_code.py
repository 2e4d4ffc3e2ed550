"""Remembers which games ran the reference's rarest code, so that they can be varied and stored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from .routes import Position, Route, RouteTree
from .selection import ROUTE_OVERHEAD, best_first

_GAMES_A_POINT = 200
"""Only so many of a point's first games are remembered. Any search soon runs a commoner one again."""
_FEW_GAMES = 3
"""It is added to a point's games, so that one game does not seem far rarer than two or three."""


class RareCode:
    """Lists the games that ran each point of the code, such as a branch, a boundary or an entry of a table.

    A state need not show that two numbers were equal, or which entry was read, so cells miss these games.
    """

    def __init__(self) -> None:
        self._games: Counter[int] = Counter()
        """For each point, how many games have run it."""
        self._draws: Counter[int] = Counter()
        self._common: set[int] = set()
        self._points: dict[Route, Sequence[int]] = {}
        self._routes: dict[int, list[Route]] = defaultdict(list)

    def __bool__(self) -> bool:
        return bool(self._routes)

    def note(self, route: Route, points: Sequence[int]) -> None:
        """Take in the points that a route's own commands ran."""
        self._games.update(points)
        if rare := sorted(set(points) - self._common):
            self._points[route] = rare
            self._common.update(point for point in rare if self._games[point] >= _GAMES_A_POINT)
            for point in rare:
                self._routes[point].append(route)

    def draw(self, random: Random, count: int) -> list[Route]:
        """Draw some routes, most often of the rarest points.

        A draw counts as half a game, or a point that no variation runs again would be drawn for ever.
        """
        weights = [(self._games[point] + self._draws[point] / 2 + _FEW_GAMES) ** -2 for point in self._routes]
        points = random.choices(list(self._routes), weights, k=count)
        self._draws.update(points)
        return [random.choice(self._routes[point]) for point in points]

    def best_positions(self, kept: RouteTree) -> Iterator[Position]:
        """Give the ends of routes, best first, by the rare points that each adds for what it costs `kept`.

        A fault may need more than its line to run, so a point counts again, but for less each time.
        """
        taken: Counter[int] = Counter()

        def worth(route: Route) -> float:
            value = sum(1 / (self._games[point] * (1 + taken[point])) for point in self._points[route])
            return value / (ROUTE_OVERHEAD + kept.cost(Position(route, route.length)))

        for route in best_first(list(self._points), worth):
            taken.update(self._points[route])
            yield Position(route, route.length)
