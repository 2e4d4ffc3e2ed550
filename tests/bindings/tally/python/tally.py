"""A suite with what rng and canonical lack: a config, a digest, moves, a detail and a growing state."""

from canonical import canonical

from conformance.adapter import Refusal


def start(config, seed):
    return {"total": seed, "pastTotals": []}


def step(config, state, command):
    if command > config["stepLimit"]:
        raise Refusal("too_far", "past the limit", command)
    state["pastTotals"].append(state["total"])
    state["total"] += command
    return state


def digest(config, state):
    return canonical(state["pastTotals"])


def moves(config, state):
    return [-1, config["stepLimit"]] if len(state["pastTotals"]) < 30 else []
