"""Stores the commands of played games as a tree, in which games share their beginnings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ..core.cases import Case
from ..core.values import Json
from ..execution.games import Save
from .gauges import Gauges, Marks


@dataclass(eq=False, slots=True)
class Route:
    """The commands of a game, without those that did nothing. The first `start` are its parent's."""

    config: Json
    seed: Json
    commands: list[Json] = field(default_factory=list)
    """Those after `start`."""
    parent: "Route | None" = None
    start: int = 0
    saves: list[Save] = field(default_factory=list)
    """Some of its states from `start` on, in order, for a reference that can restore them."""
    ended: bool = False
    """Whether the game was over after its last command."""
    origin: Gauges | None = None
    """On a route with no parent, the gauges at step 0, once they have been read."""

    @property
    def length(self) -> int:
        """The number of its commands, with those that it shares with its parent."""
        return self.start + len(self.commands)

    @property
    def root(self) -> "Route":
        """The ancestor that begins at step 0."""
        route = self
        while route.parent:
            route = route.parent
        return route

    def lineage(self, length: int) -> Iterator[tuple["Route", int]]:
        """Give the routes that hold its first `length` steps, last first, each with its last step."""
        route: Route | None = self
        while route:
            if route.start < length or not route.parent:
                yield route, length
                length = route.start
            route = route.parent

    def up_to(self, length: int) -> list[Json]:
        """Return its first `length` commands."""
        commands: list[Json] = []
        for route, end in reversed(list(self.lineage(length))):
            commands += route.commands[: end - route.start]
        return commands

    def save_before(self, length: int) -> Save | None:
        """Return the last saved state among its first `length` steps."""
        saves = (
            one for route, end in self.lineage(length) for one in reversed(route.saves) if one.step <= end
        )
        return next(saves, None)

    def branch(self, length: int) -> "Route":
        """Make a new route that leaves this one after `length` steps."""
        parent, _ = next(self.lineage(length))
        return Route(self.config, self.seed, parent=parent, start=length)


class Position(NamedTuple):
    """A point in a played game, from which later games can go on."""

    route: Route
    length: int
    vigour: float = 0
    """The higher, the more health the game has there, and the shorter it is."""
    marks: Marks = frozenset()

    def case(self, suite: str) -> Case:
        """Return the case that leads here from its seed."""
        return Case(suite, self.route.config, self.route.seed, self.route.up_to(self.length))


class Opening(NamedTuple):
    """The start of a new game, at the end of `route`. After `delay` commands, it plays `script`."""

    route: Route
    script: Sequence[Json] = ()
    delay: int = 0


class RouteTree:
    """A choice among routes, each cut off at some step. Commands that they share are counted once."""

    def __init__(self) -> None:
        self.ends: dict[Route, int] = {}
        """For each route, the step at which it is cut off."""
        self.commands = 0

    def missing(self, position: Position) -> dict[Route, int]:
        """Return the routes that it must gain or lengthen to hold a position, with their new ends."""
        parts = position.route.lineage(position.length)
        return dict(takewhile(lambda part: part[1] > self.ends.get(part[0], -1), parts))

    def cost(self, position: Position) -> int:
        """Count the commands that it must gain to hold a position."""
        return sum(end - self.ends.get(route, route.start) for route, end in self.missing(position).items())

    def add(self, position: Position) -> None:
        """Take in the way to a position."""
        self.commands += self.cost(position)
        self.ends |= self.missing(position)
