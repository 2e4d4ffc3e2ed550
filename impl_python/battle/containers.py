"""Buffs, passives, equipment and whatever else holds reversible effects (RULES.md, "Containers")."""

from collections.abc import Sequence

from .attributes import recompute
from .battle import Battle, Signal
from .boards import evaluate_all, with_values
from .callbacks import containers_of, dispatch, lease, new_host
from .state import Board, Container, Unit


def apply(battle: Battle, unit: Unit, name: str, board: Board, item: int | None = None) -> None:
    """Install a container, or reapply a buff that the unit has already."""
    definition = battle.rules.containers[name]
    held = next((each for each in containers_of(battle, unit) if each["name"] == name), None)
    if held is None or definition.kind != "buff" or definition.reapply == "independent":
        announce(battle, [attach(battle, unit, name, board, item)], "applied")
        return
    stacks = min(held["stacks"] + 1, definition.max_stacks) if definition.reapply == "stack" else 1
    renewed = lease(battle, definition.behaviour, _held_by(battle, unit, name, board))
    battle.update("reapply", held, {**renewed, "stacks": stacks})
    recompute(battle, unit, unit["containers"], unit["carrier"])


def attach(battle: Battle, unit: Unit, name: str, board: Board, item: int | None = None) -> Container:
    """Create a container and make it count, without running its callback."""
    definition = battle.rules.containers[name]
    board = _held_by(battle, unit, name, board)
    container: Container = {
        **new_host(battle, name, definition.behaviour, board),
        "holder": unit["id"],
        "item": item,
        "stacks": 1,
        "add": evaluate_all(battle, board, definition.add),
        "ratio": evaluate_all(battle, board, definition.ratio),
        "override": evaluate_all(battle, board, definition.override),
    }
    battle.create("attach", "containers", container)
    if item is None or item in unit["containers"]:
        recompute(battle, unit, [*unit["containers"], container["id"]], unit["carrier"])
    return container


def announce(battle: Battle, containers: Sequence[Container], point: str) -> None:
    for container in containers:
        dispatch(battle, [container], Signal(point))


def counts(battle: Battle, container: Container) -> bool:
    return container["id"] in battle.units[container["holder"]]["containers"]


def activate(battle: Battle, container: Container) -> None:
    unit, group = battle.units[container["holder"]], _with_sockets(battle, container)
    recompute(battle, unit, [*unit["containers"], *(each["id"] for each in group)], unit["carrier"])
    announce(battle, group, "applied")


def deactivate(battle: Battle, container: Container) -> None:
    unit, group = battle.units[container["holder"]], _with_sockets(battle, container)
    gone = {each["id"] for each in group}
    recompute(battle, unit, [key for key in unit["containers"] if key not in gone], unit["carrier"])
    announce(battle, group, "removed")


def remove_container(battle: Battle, container: Container) -> None:
    if counts(battle, container):
        deactivate(battle, container)
    for each in _with_sockets(battle, container):
        battle.delete("detach", "containers", each)


def remove_buffs(battle: Battle, unit: Unit, name: str | None) -> None:
    """Remove a unit's buffs of one name, or all of them."""
    for container in containers_of(battle, unit):
        is_buff = battle.rules.containers[container["name"]].kind == "buff"
        # The callback of an earlier one may have removed it.
        if is_buff and name in (None, container["name"]) and counts(battle, container):
            remove_container(battle, container)


def _held_by(battle: Battle, unit: Unit, name: str, board: Board) -> Board:
    board = {**board, "holder": unit["id"], "target": unit["id"]}
    return with_values(battle, board, battle.rules.containers[name].behaviour.values)


def _with_sockets(battle: Battle, container: Container) -> list[Container]:
    return [container, *(each for each in battle.containers.values() if each["item"] == container["id"])]
