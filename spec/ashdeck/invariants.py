"""What holds in every state of `ashdeck`."""

from collections import Counter
from collections.abc import Iterator
from typing import Any


def check(config: dict[str, Any], state: dict[str, Any]) -> Iterator[str]:
    params = config["params"]
    if not _is_the_deck(state["hand"] + state["draw"] + state["discard"], config["cards"]):
        yield "cards are conserved"
    if state["dealt"] != params["enemyHp"] - state["enemyHp"]:
        yield "damage is conserved"
    if not 0 <= state["energy"] <= params["energyMax"]:
        yield "energy stays in 0..energyMax"
    if len(state["hand"]) > params["handSize"]:
        yield "the hand never exceeds handSize"
    if state["playerHp"] < 0 or state["enemyHp"] < 0 or state["block"] < 0:
        yield "HP and block are never negative"
    if state["played"] != len(state["discard"]):
        yield "every card played is in the discard pile"
    if state["won"] != (state["enemyHp"] == 0):
        yield "the game is won exactly when the enemy has no HP"
    if not state["over"] and (state["enemyHp"] == 0 or state["playerHp"] == 0):
        yield "the game is over once either side has no HP"


def _is_the_deck(held: list[str], cards: list[dict[str, Any]]) -> bool:
    counts = Counter(held)
    return all(counts.pop(card["id"], 0) == card["count"] for card in cards) and not counts
