"""Every part of the search by name, with what switches it off.

The scoreboard and the tests both use these.
"""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from conformance.search import observer, schedulers, strategies
from conformance.search.feedback import FEEDBACKS
from conformance.search.guessing import arguments, error_fields, guesser, preconditions, traits
from conformance.search.policies import POLICIES, careful, play_style


def nothing(*_, **__):
    return []


PARTS = {
    **{one.name: [(one, "cells", nothing)] for one in FEEDBACKS},
    **{one.name: [(one, "suits", nothing)] for one in POLICIES if not one.stepwise},
    "careful": [(careful.Careful, "shares", (1e-9, 1e-9))],
    "plain games": [(strategies, "_PLAIN_SHARES", (0, 0)), (strategies, "_PLAIN_SHARE_UNCOMPARED", 0)],
    "marathons": [(strategies, "_MARATHON_SHARE", 0)],
    "small games": [(strategies, "_SMALL_GAMES_SHARES", (1e-9, 1e-9))],
    "rare code": [(schedulers.RarePoints, "ready", False)],
    "health": [(observer, "_WORTH_OF_VITALITY", 0)],
    "earnings": [(observer, "_WORTH_OF_EARNINGS", 0)],
    "ambition": [(one, name, 0) for one in FEEDBACKS for name in ("ambition", "renews")],
    "swarm": [(play_style, "_SHARE_OF_SWARMING_GAMES", 0)],
    "echoes": [(play_style, "_ECHO_ODDS", [0])],
    "restlessness": [(play_style, "_SHARE_OF_RESTLESS_GAMES", 0)],
    "responses": [(careful, "_SHARE_OF_RESPONSES", 0)],
    "run-ups": [(schedulers, "_SHARE_OF_RUN_UPS", 0)],
    "nearly legal commands": [(careful, "_NEAR_LEGAL_ODDS", [0]), (careful, "_SHARE_WITHOUT_MOVES", 0)],
    "learnt sources": [(arguments.Argument, "learn", nothing)],
    "complaints": [(error_fields.ErrorFields, "explain", nothing)],
    "traits": [(traits.Traits, "learn", nothing)],
    "preconditions": [(preconditions.Preconditions, "refresh", nothing)],
    "awkward words": [(guesser, "_SHARE_REWORDED", 0)],
}


@contextmanager
def switched_off(names):
    with ExitStack() as stack:
        for name in names:
            for switch in PARTS[name]:
                stack.enter_context(patch.object(*switch))
        yield
