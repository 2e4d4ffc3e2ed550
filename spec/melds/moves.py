"""The commands that `explore` tries in `melds`: the bot's, and all of the shape that the decision takes."""

from itertools import combinations
from typing import Any

PILES = range(1, 10)


def moves(config: dict[str, Any], state: dict[str, Any]) -> list[Any]:
    return ["bot", "pass", *_decisions(state)] if state["agenda"] else ["bot"]


def _decisions(state: dict[str, Any]) -> list[Any]:
    step, players = state["agenda"][0], state["players"]
    hand, melds = players[step["seat"] - 1]["hand"], players[step["seat"] - 1]["melds"]
    match step["action"]:
        case "give" | "gift":
            return [{"card": card} for card in hand]
        case "levy":
            return [{"card": card} for card in players[step["seat"] - 2]["hand"]]
        case "select":
            return [{"card": card} for card in state["piles"][state["locked"][-1] - 1]]
        case "stack":
            return [{"pile": pile, "onto": onto} for onto, _ in enumerate(melds, 1) for pile in PILES]
        case "move":
            return [{"pile": pile, "onto": onto} for pile in PILES for onto in PILES]
        case "return":
            return [{"card": card, "pile": pile} for card in hand for pile in PILES]
        case "electric" | "evict":
            return ["reveal", *({"dismiss": name} for name in state["effects"])]
        case "meld":
            sizes = range(3, len(hand) + 1)
            return [{"meld": list(cards)} for size in sizes for cards in combinations(hand, size)]
        case _:
            return [{"pile": pile} for pile in PILES]
