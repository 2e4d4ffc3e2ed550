"""Casting, moving and stopping (RULES.md, "Orders")."""

from .areas import update_membership
from .battle import Battle, Rejected, Signal
from .boards import new_board, whole, with_values
from .callbacks import notify
from .geometry import STEP_MS, step_toward, within
from .state import Board, Cast, Order, Unit

MAX_QUEUE = 16
_IDLE = {"order": None, "phase": "idle", "phaseEnds": None, "nextStep": None}


def obstacle(battle: Battle, unit: Unit, order: Order, queued: bool) -> str | None:
    """Give the reason why this order would be rejected, if there is one."""
    if not unit["alive"]:
        return "dead"
    if "disabled" in unit["tags"]:
        return "disabled"
    if order["type"] == "cast" and (reason := _cast_obstacle(battle, unit, order)):
        return reason
    if queued:
        return "queue" if len(unit["queue"]) == MAX_QUEUE else None
    locked = unit["phase"] == "backSwing" and battle.rules.abilities[_cast_of(unit)["ability"]].locked
    return "locked" if locked else None


def give_order(battle: Battle, unit: Unit, order: Order, queued: bool) -> None:
    if reason := obstacle(battle, unit, order, queued):
        raise Rejected(reason)
    if queued and unit["order"]:
        battle.update("queue", unit, {"queue": [*unit["queue"], order]})
    else:
        cancel(battle, unit)
        _begin(battle, unit, order, [])


def cancel(battle: Battle, unit: Unit) -> None:
    if unit["order"]:
        _end_channel(battle, unit)
        battle.update("cancel", unit, {**_IDLE, "queue": []})


def step_unit(battle: Battle, unit: Unit) -> None:
    order = unit["order"]
    assert order
    assert order["type"] == "move"
    at = step_toward(unit["at"], order["point"], whole(unit["attributes"]["speed"]))
    battle.update("step", unit, {"at": at, "nextStep": battle.time + STEP_MS})
    update_membership(battle, unit)
    if unit["order"] and at == order["point"]:
        _finish(battle, unit)


def end_phase(battle: Battle, unit: Unit) -> None:
    if unit["phase"] == "windUp":
        _complete_wind_up(battle, unit)
    elif unit["phase"] == "channel":
        _end_channel(battle, unit)
        ends = battle.time + battle.rules.abilities[_cast_of(unit)["ability"]].back_swing
        battle.update("backSwing", unit, {"phase": "backSwing", "phaseEnds": ends})
    else:
        _finish(battle, unit)


def _cast_of(unit: Unit) -> Cast:
    order = unit["order"]
    assert order
    assert order["type"] == "cast"
    return order


def _cast_obstacle(battle: Battle, unit: Unit, cast: Cast) -> str | None:
    if cast["ability"] not in battle.rules.units[unit["name"]].abilities:
        return "ability"
    ability = battle.rules.abilities[cast["ability"]]
    if battle.time < unit["ready"].get(cast["ability"], 0):
        return "cooldown"
    if unit["mana"] < ability.cost:
        return "cost"
    board = _aim(battle, unit, cast)
    if board is None or not ability.condition(battle, board):
        return "target"
    return None if within(unit["at"], board["point"], ability.range) else "range"


def _aim(battle: Battle, unit: Unit, cast: Cast) -> Board | None:
    """Give the board of a cast, unless it lacks the target or the point that it needs."""
    ability = battle.rules.abilities[cast["ability"]]
    board = new_board(unit["id"], unit["at"])
    if ability.aim == "unit":
        target = battle.living(cast["target"])
        if target is None:
            return None
        board.update({"target": target["id"], "point": target["at"]})
    elif ability.aim == "point":
        if cast["point"] is None:
            return None
        board.update({"target": None, "point": cast["point"]})
    return with_values(battle, board, ability.values)


def _begin(battle: Battle, unit: Unit, order: Order, queue: list[Order]) -> None:
    begun = {**_IDLE, "order": order, "queue": queue}
    if order["type"] == "cast":
        ends = battle.time + battle.rules.abilities[order["ability"]].wind_up
        battle.update("windUp", unit, {**begun, "phase": "windUp", "phaseEnds": ends})
    elif order["type"] == "move":
        battle.update("move", unit, {**begun, "phase": "move", "nextStep": battle.time + STEP_MS})
    else:
        battle.update("idle", unit, {**_IDLE, "queue": []})


def _finish(battle: Battle, unit: Unit) -> None:
    queue = unit["queue"]
    _begin(battle, unit, queue[0] if queue else {"type": "stop"}, queue[1:])


def _complete_wind_up(battle: Battle, unit: Unit) -> None:
    cast = _cast_of(unit)
    if reason := _cast_obstacle(battle, unit, cast):
        battle.log("fail", unit["id"], reason=reason)
        _finish(battle, unit)
        return
    name, board = cast["ability"], _aim(battle, unit, cast)
    assert board
    ability = battle.rules.abilities[name]
    paid = {
        "mana": unit["mana"] - ability.cost,
        "ready": unit["ready"] | {name: battle.time + ability.cooldown},
        "phase": "channel" if ability.channel else "backSwing",
        "phaseEnds": battle.time + (ability.channel or ability.back_swing),
    }
    battle.update("cast", unit, paid, ability=name)
    notify(battle, Signal("cast", unit["id"], board["target"], flags=[name]))
    battle.run(ability.effects, board)


def _end_channel(battle: Battle, unit: Unit) -> None:
    for periodic in list(battle.periodics.values()):
        if periodic["channel"] == unit["id"]:
            battle.delete("end", "periodics", periodic)
