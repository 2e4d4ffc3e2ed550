"""Cards (RULES.md, 1).

A card is three letters: number, colour, pattern. No letter has two meanings, so `"R" in card` asks whether it
is red and `"7" in card` whether it is a seven.
"""

from collections.abc import Iterable

Card = str

NUMBERS = "123456789"
WILD = "X"
COLOURS = "RGB"
PATTERNS = "DLP"

CARDS = tuple(n + colour + pattern for n in NUMBERS + WILD for colour in COLOURS for pattern in PATTERNS)
RANK = {card: rank for rank, card in enumerate(CARDS)}


def in_order(cards: Iterable[Card]) -> list[Card]:
    return sorted(cards, key=RANK.__getitem__)


def having(letter: str, cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if letter in card]


def without(card: Card, cards: Iterable[Card]) -> list[Card]:
    return [other for other in cards if other != card]
