"""Quick cases: the commands of played games, on other deals. They are made without looking at any state."""

from random import Random

from ..core.values import Json
from ..transport.protocol import REPLY_BYTES
from .playing.player import Round
from .pool import Pool

_SHARE_RESHUFFLED = 0.4


def redealt(played: Round, pool: Pool, random: Random, count: int) -> list[dict[str, Json]]:
    """Up to `count` of the protocol's cases, for the round's config."""
    scripts = [route.commands for route in played.routes if route.commands]
    count = min(count, REPLY_BYTES // max(played.table.state_bytes, 1)) if scripts else 0
    cases = []
    for script in random.choices(scripts, [*map(len, scripts)], k=count) if count else ():
        size = len(script)
        length = 1 + int(random.random() ** 0.5 * (size + 1))
        if random.random() < _SHARE_RESHUFFLED:
            commands = [script[byte % size] for byte in random.randbytes(length)]
        else:
            commands = script[:length]
        cases.append({"seed": pool.seed(random), "commands": commands})
    return cases
