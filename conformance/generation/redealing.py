"""Quick cases: the commands of played games, on other deals. They are made without looking at any state."""

from collections.abc import Iterator, Sequence
from random import Random

from ..core.values import Json
from ..transport.protocol import Request, items_a_reply
from .playing.player import Round
from .pool import Pool
from .variation import varied

_SHARE_RESHUFFLED = 0.4
_CASES_A_CONFIG = 300
_BYTES_A_COMMAND = 32
"""A round whose last states are larger than this, for each command that leads to one, gets fewer cases."""


def redealt(played: Round, pool: Pool, random: Random, most: int) -> Iterator[Request]:
    """Up to `most` cases: some for the round's config, and the rest for variations of it."""
    table = played.table
    scripts = [route.commands for route in played.routes if route.commands]
    longest = max(map(len, scripts), default=0)
    count = int(most * min(1, longest * _BYTES_A_COMMAND / max(table.state_bytes, 1)))
    size = min(_CASES_A_CONFIG, items_a_reply(table.state_bytes))
    for done in range(0, count, size):
        config = varied(table.config, table.suite.config, pool.configs, random) if done else table.config
        chosen = random.choices(scripts, [*map(len, scripts)], k=min(size, count - done))
        cases = [{"seed": pool.seed(random), "commands": _recut(script, random)} for script in chosen]
        yield Request(table.suite.name, config, cases)


def _recut(script: Sequence[Json], random: Random) -> Sequence[Json]:
    """A beginning of the script, more often long than short, or as many of its commands in any order."""
    length = 1 + int(random.random() ** 0.5 * (len(script) + 1))
    if random.random() < _SHARE_RESHUFFLED:
        return random.choices(script, k=length)
    return script[:length]
