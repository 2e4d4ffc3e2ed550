"""The context that effects run in (RULES.md, "The board")."""

from collections.abc import Mapping
from typing import Literal

from ..formulas import SCALE
from .battle import Amount, Battle, Condition
from .geometry import squared_distance, within
from .state import Board, Point, Unit, Values

Role = Literal["target", "caster", "holder"]
Place = Role | Literal["source", "point"]
ROLES: tuple[Role, ...] = ("target", "caster", "holder")
PLACES: tuple[Place, ...] = (*ROLES, "source", "point")


def new_board(caster: int | None, at: Point) -> Board:
    return {
        "caster": caster,
        "target": caster,
        "holder": None,
        "source": at,
        "point": at,
        "amount": 0,
        "flags": [],
        "stacks": 1,
        "stored": {},
    }


def unit_of(battle: Battle, board: Board, role: Role) -> Unit | None:
    """Give the unit in a role, dead or alive."""
    unit_id = board[role]
    return None if unit_id is None else battle.units[unit_id]


def locate(battle: Battle, board: Board, place: Place) -> Point | None:
    if place == "source" or place == "point":
        return board[place]
    unit = unit_of(battle, board, place)
    return unit["at"] if unit else None


def evaluate_all(battle: Battle, board: Board, amounts: Mapping[str, Amount]) -> Values:
    return {name: amount(battle, board) for name, amount in amounts.items()}


def with_values(battle: Battle, board: Board, values: Mapping[str, Amount]) -> Board:
    return {**board, "stored": board["stored"] | evaluate_all(battle, board, values)}


def whole(value: int) -> int:
    """Round ten-thousandths down to a whole number that is not negative."""
    return max(0, value // SCALE)


def search(
    battle: Battle, board: Board, centre: Point, radius: int | None, condition: Condition
) -> list[int]:
    found = [
        (squared_distance(centre, unit["at"]), unit["id"])
        for unit in battle.units.values()
        if unit["alive"]
        and within(centre, unit["at"], radius)
        and condition(battle, {**board, "target": unit["id"]})
    ]
    return [unit_id for _, unit_id in sorted(found)]
