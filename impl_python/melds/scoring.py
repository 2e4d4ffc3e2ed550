"""Combinations and the score of a meld (RULES.md, 5). Every score is in half points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .cards import NUMBERS, WILD, Card

HALF_POINTS: Mapping[str, int] = {
    "sameWild": 20,
    "sameWildExtra": 8,
    "sameNumber": 14,
    "sameNumberExtra": 8,
    "evenSequence": 12,
    "evenSequenceExtra": 4,
    "oddSequence": 10,
    "oddSequenceExtra": 4,
    "sequence": 8,
    "sequenceExtra": 2,
    "sameColour": 6,
    "sameColourExtra": 4,
    "samePattern": 6,
    "samePatternExtra": 4,
    "threeColours": 4,
    "threePatterns": 4,
    "seven": 4,
    "luck": 10,
    "mostColour": 30,
    "mostPattern": 30,
    "mostNumber": 22,
    "mostWild": 34,
    "fewestColour": 12,
    "fewestPattern": 12,
    "fewestNumber": 14,
    "twoEqualColour": 24,
    "twoEqualPattern": 24,
    "twoEqualNumber": 22,
    "threeEqualColour": 30,
    "threeEqualPattern": 30,
}

SEQUENCES = {"evenSequence": "2468", "oddSequence": "13579", "sequence": NUMBERS}
COLOUR_FAMILY = ("sameColour", "threeColours")
PATTERN_FAMILY = ("samePattern", "threePatterns")
COMBINATIONS = ("sameWild", "sameNumber", *SEQUENCES, *COLOUR_FAMILY, *PATTERN_FAMILY)
SMALLEST_MELD = 3

# All that a score depends on: the cards' numbers, and how many colours and patterns they have.
Shape = tuple[str, int, int]


@dataclass(frozen=True, slots=True)
class Scoring:
    """How melds score under one config and the effect cards in play."""

    half_points: Mapping[str, int]
    unrestricted: bool
    multiplier: int
    seven: int
    # The bot scores a thousand sets of cards a game, and they have few shapes.
    _scores: dict[Shape, int | None] = field(default_factory=dict, compare=False, repr=False)

    def combinations(self, cards: Sequence[Card]) -> list[str]:
        """The best combination of each family that three or more cards satisfy."""
        return self._shown(*_shape(cards))

    def score(self, cards: Sequence[Card]) -> int | None:
        """The score of three or more cards, or None if they satisfy no combination."""
        return self._score(_shape(cards))

    def ceiling(self, numbers: str) -> int:
        """The most that three cards with these numbers could score."""
        return max(
            self._score((numbers, colours, patterns)) or 0 for colours in (1, 3) for patterns in (1, 3)
        )

    def _score(self, shape: Shape) -> int | None:
        if shape not in self._scores:
            shown = self._shown(*shape)
            self._scores[shape] = self._total(shown, shape[0]) if shown else None
        return self._scores[shape]

    def _shown(self, numbers: str, colours: int, patterns: int) -> list[str]:
        fitting = _number_combinations(numbers)
        shown = [max(fitting, key=lambda name: self._worth(name, len(numbers)))] if fitting else []
        for (same, different), kinds in (COLOUR_FAMILY, colours), (PATTERN_FAMILY, patterns):
            if kinds == 1:
                shown.append(same)
            elif kinds == len(numbers):
                shown.append(different)
        return shown

    def _worth(self, combination: str, size: int) -> int:
        further = size - SMALLEST_MELD
        return self.half_points[combination] + (further and further * self.half_points[combination + "Extra"])

    def _total(self, shown: list[str], numbers: str) -> int:
        base = sum(self._worth(combination, len(numbers)) for combination in shown)
        if self.unrestricted or len(shown) == 3:
            base *= self.multiplier ** numbers.count("6")
        return base + self.seven * numbers.count("7")


def _shape(cards: Sequence[Card]) -> Shape:
    letters = "".join(cards)
    return letters[0::3], len(set(letters[1::3])), len(set(letters[2::3]))


def _number_combinations(numbers: str) -> list[str]:
    natural = numbers.replace(WILD, "")
    if not natural:
        return ["sameWild"]
    fitting = ["sameNumber"] if len(set(natural)) == 1 else []
    for name, line in SEQUENCES.items():
        places = {line.index(number) for number in natural if number in line}
        if len(places) == len(natural) and max(places) - min(places) < len(numbers) <= len(line):
            fitting.append(name)
    return fitting
