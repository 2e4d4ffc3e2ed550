"""Circles and terrain, and who is in them (RULES.md, "Areas")."""

from .battle import Battle, Signal
from .boards import with_values
from .callbacks import containers_of, dispatch, new_host
from .geometry import within
from .state import Area, Board, Point, Unit


def create_area(battle: Battle, name: str, at: Point, board: Board) -> None:
    definition = battle.rules.areas[name]
    board = with_values(battle, board, definition.behaviour.values)
    area: Area = {
        **new_host(battle, name, definition.behaviour, board),
        "at": at,
        "radius": definition.radius,
    }
    battle.create("open", "areas", area)
    dispatch(battle, [area], Signal("applied"))
    for unit in list(battle.units.values()):
        _enter(battle, unit, area)


def remove_area(battle: Battle, area: Area) -> None:
    battle.closing = area["id"]
    for unit in list(battle.units.values()):
        _leave(battle, unit, area)
    dispatch(battle, [area], Signal("removed"))
    battle.delete("close", "areas", area)


def update_membership(battle: Battle, unit: Unit) -> None:
    areas = list(battle.areas.values())
    for area in areas:
        _leave(battle, unit, area)
    for area in areas:
        _enter(battle, unit, area)


def _covers(battle: Battle, unit: Unit, area: Area) -> bool:
    return unit["alive"] and area["id"] != battle.closing and within(area["at"], unit["at"], area["radius"])


def _enter(battle: Battle, unit: Unit, area: Area) -> None:
    if area["id"] not in unit["areas"] and _covers(battle, unit, area):
        _cross(battle, "enter", unit, area, sorted([*unit["areas"], area["id"]]))


def _leave(battle: Battle, unit: Unit, area: Area) -> None:
    if area["id"] in unit["areas"] and not _covers(battle, unit, area):
        _cross(battle, "leave", unit, area, [key for key in unit["areas"] if key != area["id"]])


def _cross(battle: Battle, point: str, unit: Unit, area: Area, areas: list[int]) -> None:
    battle.update(point, unit, {"areas": areas}, area=area["id"])
    signal = Signal(point, unit["id"], unit["id"], flags=[area["name"]])
    dispatch(battle, [area, *containers_of(battle, unit)], signal)
