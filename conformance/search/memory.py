"""Turns what a search has learnt into a `Memory` that can be stored, and back."""

import heapq
from operator import itemgetter

import msgspec

from ..core.errors import InputError
from ..core.files import shown
from ..core.values import Json, encoded
from ..corpus.memory import FORMAT, Counts, Memory, StoredCell, StoredRoute, memory_file
from ..project.suite import Suite
from .archive import Archive, Worth
from .knowledge import Knowledge
from .profile import Profile
from .profiler import Profiler
from .routes import Position, Route, RouteTree
from .selection import ROUTE_OVERHEAD, best_positions

_SHARE_FOR_RARE_CODE = 0.5
"""Of the room for routes. The rest goes to the ways to rare cells, from which later searches go on."""
_MOST_CELLS = 4000
"""How many reached cells are stored for one feedback. It bounds the file, which users commit."""
_MOST_CONFIG_BYTES = 2**19
"""The room for configs in that file. Routes with large configs are left out past it."""
_MOST_LESSON_BYTES = 2**18
"""The room for the guesser's lessons, each of which holds a whole state."""


def remember(knowledge: Knowledge, counts: Counts, *, commands: int, routes: int, lessons: bool) -> Memory:
    """Store the search's best routes, up to so many `commands` and `routes`, and the cells along them."""
    ends = _best_routes(knowledge, commands, routes)
    order = _depth_first(ends)
    numbers = {route: number for number, route in enumerate(order)}
    configs, played = _Table(), _Table()
    stored = [
        StoredRoute(
            numbers[route.parent] if route.parent and route.start else None,
            route.start,
            configs.index(route.config),
            route.seed,
            [played.index(command) for command in route.commands[: ends[route] - route.start]],
        )
        for route in order
    ]
    cells = {
        name: _stored_cells(archive, ends, numbers, knowledge.profiler.worth)
        for name, archive in knowledge.archives.items()
    }
    taught = knowledge.guesser.lessons(_MOST_LESSON_BYTES) if lessons else []
    profile = msgspec.to_builtins(knowledge.profiler.settled(), order="deterministic")
    return Memory(
        FORMAT, knowledge.suite.hash, counts, profile, configs.values, played.values, stored, cells, taught
    )


def stored_profile(suite: Suite, memory: Memory | None) -> Profile | None:
    """Read the profile of the game from a memory, or return `None` if it has no finished one."""
    try:
        profile = msgspec.convert(memory.profile, Profile) if memory else Profile()
    except msgspec.ValidationError as error:
        hint = "Delete the file, and run `conformance vectors --redraw`."
        raise InputError(f"{shown(memory_file(suite))}: is damaged: {error}", hint) from None
    return profile if profile.ready else None


def recall(knowledge: Knowledge, memory: Memory) -> None:
    """Give a search that knows nothing yet all that a memory holds."""
    knowledge.profiler = Profiler(stored_profile(knowledge.suite, memory))
    routes: list[Route] = []
    for one in memory.routes:
        commands = [memory.commands[index] for index in one.commands]
        parent = None if one.parent is None else routes[one.parent]
        routes.append(Route(memory.configs[one.config], one.seed, commands, parent, one.start))
    knowledge.stored = [route for route in routes if route.commands or not route.parent]
    for name, archive in knowledge.archives.items():
        for stored in memory.cells.get(name, ()):
            if cell := archive.cell(stored.name):
                cell.visits = stored.visits
                for route, length, fitness in stored.positions:
                    cell.offer(Position(routes[route], length, fitness), knowledge.profiler.worth)
    for state, command in memory.lessons:
        knowledge.guesser.learn(state, command, worked=True, guessed=False)


def refitted(memory: Memory, suite: Suite) -> Memory:
    """Return a memory for the suite's present schemas. If an input breaks them, only its counts are kept."""
    inputs = [
        (suite.config, memory.configs),
        (suite.seed, [route.seed for route in memory.routes]),
        (suite.command, [*memory.commands, *(command for _, command in memory.lessons)]),
    ]
    if memory.schemas == suite.hash or not any(
        schema.problem(one) for schema, some in inputs for one in some
    ):
        return msgspec.structs.replace(memory, schemas=suite.hash)
    return Memory(FORMAT, suite.hash, memory.counts, {}, [], [], [], {}, [])


class _Table:
    """Numbers distinct values, so that each is written only once."""

    def __init__(self) -> None:
        self.values: list[Json] = []
        self._indices: dict[bytes, int] = {}

    def index(self, value: Json) -> int:
        if (index := self._indices.setdefault(encoded(value), len(self.values))) == len(self.values):
            self.values.append(value)
        return index


def _best_routes(knowledge: Knowledge, commands: int, routes: int) -> dict[Route, int]:
    """Choose the routes to keep, each with the step at which it is cut off. Recalled ones all stay."""
    kept, configs = RouteTree(), set[bytes]()
    earlier = (Position(route, route.length) for route in knowledge.stored)
    by_code = knowledge.rare_code.best_positions(kept)
    by_cells = best_positions(knowledge.archives, set(), overhead=ROUTE_OVERHEAD, as_a_tree=True)
    for positions, share in (
        (earlier, 1),
        (by_code, _SHARE_FOR_RARE_CODE),
        (map(itemgetter(0), by_cells), 1),
    ):
        for position in positions:
            wanted = configs | {encoded(position.route.config)}
            if (
                kept.commands + kept.cost(position) <= share * commands
                and len(kept.ends) + len(kept.missing(position)) <= share * routes
                and sum(map(len, wanted)) <= share * _MOST_CONFIG_BYTES
            ):
                kept.add(position)
                configs = wanted
    return kept.ends


def _depth_first(ends: dict[Route, int]) -> list[Route]:
    children: dict[Route | None, list[Route]] = {}
    for route in ends:
        children.setdefault(route.parent if route.start else None, []).append(route)
    order, pending = [], children.get(None, [])[::-1]
    while pending:
        order.append(route := pending.pop())
        pending += children.get(route, [])[::-1]
    return order


def _stored_cells(
    archive: Archive, ends: dict[Route, int], numbers: dict[Route, int], worth: Worth
) -> list[StoredCell]:
    """The rarest cells that the routes reach. The commonest of the others are kept so as not to seem new."""
    cells = [
        StoredCell(
            name,
            cell.visits,
            [
                (numbers[one.route], one.length, round(one.vigour + worth(one.marks), 2))
                for one in dict.fromkeys(cell.positions)
                if one.length <= ends.get(one.route, -1)
            ],
        )
        for name, cell in archive.cells.items()
    ]
    reached = heapq.nsmallest(
        _MOST_CELLS, (one for one in cells if one.positions), key=lambda one: one.visits
    )
    others = heapq.nlargest(
        _MOST_CELLS // 2, (one for one in cells if not one.positions), key=lambda one: one.visits
    )
    return [*reached, *others]
