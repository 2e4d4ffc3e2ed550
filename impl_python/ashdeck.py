"""Ashdeck, a small deck-battler. The numbered rules are those of spec/ashdeck/RULES.md.

The fuzzer spends most of its time here, so the code that runs for every case avoids calls where it can.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from .canonical import canonical_text
from .errors import InvalidInput
from .rng import Minstd
from .rng import check_seed as check_seed

# Every command, with the place in the hand that it plays. Looking one up is quicker than parsing it.
COMMANDS: Mapping[str, int | None] = {"e": None} | {f"p{index}": index for index in range(1000)}
_BOOLEANS = ("false", "true")


@dataclass(frozen=True, slots=True)
class Card:
    cost: int
    damage: int
    block: int
    id_text: str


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
    hand: list[str]
    draw: list[str]
    discard: list[str]
    rng: int
    energy: int
    player_hp: int
    enemy_hp: int
    turn: int = 1
    block: int = 0
    dealt: int = 0
    played: int = 0
    over: bool = False
    won: bool = False


def load(config: Mapping[str, Any]) -> Rules:
    cards: dict[str, Card] = {}
    deck: list[str] = []
    for card in config["cards"]:
        if card["id"] in cards:
            raise InvalidInput("invalid_config", f"two cards have the id {card['id']!r}")
        cards[card["id"]] = Card(card["cost"], card["damage"], card["block"], canonical_text(card["id"]))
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
    hand, draw = deck[: rules.hand_size], deck[rules.hand_size :]
    return Game(hand, draw, [], generator.state, rules.energy_max, rules.player_hp, rules.enemy_hp)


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
    damage = card.damage if card.damage < game.enemy_hp else game.enemy_hp
    game.enemy_hp -= damage
    game.dealt += damage
    game.played += 1
    if game.enemy_hp == 0:
        game.over = game.won = True


def _end_turn(rules: Rules, game: Game) -> None:
    """Rules 5 and 6."""
    absorbed = game.block if game.block < rules.enemy_attack else rules.enemy_attack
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


def moves(rules: Rules, game: Game) -> list[str]:
    """The commands that change the game. Past the turn limit all do the same, so one stands for them."""
    if game.over:
        return []
    hand = game.hand if game.turn <= rules.turn_limit else []
    return [f"p{index}" for index, card in enumerate(hand) if rules.cards[card].cost <= game.energy] + ["e"]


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
    """The keys are fixed, so they stand here in canonical order rather than being sorted for every case."""
    card_count = len(game.hand) + len(game.draw) + len(game.discard)
    conserved = game.dealt == rules.enemy_hp - game.enemy_hp
    hand = ",".join([rules.cards[card].id_text for card in game.hand])
    return (
        f'{{"block":{game.block},"cardCount":{card_count},"damageConserved":{_BOOLEANS[conserved]},'
        f'"dealt":{game.dealt},"enemyHp":{game.enemy_hp},"energy":{game.energy},"hand":[{hand}],'
        f'"over":{_BOOLEANS[game.over]},"played":{game.played},"playerHp":{game.player_hp},'
        f'"turn":{game.turn},"won":{_BOOLEANS[game.won]}}}'
    )
