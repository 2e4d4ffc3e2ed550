"""Finds the melds in a hand (RULES.md, 7 and 13). Hands and melds are in card order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product
from typing import NamedTuple

from .cards import COLOURS, NUMBERS, PATTERNS, RANK, WILD, Card, having, in_order
from .scoring import SEQUENCES, SMALLEST_MELD, Scoring

SMALL_HAND = 6

# The numbers of every sequence of four or more cards.
_RUNS = [
    line[start:end]
    for line in SEQUENCES.values()
    for start, end in combinations(range(len(line) + 1), 2)
    if end - start > SMALLEST_MELD
]


class Meld(NamedTuple):
    cards: Sequence[Card]
    score: int


def candidates(scoring: Scoring, hand: Sequence[Card]) -> list[Meld]:
    """Every meld in a small hand, in the bot's order. For a large hand, only the first best one."""
    if len(hand) <= SMALL_HAND:
        sizes = range(SMALLEST_MELD, len(hand) + 1)
        return _scored(scoring, (cards for size in sizes for cards in combinations(hand, size)))
    melds = _scored(scoring, (cards for cards in _long_sets(hand) if len(cards) > SMALLEST_MELD))
    held = {card[0]: having(card[0], hand) for card in hand}
    ceilings = {
        numbers: scoring.ceiling("".join(numbers))
        for numbers in combinations_with_replacement(held, SMALLEST_MELD)
    }
    for numbers in sorted(ceilings, key=ceilings.__getitem__, reverse=True):
        if any(meld.score > ceilings[numbers] for meld in melds):
            break
        melds += _scored(scoring, _triples([held[number] for number in numbers]))
    return [min(melds, key=lambda meld: (-meld.score, len(meld.cards), [RANK[card] for card in meld.cards]))]


def meld_choices(scoring: Scoring, hand: Sequence[Card]) -> list[Meld]:
    """What the bot melds from: `candidates`, but every meld of a large hand if they all score the same."""
    best = candidates(scoring, hand)
    if len(hand) <= SMALL_HAND:
        return best
    alike: list[Meld] = []
    for size in range(SMALLEST_MELD, len(hand) + 1):
        for cards in combinations(hand, size):
            score = scoring.score(cards)
            if score == best[0].score:
                alike.append(Meld(cards, score))
            elif score is not None:
                return best
        if len(alike[-1].cards) < size:
            break  # Any longer meld would hold one of this size.
    return alike


def some_melds(scoring: Scoring, hand: Sequence[Card]) -> list[Meld]:
    """Every meld in a small hand. A large one has too many, so it is cut into small ones."""
    parts = (hand[start : start + SMALL_HAND] for start in range(0, len(hand), SMALL_HAND))
    return [meld for part in parts for meld in candidates(scoring, part)]


def best_score(scoring: Scoring, hand: Sequence[Card]) -> int:
    return max([meld.score for meld in candidates(scoring, hand)], default=0)


def _scored(scoring: Scoring, sets: Iterable[Sequence[Card]]) -> list[Meld]:
    return [Meld(cards, score) for cards in sets if (score := scoring.score(cards)) is not None]


def _long_sets(hand: Sequence[Card]) -> Iterator[list[Card]]:
    """Some sets of cards, among which is the best meld if it has four or more.

    Such a meld shares a colour, a pattern, both or neither: that is its pool. Within the pool, a further card
    that keeps the number combination always adds to the score, unless it is a 7, whose bonus may be negative.
    """
    for colour, pattern in product(["", *COLOURS], ["", *PATTERNS]):
        pool = having(colour, having(pattern, hand))
        if len(pool) <= SMALLEST_MELD:
            continue
        wilds, sevens = having(WILD, pool), having("7", pool)
        others = [card for card in pool if card not in sevens]
        for count in range(len(sevens) + 1):
            yield in_order(others + sevens[:count])
        yield wilds
        for number in NUMBERS:
            yield having(number, pool) + wilds
        for cards in (pool, others) if sevens else (pool,):
            first = {card[0]: card for card in reversed(cards)}
            for run in _RUNS:
                natural = [first[number] for number in run if number in first]
                if len(natural) + len(wilds) >= len(run):
                    yield natural + wilds[: len(run) - len(natural)]


def _triples(groups: list[list[Card]]) -> Iterator[Sequence[Card]]:
    """Every way to take one card from each of three groups that keeps to card order."""
    return ((a, b, c) for a, b, c in product(*groups) if RANK[a] < RANK[b] < RANK[c])
