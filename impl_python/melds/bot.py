"""The bot (RULES.md, 7). Its random picks come from the game's own generator."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from .actions import options
from .cards import WILD, Card, in_order, without
from .game import Game
from .move import Move
from .scoring import Scoring
from .search import best_score, candidates, meld_choices

T = TypeVar("T")


def decide(game: Game) -> Move:
    step = game.agenda[0]
    moves, hand, scoring = options(game, step), game.player(step.seat).hand, game.scoring

    def top(move: Move) -> Card:
        return game.pile(move.pile)[-1]

    match step.action:
        case "take" | "draw" | "pickup" | "trade" if game.laws.blind:
            return _any(game, moves)
        case "take" | "draw" | "pickup" | "search":
            return _choose(game, moves, lambda move: _gain(scoring, hand, top(move)))
        case "trade":
            return _choose(game, moves, lambda move: _trade_gain(scoring, in_order([*hand, top(move)])))
        case "select" | "levy":
            return _choose(game, moves, lambda move: _gain(scoring, hand, move.card))
        case "give" | "gift":
            return Move(card=_spare_card(game, hand))
        case "return":
            card = _spare_card(game, hand)
            return _any(game, [move for move in moves if move.card == card])
        case "stack":
            return _stack(game, moves, game.player(step.seat).melds)
        case "move":
            source = _any(game, sorted({move.pile for move in moves}))
            return _any(game, [move for move in moves if move.pile == source])
        case "meld":
            return Move(meld=tuple(_choose(game, meld_choices(scoring, hand), lambda meld: meld.score).cards))
        case _:
            # Revealing is listed first for `electric`, and the oldest card for `evict`.
            return moves[0]


def _any(game: Game, choices: Sequence[T]) -> T:
    return choices[game.rng.below(len(choices)) if len(choices) > 1 else 0]


def _choose(game: Game, choices: Sequence[T], value: Callable[[T], int]) -> T:
    values = [value(choice) for choice in choices]
    return _any(game, choices) if min(values) == max(values) else choices[values.index(max(values))]


def _gain(scoring: Scoring, hand: list[Card], card: Card) -> int:
    if len(hand) != 1:
        return best_score(scoring, in_order([*hand, card]))
    [held] = hand
    near = WILD in held + card or abs(int(held[0]) - int(card[0])) <= 2
    return near + (held[1] == card[1]) + (held[2] == card[2])


def _trade_gain(scoring: Scoring, hand: list[Card]) -> int:
    """The best score of a meld that leaves a card over."""
    scores = [meld.score for meld in candidates(scoring, hand) if len(meld.cards) < len(hand)]
    return max(scores or _remainders(scoring, hand))


def _remainders(scoring: Scoring, hand: list[Card]) -> list[int]:
    """The best score left after giving up each card in turn."""
    best = max(candidates(scoring, hand), key=lambda meld: meld.score, default=None)
    if best is None:
        return [0] * len(hand)
    return [best_score(scoring, without(card, hand)) if card in best.cards else best.score for card in hand]


def _spare_card(game: Game, hand: list[Card]) -> Card:
    remainders = dict(zip(hand, _remainders(game.scoring, hand), strict=True))
    return _choose(game, hand, remainders.__getitem__)


def _stack(game: Game, moves: list[Move], melds: list[list[Card]]) -> Move:
    if not game.laws.blind:
        values = [game.meld_score([*melds[move.onto - 1], game.pile(move.pile)[-1]]) for move in moves]
        if min(values) != max(values):
            return moves[values.index(max(values))]
    onto = _choose(game, range(1, len(melds) + 1), lambda number: -game.meld_score(melds[number - 1]))
    return _any(game, [move for move in moves if move.onto == onto])
