"""Combinations and the score of a meld (RULES.md, 5). Every score is in half points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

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


@dataclass(frozen=True, slots=True)
class Scoring:
    """How melds score under one config and the effect cards in play."""

    half_points: Mapping[str, int]
    unrestricted: bool
    multiplier: int
    seven: int

    def combinations(self, cards: Sequence[Card]) -> list[str]:
        """The best combination of each family that three or more cards satisfy."""
        letters = "".join(cards)
        found = self._best_number_combination(letters[0::3])
        for (same, different), kinds in (COLOUR_FAMILY, letters[1::3]), (PATTERN_FAMILY, letters[2::3]):
            distinct = len(set(kinds))
            if distinct == 1:
                found.append(same)
            elif distinct == len(cards):
                found.append(different)
        return found

    def score(self, cards: Sequence[Card]) -> int | None:
        """The score of three or more cards, or None if they satisfy no combination."""
        found = self.combinations(cards)
        return self._total(found, len(cards), "".join(cards)) if found else None

    def ceiling(self, numbers: str) -> int:
        """The most that three cards with these numbers could score."""
        found = self._best_number_combination(numbers)
        found += [max(family, key=self.half_points.__getitem__) for family in (COLOUR_FAMILY, PATTERN_FAMILY)]
        return self._total(found, SMALLEST_MELD, numbers)

    def _best_number_combination(self, numbers: str) -> list[str]:
        fitting = _number_combinations(numbers)
        return [max(fitting, key=lambda name: self._worth(name, len(numbers)))] if fitting else []

    def _worth(self, combination: str, size: int) -> int:
        further = size - SMALLEST_MELD
        return self.half_points[combination] + (further and further * self.half_points[combination + "Extra"])

    def _total(self, found: list[str], size: int, letters: str) -> int:
        base = sum([self._worth(combination, size) for combination in found])
        if self.unrestricted or len(found) == 3:
            base *= self.multiplier ** letters.count("6")
        return base + self.seven * letters.count("7")


@lru_cache(maxsize=4096)
def _number_combinations(numbers: str) -> tuple[str, ...]:
    natural = numbers.replace(WILD, "")
    if not natural:
        return ("sameWild",)
    fitting = ["sameNumber"] if len(set(natural)) == 1 else []
    for name, line in SEQUENCES.items():
        places = {line.index(number) for number in natural if number in line}
        if len(places) == len(natural) and max(places) - min(places) < len(numbers) <= len(line):
            fitting.append(name)
    return tuple(fitting)
