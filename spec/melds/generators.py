"""Inputs for `melds`.

Half the configs are ordinary deals. The rest are positions, because a deal reaches the end of the game, a
large hand or several effect cards at once only after many commands.
"""

from itertools import islice
from random import Random
from typing import Any

from hypothesis import strategies as st

from .names import BAN_GROUPS, EFFECT_CARDS, OTHER_EFFECT_CARDS, cards_in_game, effect_cards_in_game

SCORES = [
    *("sameWild", "sameNumber", "evenSequence", "oddSequence", "sequence", "sameColour", "samePattern"),
    *("sameNumberExtra", "sequenceExtra", "sameColourExtra", "threeColours", "threePatterns", "luck"),
]
TASKS = [
    *(f"{goal}-{letter}" for goal in ("most", "fewest") for letter in "RGBDLP123456789"),
    *(f"equal-{letters}" for letters in ("RG", "RB", "GB", "DL", "DP", "LP", "12", "67", "91", "RGB", "DLP")),
]


def seeds() -> list[int]:
    return [1, 44_488, 44_489, 2_147_483_646]


def configs() -> st.SearchStrategy[dict[str, Any]]:
    # One draw stands for a hundred: shuffling a deck through Hypothesis would take most of a fuzz run.
    return st.integers(0, 2**32).map(numbered_config)


def numbered_config(number: int) -> dict[str, Any]:
    random = Random(number)
    config: dict[str, Any] = {"players": random.randint(1, 4)}
    for option, chance in ("wilds", 0.5), ("tasks", 0.5), ("effects", 0.7), ("unrestricted", 0.4):
        if random.random() < chance:
            config[option] = True
    if random.random() < 0.3:
        config["halfPoints"] = {name: random.choice([1, 2, 3, 7, 200]) for name in random.sample(SCORES, 3)}
        config["halfPoints"]["seven"] = random.choice([-200, -5, -1, 0, 2, 3, 6, 200])
    if random.random() < 0.5:
        config["position"] = _position(config, random)
    return config


def _position(config: dict[str, Any], random: Random) -> dict[str, Any]:
    cards = cards_in_game(config)
    random.shuffle(cards)
    deck, seats, depth = iter(cards), range(config["players"]), random.choice([2, 4, 6])
    position: dict[str, Any] = {
        "melds": [[list(islice(deck, 3)) for _ in range(random.choice([0, 0, 1, 2, 5]))] for _ in seats],
        "piles": [list(islice(deck, random.randint(depth - 1, depth))) for _ in range(9)],
        "hands": [list(islice(deck, random.choice([0, 1, 2, 3, 4, 7, 12]))) for _ in seats],
        "round": random.choice([1, 1, 1, 98, 100]),
    }
    if config.get("tasks") and config["players"] > 1:
        position["tasks"] = random.sample(TASKS, 6) + (["most-X"] if config.get("wilds") else [])
    if config.get("effects"):
        in_play = random.sample(OTHER_EFFECT_CARDS, random.choice([2, 5, 8, 15, 22]))
        for group, limit in BAN_GROUPS.items():
            in_play += [f"ban-{letter}" for letter in random.sample(group, random.choice([0, limit]))]
        random.shuffle(in_play)
        rest = [name for name in EFFECT_CARDS if name not in in_play]
        position |= {"effects": in_play, "effectDeck": random.sample(rest, random.choice([0, 8, 11]))}
        if random.random() < 0.5:  # Only a 4 on top can change the cards in play.
            for pile in position["piles"]:
                pile.sort(key=lambda card: "4" in card)
    return position


def commands(config: dict[str, Any]) -> st.SearchStrategy[Any]:
    return st.sampled_from(likely_commands(config))


def likely_commands(config: dict[str, Any]) -> list[Any]:
    """Mostly the bot, which is always legal, and otherwise guesses at the cards in the first hand."""
    random = Random(repr(config))
    everything = cards_in_game(config) or ["1RD"]
    hand = [*config.get("position", {}).get("hands", []), []][0] or everything
    piles = range(1, 10)
    guesses: list[Any] = [
        *({"pile": pile} for pile in [*piles] * 3),
        *({"pile": pile, "onto": random.choice([1, 1, 1, 2, 3, 9, 30])} for pile in piles),
        *({"card": random.choice(cards)} for cards in [hand, everything] * 4),
        *({"card": random.choice(hand), "pile": pile} for pile in random.sample(piles, 4)),
        *({"meld": random.sample(hand, min(size, len(hand)))} for size in (0, 2, 3, 3, 3, 3, 4, 5)),
        *({"dismiss": name} for name in effect_cards_in_game(config)[:4]),
        {"meld": hand[:1] * 3},
    ]
    return ["bot"] * 120 + ["pass"] * 10 + ["reveal"] * 3 + guesses
