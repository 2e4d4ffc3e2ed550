"""A player's decision, and the commands that spell one (RULES.md, 11)."""

from typing import NamedTuple

from ..errors import InvalidInput
from .cards import RANK, Card, in_order
from .config import PILES
from .effects import EFFECT_CARDS

MOST_MELDS = 30


class Move(NamedTuple):
    pile: int = 0
    onto: int = 0
    card: Card = ""
    meld: tuple[Card, ...] | None = None
    dismiss: str = ""
    reveal: bool = False


PASS = Move()
REVEAL = Move(reveal=True)

_SHAPES = ({"pile"}, {"pile", "onto"}, {"card"}, {"card", "pile"}, {"meld"}, {"dismiss"})


def parse(command: object) -> Move:
    if command == "pass":
        return PASS
    if command == "reveal":
        return REVEAL
    if isinstance(command, dict) and set(command) in _SHAPES and all(map(_is_field, command.items())):
        return Move(meld=tuple(in_order(command["meld"]))) if "meld" in command else Move(**command)
    raise InvalidInput("invalid_command", f"not a command: {command!r}")


def spell(move: Move) -> object:
    """The command that `parse` reads as this move."""
    if move.reveal:
        return "reveal"
    if move.meld is not None:
        return {"meld": list(move.meld)}
    fields = {"pile": move.pile, "onto": move.onto, "card": move.card, "dismiss": move.dismiss}
    return {name: value for name, value in fields.items() if value} or "pass"


def _is_field(field: tuple[str, object]) -> bool:
    match field:
        case "pile", number:
            return type(number) is int and number in PILES
        case "onto", number:
            return type(number) is int and 1 <= number <= MOST_MELDS
        case "card", str(card):
            return card in RANK
        case "meld", list(cards):
            return all(_is_field(("card", card)) for card in cards)
        case "dismiss", str(name):
            return name in EFFECT_CARDS
    return False
