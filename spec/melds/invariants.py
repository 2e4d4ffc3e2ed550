"""What holds in every state of `melds`."""

from collections.abc import Iterator
from typing import Any

from .names import BAN_GROUPS, cards_in_game, effect_cards_in_game


def check(config: dict[str, Any], state: dict[str, Any]) -> Iterator[str]:
    players, agenda, result = state["players"], state["agenda"], state["result"]
    held = [player["hand"] for player in players]
    held += [meld["cards"] for player in players for meld in player["melds"]]
    if sorted(card for place in state["piles"] + held for card in place) != sorted(cards_in_game(config)):
        yield "cards are conserved"
    if sorted(state["effects"] + state["effectDeck"]) != sorted(effect_cards_in_game(config)):
        yield "effect cards are conserved"
    if any(cards != sorted(cards, key=_card_order) for cards in held):
        yield "hands and melds are in card order"
    if len(set(state["locked"])) != len(state["locked"]):
        yield "no pile is picked twice in a turn"
    if _overfull(state["effects"]) != any(step["action"] == "evict" for step in agenda):
        yield "a group of bans is over its limit exactly while an eviction is due"
    if bool(agenda) == (result is not None):
        yield "there is either a decision to make or a result"
    if result is None:
        return
    if not state["lastRound"] or state["seat"] != config["players"]:
        yield "the game ends after the last seat of the last round"
    for player, score in zip(players, result["scores"], strict=False):
        melds = sum(meld["score"] for meld in player["melds"])
        if (
            score["melds"] != melds
            or score["total"] != melds - score["penalty"] + score["luck"] + score["tasks"]
        ):
            yield "a total is the sum of its parts"


def _card_order(card: str) -> tuple[str, int, str]:
    return card[0], "RGB".index(card[1]), card[2]


def _overfull(in_play: list[str]) -> bool:
    return any(sum(f"ban-{x}" in in_play for x in group) > limit for group, limit in BAN_GROUPS.items())
