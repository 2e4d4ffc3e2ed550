"""Ashdeck, a small deck-battler. The numbered rules are those of spec/ashdeck/RULES.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .canonical import canonical_text
from .errors import InvalidInput
from .rng import Minstd
from .rng import check_seed as check_seed

# Every command, with the place in the hand that it plays. Looking one up is quicker than parsing it.
COMMANDS: Mapping[str, int | None] = {"e": None} | {f"p{index}": index for index in range(1000)}


@dataclass(frozen=True, slots=True)
class Card:
    cost: int
    damage: int
    block: int


@dataclass(frozen=True, slots=True)
class Rules:
    energy_max: int
    hand_size: int
    player_hp: int
    enemy_hp: int
    enemy_attack: int
    turn_limit: int
    cards: Mapping[str, Card]
    deck: tuple[str, ...]


@dataclass(slots=True)
class Game:
    turn: int
    energy: int
    player_hp: int
    enemy_hp: int
    block: int
    dealt: int
    played: int
    over: bool
    won: bool
    hand: list[str]
    draw: list[str]
    discard: list[str]
    rng: int


def load(config: Mapping[str, Any]) -> Rules:
    cards: dict[str, Card] = {}
    deck: list[str] = []
    for card in config["cards"]:
        if card["id"] in cards:
            raise InvalidInput("invalid_config", f"two cards have the id {card['id']!r}")
        cards[card["id"]] = Card(card["cost"], card["damage"], card["block"])
        deck += [card["id"]] * card["count"]
    params = config["params"]
    return Rules(
        energy_max=params["energyMax"],
        hand_size=params["handSize"],
        player_hp=params["playerHp"],
        enemy_hp=params["enemyHp"],
        enemy_attack=params["enemyAttack"],
        turn_limit=params["turnLimit"],
        cards=cards,
        deck=tuple(deck),
    )


def start(rules: Rules, seed: int) -> Game:
    """Rule 1."""
    generator = Minstd(seed)
    deck = list(rules.deck)
    generator.shuffle(deck)
    return Game(
        turn=1,
        energy=rules.energy_max,
        player_hp=rules.player_hp,
        enemy_hp=rules.enemy_hp,
        block=0,
        dealt=0,
        played=0,
        over=False,
        won=False,
        hand=deck[: rules.hand_size],
        draw=deck[rules.hand_size :],
        discard=[],
        rng=generator.state,
    )


def step(rules: Rules, game: Game, command: str) -> Game:
    """Rules 7 and 2, then the command. Changes `game` and returns it."""
    try:
        index = COMMANDS[command]
    except (KeyError, TypeError):
        raise InvalidInput("invalid_command", f"not a command: {command!r}") from None
    if game.over:
        return game
    if game.turn > rules.turn_limit:
        game.over = True
    elif index is None:
        _end_turn(rules, game)
    elif index < len(game.hand):
        _play(rules, game, index)
    return game


def _play(rules: Rules, game: Game, index: int) -> None:
    """Rules 3 and 4."""
    card = rules.cards[game.hand[index]]
    if card.cost > game.energy:
        return
    game.discard.append(game.hand.pop(index))
    game.energy -= card.cost
    game.block += card.block
    damage = min(card.damage, game.enemy_hp)
    game.enemy_hp -= damage
    game.dealt += damage
    game.played += 1
    if game.enemy_hp == 0:
        game.over = game.won = True


def _end_turn(rules: Rules, game: Game) -> None:
    """Rules 5 and 6."""
    absorbed = min(game.block, rules.enemy_attack)
    game.block -= absorbed
    game.player_hp -= rules.enemy_attack - absorbed
    if game.player_hp <= 0:
        game.player_hp = 0
        game.over = True
        return
    while game.draw and len(game.hand) < rules.hand_size:
        game.hand.append(game.draw.pop(0))
    game.turn += 1
    game.block = 0
    game.energy = rules.energy_max


def save(game: Game) -> dict[str, Any]:
    return {
        "turn": game.turn,
        "energy": game.energy,
        "playerHp": game.player_hp,
        "enemyHp": game.enemy_hp,
        "block": game.block,
        "dealt": game.dealt,
        "played": game.played,
        "over": game.over,
        "won": game.won,
        "hand": game.hand.copy(),
        "draw": game.draw.copy(),
        "discard": game.discard.copy(),
        "rng": game.rng,
    }


def restore(rules: Rules, saved: Mapping[str, Any]) -> Game:
    return Game(
        turn=saved["turn"],
        energy=saved["energy"],
        player_hp=saved["playerHp"],
        enemy_hp=saved["enemyHp"],
        block=saved["block"],
        dealt=saved["dealt"],
        played=saved["played"],
        over=saved["over"],
        won=saved["won"],
        hand=list(saved["hand"]),
        draw=list(saved["draw"]),
        discard=list(saved["discard"]),
        rng=saved["rng"],
    )


def digest(rules: Rules, game: Game) -> str:
    return canonical_text(
        {
            "block": game.block,
            "cardCount": len(game.hand) + len(game.draw) + len(game.discard),
            "damageConserved": game.dealt == rules.enemy_hp - game.enemy_hp,
            "dealt": game.dealt,
            "enemyHp": game.enemy_hp,
            "energy": game.energy,
            "hand": game.hand,
            "over": game.over,
            "played": game.played,
            "playerHp": game.player_hp,
            "turn": game.turn,
            "won": game.won,
        }
    )
