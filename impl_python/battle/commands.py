"""What can be asked of a battle (RULES.md, "Commands").

Like an effect, each kind is one function that reads its fields and returns what runs.
"""

from collections.abc import Callable
from functools import partial

from .areas import remove_area
from .battle import Battle, Rejected
from .boards import new_board
from .clock import next_round, run_until
from .containers import activate, apply, counts, deactivate, remove_container
from .node import Node
from .orders import give_order, obstacle
from .rules import SOCKETED
from .state import Cast, Container, Move, Order, Stop, Unit

Command = Callable[[Battle], None]


def read_command(command: object) -> Command:
    read, body = Node("invalid_command", command).variant(_KINDS)
    return read(body)


def _advance(node: Node) -> Command:
    duration = node.integer()

    def run(battle: Battle) -> None:
        run_until(battle, battle.time + duration)
        battle.log("advance")

    return run


def _cast(node: Node) -> Cast:
    return {
        "type": "cast",
        "ability": node.field("ability").name(),
        "target": node.optional("target", Node.positive),
        "point": node.optional("point", Node.point),
    }


def _move(node: Node) -> Move:
    return {"type": "move", "point": node.field("point").point()}


def _stop(node: Node) -> Stop:
    return {"type": "stop"}


def _order(read: Callable[[Node], Order], node: Node) -> Command:
    unit_id, order = node.field("unit").positive(), read(node)
    queued = node.field("queued", False).boolean()
    check_only = node.field("check", False).boolean()

    def run(battle: Battle) -> None:
        unit = _unit(battle, unit_id)
        if check_only:
            battle.log("check", unit_id, reason=obstacle(battle, unit, order, queued))
        else:
            give_order(battle, unit, order, queued)

    return run


def _install(node: Node) -> Command:
    unit_id, name = node.field("unit").positive(), node.field("container").name()
    item = node.optional("item", Node.positive)

    def run(battle: Battle) -> None:
        unit = _unit(battle, unit_id)
        if not unit["alive"]:
            raise Rejected("dead")
        if name not in battle.rules.containers:
            raise Rejected("unknown")
        socketed = battle.rules.containers[name].kind in SOCKETED
        if socketed != (item is not None) or (item and _equipment(battle, item)["holder"] != unit_id):
            raise Rejected("item")
        apply(battle, unit, name, new_board(unit_id, unit["at"]), item)

    return run


def _wear(worn: bool, node: Node) -> Command:
    key = node.positive()

    def run(battle: Battle) -> None:
        item = _equipment(battle, key)
        if counts(battle, item) == worn:
            raise Rejected("item")
        (activate if worn else deactivate)(battle, item)

    return run


def _remove(node: Node) -> Command:
    key = node.positive()

    def run(battle: Battle) -> None:
        if key in battle.containers:
            remove_container(battle, battle.containers[key])
        elif key in battle.areas:
            remove_area(battle, battle.areas[key])
        else:
            raise Rejected("unknown")

    return run


def _unit(battle: Battle, key: int) -> Unit:
    if key not in battle.units:
        raise Rejected("unknown")
    return battle.units[key]


def _equipment(battle: Battle, key: int) -> Container:
    item = battle.containers.get(key)
    if item is None or battle.rules.containers[item["name"]].kind != "equipment":
        raise Rejected("item")
    return item


_KINDS: dict[str, Callable[[Node], Command]] = {
    "advance": _advance,
    "nextRound": lambda node: node.record(lambda _: next_round),
    "cast": lambda node: node.record(partial(_order, _cast)),
    "move": lambda node: node.record(partial(_order, _move)),
    "stop": lambda node: node.record(partial(_order, _stop)),
    "install": lambda node: node.record(_install),
    "equip": partial(_wear, True),
    "unequip": partial(_wear, False),
    "remove": _remove,
}
