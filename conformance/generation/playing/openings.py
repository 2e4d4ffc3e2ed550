"""Where the games of one round begin: on a new deal, or somewhere in the archive."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ...core.cases import Case
from ...core.values import Json
from ...project.suite import Suite
from ..pool import Pool
from ..variation import varied
from .games import Position, Route

_SHARE_FROM_EXAMPLES = 0.25
_SHARE_OF_VARIED_CONFIGS = 0.5
_FOLLOWED_COMMANDS = (0, 0, 4, 16)
_SHARE_OF_RUN_UPS = 0.4
_RUN_UP = 4
"""A game that plays the last commands to a position itself can tell which moves are new there."""


@dataclass(frozen=True)
class Opening:
    """A game goes on from the end of `route`. After `delay` commands of its own, it plays `script`."""

    route: Route
    script: Sequence[Json] = ()
    delay: int = 0


def new_deals(suite: Suite, pool: Pool, random: Random, count: int) -> list[Opening]:
    """Openings that share a config. Where it comes from a stored case, half of them follow that case."""
    example = (
        random.choice(pool.examples) if pool.examples and random.random() < _SHARE_FROM_EXAMPLES else None
    )
    config = example.config if example else random.choice(pool.configs)
    if random.random() < _SHARE_OF_VARIED_CONFIGS:
        config = varied(config, suite.config, pool.configs, random)
    openings = [Opening(Route(config, pool.seed(random))) for _ in range(count)]
    for index in range(0, count, 2) if example else ():
        assert example
        script = [command for command in example.commands if random.random() < 0.95]
        route = Route(config, example.seed) if index % 4 else openings[index].route
        openings[index] = Opening(route, script)
    return openings


def recorded(match: Case, random: Random, count: int) -> list[Opening]:
    """From anywhere in a match. Some follow its players a little further, which shows what works there."""
    openings = []
    for _ in range(count):
        step = random.randint(0, len(match.commands))
        script = match.commands[step : step + random.choice(_FOLLOWED_COMMANDS)]
        openings.append(Opening(Route(match.config, match.seed, [*match.commands[:step]]), script))
    return openings


def probe(position: Position, random: Random) -> Opening:
    """An unusual step again, with something else done just before it. Faults live where two rules meet."""
    route, length = position.route, position.length
    start = max(0, length - random.choice((1, 1, 1, 1, 2, 3, 5)))
    return Opening(route.branch(start), route.commands[start:length], random.choice((1, 1, 1, 2, 3)))


def near(position: Position, random: Random) -> Opening:
    """From a position, or from a little before it."""
    route, length = position.route, position.length
    share = random.random()
    if share < 0.65 and not (route.ended and length == len(route.commands)):
        start = max(0, length - _RUN_UP) if share < _SHARE_OF_RUN_UPS else length
        return Opening(route.branch(start), route.commands[start:length])
    start = max(0, length - 1 - int(random.expovariate(1 / random.choice((1, 4, 12)))))
    return Opening(route.branch(start)) if share < 0.85 else probe(position, random)
