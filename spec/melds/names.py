"""The names of the cards, for the other hooks."""

from typing import Any

BAN_GROUPS = {"RGB": 1, "DLP": 1, "123456789": 2}
BANS = [f"ban-{letter}" for group in BAN_GROUPS for letter in group]
OTHER_EFFECT_CARDS = [
    *("silence", "increment", "repeat", "blind-draw", "gift", "levy", "recycle", "kindness", "bad-luck"),
    *("good-luck", "reversal", "tycoon", "tick-tock", "refill"),
    *(f"variant-{number}" for number in "12356789"),
]
EFFECT_CARDS = BANS + OTHER_EFFECT_CARDS


def cards_in_game(config: dict[str, Any]) -> list[str]:
    if "position" in config:
        position = config["position"]
        melds = [meld for seat in position.get("melds", []) for meld in seat]
        return [
            card for place in position.get("piles", []) + position.get("hands", []) + melds for card in place
        ]
    numbers = "123456789X" if config.get("wilds") else "123456789"
    return [number + colour + pattern for number in numbers for colour in "RGB" for pattern in "DLP"]


def effect_cards_in_game(config: dict[str, Any]) -> list[str]:
    if "position" in config:
        return [*config["position"].get("effects", []), *config["position"].get("effectDeck", [])]
    return EFFECT_CARDS if config.get("effects") else []
