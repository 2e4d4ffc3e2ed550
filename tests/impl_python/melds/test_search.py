"""Scores and the bot's search, against an oracle that tries every subset and each wild's every meaning."""

from itertools import combinations, combinations_with_replacement, pairwise
from random import Random

import pytest

from impl_python.melds.cards import CARDS, in_order
from impl_python.melds.scoring import HALF_POINTS, Scoring
from impl_python.melds.search import SMALL_HAND, candidates, meld_choices

STANDARD = Scoring(HALF_POINTS, False, 2, 4)


def number_combinations(numbers):
    natural = [int(number) for number in numbers if number != "X"]
    if not natural:
        yield "sameWild"
        return
    for meanings in combinations_with_replacement(range(1, 10), len(numbers) - len(natural)):
        values = sorted([*natural, *meanings])
        gaps = {high - low for low, high in pairwise(values)}
        if gaps == {0}:
            yield "sameNumber"
        elif gaps == {1}:
            yield "sequence"
        elif gaps == {2}:
            yield "oddSequence" if values[0] % 2 else "evenSequence"


def naive_score(scoring, cards):
    numbers, colours, patterns = zip(*cards, strict=True)
    families = [list(number_combinations(numbers))]
    for kinds, name in (colours, "Colour"), (patterns, "Pattern"):
        three = len(cards) == len(set(kinds)) == 3
        families.append([f"same{name}"] * (len(set(kinds)) == 1) + [f"three{name}s"] * three)
    table = scoring.half_points
    worths = [
        max(table[name] + (len(cards) - 3) * table.get(f"{name}Extra", 0) for name in family)
        for family in families
        if family
    ]
    if not worths:
        return None
    doublings = numbers.count("6") if scoring.unrestricted or len(worths) == 3 else 0
    return sum(worths) * scoring.multiplier**doublings + scoring.seven * numbers.count("7")


def any_scoring(random):
    table = random.choice([HALF_POINTS, {name: random.choice([1, 1, 2, 3, 9, 40]) for name in HALF_POINTS}])
    return Scoring(
        table, random.random() < 0.5, random.choice([1, 2]), random.choice([-50, -3, -2, -1, 0, 4])
    )


def any_hand(random, size):
    """Drawn from a few numbers or colours, where long melds and ties are common."""
    letters = random.choice(["RGB", "RGB", "R", "RD", "7X", "67X", "5678X", "13579X", "2468X", "345", "1289"])
    return in_order(random.sample([card for card in CARDS if not set(letters).isdisjoint(card)], size))


def test_scores_match_the_oracle():
    random = Random(1)
    for _ in range(1500):
        scoring, cards = any_scoring(random), any_hand(random, random.choice([3, 3, 3, 4, 4, 5, 6]))
        assert scoring.score(cards) == naive_score(scoring, cards), (scoring, cards)


def test_the_search_finds_the_first_best_meld_of_all_subsets():
    random = Random(2)
    for _ in range(200):
        scoring, hand = any_scoring(random), any_hand(random, random.randint(SMALL_HAND + 1, 10))
        subsets = [cards for size in range(3, len(hand) + 1) for cards in combinations(hand, size)]
        best = max((cards for cards in subsets if scoring.score(cards) is not None), key=scoring.score)
        [found] = candidates(scoring, hand)
        assert (tuple(found.cards), found.score) == (best, scoring.score(best)), (scoring, hand)


@pytest.mark.parametrize("hand", ["1RD 1GL 2RD 2GL 4RD 4GL 7BP", "2RD 4BP 5RD 5BP 7GL 8RD 8BP"])
def test_the_bot_draws_among_all_the_melds_of_a_large_hand_only_if_they_are_equal(hand):
    cards = hand.split()
    subsets = [subset for size in range(3, 8) for subset in combinations(cards, size)]
    melds = [(subset, score) for subset in subsets if (score := naive_score(STANDARD, subset))]
    assert {score for _, score in melds} == {12}
    assert meld_choices(STANDARD, cards) == melds
    unequal = Scoring(HALF_POINTS, False, 2, 3)
    assert meld_choices(unequal, cards) == candidates(unequal, cards)


def test_the_whole_deck_in_hand_takes_few_scorings():
    scored = []

    class Counting(Scoring):
        def score(self, cards):
            scored.append(cards)
            return super().score(cards)

    [best] = meld_choices(Counting(HALF_POINTS, False, 2, 4), CARDS)
    assert best.score == naive_score(STANDARD, ["6RD", "6GD", "6BD"])
    assert len(scored) < 5000
