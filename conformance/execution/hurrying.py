"""A shorter timeout for a port that has already failed, so that a hang in it costs little."""

from math import inf

from ..transport.connection import Connection

_SHORTEST_LIMIT = 1.0
_TIMES_THE_SLOWEST_REPLY = 5
"""With the shortest limit, this leaves room for a busy machine and a pause to collect garbage."""


def short_limit(slowest_reply: float) -> float:
    """The seconds to allow for a reply, given the slowest so far."""
    return max(_SHORTEST_LIMIT, round(_TIMES_THE_SLOWEST_REPLY * slowest_reply, 1))


def may_be_hurried(connection: Connection) -> bool:
    """Whether it can take the short limit: not if it may be at a breakpoint, or cannot be restarted."""
    return connection.timeout < inf and connection.channel.restartable
