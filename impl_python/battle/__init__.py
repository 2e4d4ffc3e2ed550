"""Skills, buffs and areas as data (spec/battle/RULES.md).

    rules = load(config)
    state = start(rules)
    state = execute(rules, state, {"cast": {"unit": 1, "ability": "blizzard", "point": [500, 0]}})
    seen = follow(seen, state["events"])  # On a client that has no config.

A state is plain JSON and never changes, so saving one is keeping it.
"""

from .battle import Rejected
from .choices import moves
from .client import follow
from .loading import load
from .rules import Rules
from .state import Event, State, empty_state
from .suite import digest, execute, start, step

__all__ = [
    "Event",
    "Rejected",
    "Rules",
    "State",
    "digest",
    "empty_state",
    "execute",
    "follow",
    "load",
    "moves",
    "start",
    "step",
]
