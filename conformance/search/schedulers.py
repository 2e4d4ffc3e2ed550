"""Chooses where games begin: on a new config and seed, or somewhere that an earlier game has been."""

from collections.abc import Sequence
from random import Random
from typing import Protocol

from ..generation.configs import ConfigSampler
from .feedback import Feedback
from .knowledge import Knowledge
from .routes import Opening, Position, Route

_SHARE_FROM_EXAMPLES = 0.1
"""Hand-written cases show configs that matter, but are few."""
_FOLLOWED_COMMANDS = (0, 0, 4, 16)
"""How much further a game follows a recording. Half follow it not at all, so as to try something else."""
_SHARE_OF_RUN_UPS, _RUN_UP = 0.4, 4
"""A game that plays the last commands to a position itself can tell which moves are new there."""
_CELLS_A_DRAW = 48
"""Weighing every cell takes as long as playing a game, so several are drawn at once."""
_POINTS_A_DRAW = 8
"""Fewer than of cells, since a rare point that has just been reached should be followed up soon."""
_SHARE_OF_REPLAYS, _LONGEST_REPLAY = 0.4, 60
"""A replay may run the rare code again in other circumstances, and a free game may find what lies past it."""
_GAMES_A_CONFIG, _GAMES_A_POSITION = 6, 3
"""Games that share a config share their requests, but too many would leave few configs and cells tried."""
_ODDS_OF_POSITIONS = (1, 3, 1)
"""The odds of a cell's shortest, fittest and latest position. The fittest has the best prospects."""
_FAINTEST = 1e-30
"""Keeps the weights from all being 0."""


class Scheduler(Protocol):
    """Chooses where games begin."""

    @property
    def ready(self) -> bool:
        """Whether it has anywhere to begin."""

    def openings(self, random: Random, count: int) -> Sequence[Opening]:
        """From one to `count` openings, which share a config."""


class NewGames:
    """A scheduler that begins at step 0, most often on a config that has not been played before."""

    ready = True

    def __init__(self, knowledge: Knowledge, *, examples: bool = False, small: bool = False) -> None:
        """With `examples`, some games have the config of a stored case, and half of those follow it."""
        self._pool = knowledge.pool
        self._configs = ConfigSampler(knowledge.suite, knowledge.pool, small=small)
        self._examples = knowledge.pool.examples if examples else ()

    def openings(self, random: Random, count: int) -> Sequence[Opening]:
        example = (
            random.choice(self._examples)
            if self._examples and random.random() < _SHARE_FROM_EXAMPLES
            else None
        )
        config = self._configs.like(example.config, random) if example else self._configs.fresh(random)
        count = min(count, _GAMES_A_CONFIG)
        openings = [Opening(Route(config, self._pool.seed(random))) for _ in range(count)]
        for index in range(0, count, 2) if example else ():
            assert example
            script = [command for command in example.commands if random.random() < 0.95]
            openings[index] = Opening(
                Route(config, example.seed) if index % 4 else openings[index].route, script
            )
        return openings


class RareCells:
    """A scheduler that begins at or just before a position of one feedback, most often in a rare cell."""

    def __init__(self, knowledge: Knowledge, feedback: Feedback) -> None:
        self.feedback = feedback
        self._knowledge = knowledge
        self.archive = knowledge.archives[feedback.name]
        self._drawn: list[Position] = []

    @property
    def ready(self) -> bool:
        return any(cell.shortest for cell in self.archive.cells.values())

    def openings(self, random: Random, count: int) -> Sequence[Opening]:
        self._drawn = self._drawn or self._draw(random)
        config = self._drawn[0].route.config
        chosen = [index for index, one in enumerate(self._drawn) if one.route.config is config][:count]
        positions = [self._drawn.pop(index) for index in reversed(chosen)]
        begin = _probe if self.feedback.probed else _near
        return [begin(position, random) for position in (positions * _GAMES_A_POSITION)[:count]]

    def _draw(self, random: Random) -> list[Position]:
        cells = list(self.archive.cells.values())
        weights = [
            weight + _FAINTEST if cell.shortest else 0
            for cell, weight in zip(
                cells, self.feedback.weights(self.archive, self._knowledge.profiler), strict=True
            )
        ]
        drawn = random.choices(cells, weights, k=min(_CELLS_A_DRAW, 1 + len(cells) // 16))
        for cell in drawn:
            cell.visits += 1
        return [random.choices(cell.positions, _ODDS_OF_POSITIONS)[0] for cell in drawn]


class RarePoints:
    """A scheduler that varies the games which ran the rarest code, from any of their own steps."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._code = knowledge.rare_code
        self._drawn: list[Route] = []

    @property
    def ready(self) -> bool:
        return bool(self._code)

    def openings(self, random: Random, count: int) -> Sequence[Opening]:
        self._drawn = self._drawn or self._code.draw(random, _POINTS_A_DRAW)
        route = self._drawn.pop()
        return [_variation(route, random) for _ in range(min(count, _GAMES_A_POSITION))]


class Recordings:
    """A scheduler that begins anywhere in a recorded match.

    Some games follow its players a little further, which shows what works.
    """

    def __init__(self, knowledge: Knowledge) -> None:
        self._routes = [Route(one.config, one.seed, list(one.commands)) for one in knowledge.pool.recordings]
        self.ready = bool(self._routes)

    def openings(self, random: Random, count: int) -> Sequence[Opening]:
        route = random.choice(self._routes)
        steps = (random.randint(0, route.length) for _ in range(count))
        return [
            Opening(route.branch(step), route.commands[step : step + random.choice(_FOLLOWED_COMMANDS)])
            for step in steps
        ]


def _variation(route: Route, random: Random) -> Opening:
    """Open a game that leaves a route. Some play its next commands again, after a few others."""
    step = random.randint(route.start, route.length)
    script = route.commands[step - route.start :][:_LONGEST_REPLAY]
    if script and random.random() < _SHARE_OF_REPLAYS:
        return Opening(route.branch(step), script, random.randint(1, 3))
    return Opening(route.branch(step))


def _probe(position: Position, random: Random) -> Opening:
    """Open a game that plays a step again, with something else done just before it."""
    route, length = position[:2]
    start = max(0, length - random.choice((1, 1, 1, 1, 2, 3, 5)))
    return Opening(route.branch(start), route.up_to(length)[start:], random.choice((1, 1, 1, 2, 3)))


def _near(position: Position, random: Random) -> Opening:
    """Open a game at a position or a little before it. One that ended there must be taken up earlier."""
    route, length = position[:2]
    share = random.random()
    if share < 0.75 and not (route.ended and length == route.length):
        start = max(0, length - _RUN_UP) if share < _SHARE_OF_RUN_UPS else length
        return Opening(route.branch(start), route.up_to(length)[start:] if start < length else ())
    return Opening(route.branch(max(0, length - 1 - int(random.expovariate(1 / random.choice((1, 4, 12)))))))
