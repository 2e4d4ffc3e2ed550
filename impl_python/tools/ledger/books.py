"""Books a game of Ashdeck by watching the engine's steps. No rule of play is repeated here.

Where it can, a book takes one side from what the cards say and the other from what the engine did, so an
engine that loses or invents something leaves that book open.
"""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field

from ... import ashdeck
from ...canonical import canonical_text


@dataclass
class Row:
    """One turn. The fields are the ledger's columns, in order."""

    turn: int
    energy_in: int
    energy_out: int = 0
    energy_end: int = 0
    block_in: int = 0
    block_absorbed: int = 0
    block_decayed: int = 0
    hand_in: int = 0
    hand_out: int = 0
    hp_loss: int = 0
    dealt_turn: int = 0
    dealt_cum: int = 0
    player_hp_end: int = 0
    enemy_hp_end: int = 0
    rejects: int = 0
    overkill: int = 0
    block_end: int = 0


@dataclass(frozen=True)
class Book:
    """It closes when its two sides have the same sum."""

    name: str
    sources: dict[str, int]
    uses: dict[str, int]

    @property
    def closes(self) -> bool:
        return sum(self.sources.values()) == sum(self.uses.values())


@dataclass
class Ledger:
    rules: ashdeck.Rules
    game: ashdeck.Game
    hand: list[str]
    """The hand as the entries leave it, kept apart from the engine's."""
    rows: list[Row] = field(default_factory=list)
    card_damage: int = 0
    out_of_turns: bool = False

    def total(self, column: str) -> int:
        return sum(getattr(row, column) for row in self.rows)

    def books(self) -> list[Book]:
        total, rules, game = self.total, self.rules, self.game
        return [
            Book(
                "energy",
                {"in": total("energy_in")},
                {"out": total("energy_out"), "unspent": total("energy_end")},
            ),
            Book(
                "block",
                {"in": total("block_in")},
                {
                    "absorbed": total("block_absorbed"),
                    "decayed": total("block_decayed"),
                    "standing": total("block_end"),
                },
            ),
            Book(
                "hand",
                {"dealt": min(rules.hand_size, len(rules.deck)), "drawn": total("hand_in")},
                {"played": total("hand_out"), "held": len(game.hand)},
            ),
            Book(
                "damage",
                {"on cards": self.card_damage},
                {"dealt": total("dealt_turn"), "overkill": total("overkill")},
            ),
            Book(
                "enemyHp", {"at first": rules.enemy_hp}, {"lost": total("dealt_turn"), "left": game.enemy_hp}
            ),
            Book(
                "playerHp", {"at first": rules.player_hp}, {"lost": total("hp_loss"), "left": game.player_hp}
            ),
        ]

    def closing_digest(self) -> str:
        """The digest that the entries add up to. It reads nothing from the engine's last state."""
        last = self.rows[-1]
        enemy_hp = self.rules.enemy_hp - self.total("dealt_turn")
        player_hp = self.rules.player_hp - self.total("hp_loss")
        return canonical_text(
            {
                "block": self.total("block_in") - self.total("block_absorbed") - self.total("block_decayed"),
                "cardCount": len(self.rules.deck),
                "damageConserved": True,
                "dealt": self.total("dealt_turn"),
                "enemyHp": enemy_hp,
                "energy": last.energy_in - last.energy_out,
                "hand": self.hand,
                "over": enemy_hp == 0 or player_hp == 0 or self.out_of_turns,
                "played": self.total("hand_out"),
                "playerHp": player_hp,
                "turn": len(self.rows),
                "won": enemy_hp == 0,
            }
        )


def book_game(rules: ashdeck.Rules, seed: int, commands: Iterable[str]) -> Ledger:
    game = ashdeck.start(rules, seed)
    ledger = Ledger(rules, game, game.hand.copy())
    _open_row(ledger)
    for command in commands:
        if game.over:
            break
        before = copy(game)
        before.hand, before.draw = game.hand.copy(), game.draw.copy()
        ashdeck.step(rules, game, command)
        _book_step(ledger, before, ashdeck.COMMANDS[command])
    return ledger


def _book_step(ledger: Ledger, before: ashdeck.Game, index: int | None) -> None:
    game, row = ledger.game, ledger.rows[-1]
    new_turn = game.turn > before.turn
    if index is not None and game.played > before.played:
        _book_play(ledger, before, index)
    elif new_turn or game.player_hp < before.player_hp:
        _book_end_of_turn(ledger, before)
    elif game.over:
        ledger.out_of_turns = True
    else:
        row.rejects += 1
    _carry_balances(row, game, energy=before.energy if new_turn else game.energy)
    if new_turn:
        _open_row(ledger)


def _book_play(ledger: Ledger, before: ashdeck.Game, index: int) -> None:
    game, row = ledger.game, ledger.rows[-1]
    card = ledger.rules.cards[before.hand[index]]
    dealt = game.dealt - before.dealt
    del ledger.hand[index : index + 1]
    row.hand_out += 1
    row.energy_out += card.cost
    row.block_in += card.block
    row.dealt_turn += dealt
    ledger.card_damage += card.damage
    if game.won:
        row.overkill = card.damage - dealt


def _book_end_of_turn(ledger: Ledger, before: ashdeck.Game) -> None:
    game, row = ledger.game, ledger.rows[-1]
    row.hp_loss = before.player_hp - game.player_hp
    block_gone = before.block - game.block
    # A fatal attack costs less HP than it carries, but then no block is left to decay.
    row.block_absorbed = block_gone if game.over else ledger.rules.enemy_attack - row.hp_loss
    row.block_decayed = block_gone - row.block_absorbed
    row.hand_in = len(before.draw) - len(game.draw)
    ledger.hand += before.draw[: row.hand_in]


def _open_row(ledger: Ledger) -> None:
    game = ledger.game
    ledger.rows.append(Row(game.turn, game.energy))
    _carry_balances(ledger.rows[-1], game, energy=game.energy)


def _carry_balances(row: Row, game: ashdeck.Game, energy: int) -> None:
    row.energy_end = energy
    row.block_end = game.block
    row.dealt_cum = game.dealt
    row.player_hp_end = game.player_hp
    row.enemy_hp_end = game.enemy_hp
