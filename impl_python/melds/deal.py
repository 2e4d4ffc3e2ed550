"""Set-up (RULES.md, 2)."""

from ..rng import Minstd
from .cards import NUMBERS, WILD, Card, having, in_order
from .config import PILES, Config, Position
from .game import Game, Player
from .tasks import TASKS_DEALT


def deal(config: Config, rng: Minstd) -> Game:
    piles: list[list[Card]] = [[] for _ in PILES]
    deck = config.cards
    for number in NUMBERS + WILD:
        cards = having(number, deck)
        rng.shuffle(cards)
        for pile, card in zip(piles, cards, strict=False):
            pile.append(card)
    tasks, effects = config.task_cards, config.effect_cards
    for stack in (*piles, tasks, effects):
        rng.shuffle(stack)
    players = [Player([], []) for _ in range(config.players)]
    return Game(config, rng, piles, players, tasks[: TASKS_DEALT[config.players]], effects[:1], effects[1:])


def arrange(config: Config, rng: Minstd, position: Position) -> Game:
    piles = [list(pile) for pile in position.get("piles", [])]
    piles += [[] for _ in PILES[len(piles) :]]
    players = [Player([], []) for _ in range(config.players)]
    for player, hand in zip(players, position.get("hands", []), strict=False):
        player.hand = in_order(hand)
    for player, melds in zip(players, position.get("melds", []), strict=False):
        player.melds = [in_order(meld) for meld in melds]
    return Game(
        config,
        rng,
        piles,
        players,
        tasks=list(position.get("tasks", [])),
        effects=list(position.get("effects", [])),
        effect_deck=list(position.get("effectDeck", [])),
        round=position.get("round", 1),
    )
