"""Pig, as spec/pig/RULES.md gives it."""

from typing import Any

State = dict[str, Any]


def start(config: dict[str, int], seed: int) -> State:
    return {"rng": seed, "scores": [0, 0], "player": 0, "pot": 0, "winner": None}


def step(config: dict[str, int], state: State, command: str) -> State:
    if state["winner"] is not None:
        return state
    player = state["player"]
    if command == "roll":
        state["rng"] = state["rng"] * 48271 % 2147483647
        die = state["rng"] % config["sides"] + 1
        if die > 1:
            return state | {"pot": state["pot"] + die}
    else:
        state["scores"][player] += state["pot"]
        if state["scores"][player] >= config["target"]:
            state["winner"] = player
    return state | {"pot": 0, "player": 1 - player}


def moves(config: dict[str, int], state: State) -> list[str]:
    return ["roll", "hold"] if state["winner"] is None else []
