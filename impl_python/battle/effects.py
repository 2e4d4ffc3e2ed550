"""The kinds of effect (RULES.md, "Effects").

Each is one function that reads its fields and returns what runs. A field that it does not read is refused.
"""

from collections.abc import Callable

from ..formulas import SCALE
from .areas import create_area
from .attributes import max_mana
from .battle import Battle, Effect
from .boards import PLACES, ROLES, locate, search, unit_of, whole
from .containers import apply, remove_buffs
from .geometry import STEP_MS
from .node import Node
from .projectiles import launch
from .rules import Placement, Script
from .scope import Scope
from .state import Board, Periodic, Point, Projectile, Unit
from .units import deal_damage, restore_hp, spawn

MAX_TREE_DEPTH = 32


def read_effects(node: Node, scope: Scope) -> list[Effect]:
    scope.depth += 1
    effects = [_read_effect(item, scope) for item in node.items()]
    scope.depth -= 1
    return effects


def _read_effect(node: Node, scope: Scope) -> Effect:
    if scope.depth > MAX_TREE_DEPTH:
        node.refuse(f"effects nest at most {MAX_TREE_DEPTH} deep")
    read, body = node.variant(_KINDS)
    return body.record(lambda fields: read(fields, scope))


def _on_unit(node: Node, act: Callable[[Battle, Board, Unit], None]) -> Effect:
    """Make an effect on the unit that `who` names. It does nothing if that is absent or dead."""
    who = node.field("who", "target").choice(ROLES)

    def run(battle: Battle, board: Board) -> None:
        if unit := battle.living(board[who]):
            act(battle, board, unit)

    return run


def _at_place(node: Node, default: str, act: Callable[[Battle, Board, Point], None]) -> Effect:
    """Make an effect at the place that `at` names. It does nothing if that is an absent unit."""
    place = node.field("at", default).choice(PLACES)

    def run(battle: Battle, board: Board) -> None:
        if at := locate(battle, board, place):
            act(battle, board, at)

    return run


def _damage(node: Node, scope: Scope) -> Effect:
    amount = scope.amount(node.field("amount"))
    flags = node.field("flags", []).names()

    def run(battle: Battle, board: Board, unit: Unit) -> None:
        deal_damage(battle, board["caster"], unit, whole(amount(battle, board)), flags)

    return _on_unit(node, run)


def _heal(node: Node, scope: Scope) -> Effect:
    amount = scope.amount(node.field("amount"))

    def run(battle: Battle, board: Board, unit: Unit) -> None:
        restore_hp(battle, board["caster"], unit, whole(amount(battle, board)))

    return _on_unit(node, run)


def _mana(node: Node, scope: Scope) -> Effect:
    amount = scope.amount(node.field("amount"))

    def run(battle: Battle, board: Board, unit: Unit) -> None:
        mana = unit["mana"] + amount(battle, board) // SCALE
        battle.update("mana", unit, {"mana": max(0, min(mana, max_mana(unit)))})

    return _on_unit(node, run)


def _apply_buff(node: Node, scope: Scope) -> Effect:
    buff = scope.reference("buff", node.field("buff"))
    return _on_unit(node, lambda battle, board, unit: apply(battle, unit, buff, board))


def _remove_buff(node: Node, scope: Scope) -> Effect:
    buff = node.optional("buff", lambda each: scope.reference("buff", each))
    return _on_unit(node, lambda battle, board, unit: remove_buffs(battle, unit, buff))


def _create_area(node: Node, scope: Scope) -> Effect:
    area = scope.reference("area", node.field("area"))
    return _at_place(node, "point", lambda battle, board, at: create_area(battle, area, at, board))


def _summon(node: Node, scope: Scope) -> Effect:
    name = scope.reference("unit", node.field("unit"))
    duration = node.optional("duration", Node.positive)

    def run(battle: Battle, board: Board, at: Point) -> None:
        if caster := unit_of(battle, board, "caster"):
            spawn(battle, [Placement(name, at, caster["team"])], battle.time + duration if duration else None)

    return _at_place(node, "point", run)


def _store(node: Node, scope: Scope) -> Effect:
    name_node = node.field("name")
    name = scope.define_value(name_node.name(), name_node)
    amount = scope.amount(node.field("amount"))

    def run(battle: Battle, board: Board) -> None:
        board["stored"] = board["stored"] | {name: amount(battle, board)}

    return run


def _change_damage(node: Node, scope: Scope) -> Effect:
    amount = scope.amount(node.field("amount"))
    return lambda battle, board: _set_pending(battle, whole(amount(battle, board)))


def _cancel_damage(node: Node, scope: Scope) -> Effect:
    return lambda battle, board: _set_pending(battle, 0)


def _set_pending(battle: Battle, amount: int) -> None:
    signal = battle.signals[-1] if battle.signals else None
    if signal and signal.point == "beforeDamage" and signal.amount:
        signal.amount = amount


def _sequence(node: Node, scope: Scope) -> Effect:
    effects = read_effects(node.field("effects"), scope)
    return lambda battle, board: battle.run(effects, board)


def _condition(node: Node, scope: Scope) -> Effect:
    condition = scope.condition(node.field("if"))
    effects = read_effects(node.field("effects", []), scope)
    otherwise = read_effects(node.field("else", []), scope)
    return lambda battle, board: battle.run(effects if condition(battle, board) else otherwise, board)


def _search(node: Node, scope: Scope) -> Effect:
    radius = node.optional("radius", Node.integer)
    count = node.optional("count", Node.positive)
    condition = scope.condition(node.field("if", {}))
    effects = read_effects(node.field("effects"), scope)
    place = node.field("at", "point").choice(PLACES)

    # Not `_at_place`: its extra call at each of 32 levels in 9 trees would come near the recursion limit.
    def run(battle: Battle, board: Board) -> None:
        if centre := locate(battle, board, place):
            for target in search(battle, board, centre, radius, condition)[:count]:
                battle.run(effects, {**board, "target": target})

    return run


def _periodic(node: Node, scope: Scope) -> Effect:
    interval = node.field("interval").positive()
    count = node.optional("count", Node.positive)
    channelled = node.field("channelled", False).boolean()
    scope.scripts[node.path] = Script(read_effects(node.field("effects"), scope))

    def run(battle: Battle, board: Board) -> None:
        caster = unit_of(battle, board, "caster")
        if channelled and not (caster and caster["phase"] == "channel"):
            return
        periodic: Periodic = {
            "id": battle.next_id,
            "script": node.path,
            "board": board.copy(),
            "interval": interval,
            "left": count,
            "channel": board["caster"] if channelled else None,
            "nextPulse": battle.time + interval,
        }
        battle.create("begin", "periodics", periodic)

    return run


def _projectile(node: Node, scope: Scope) -> Effect:
    speed = node.field("speed").integer()
    homing = node.optional("homing", lambda each: each.choice(ROLES))
    radius = node.field("radius", 0).integer()
    carry = node.optional("carry", lambda each: each.choice(ROLES))
    condition = scope.condition(node.field("if", {}))
    scope.scripts[node.path] = Script(read_effects(node.field("effects", []), scope), condition)

    def run(battle: Battle, board: Board, at: Point) -> None:
        if homing and not battle.living(board[homing]):
            return
        projectile: Projectile = {
            "id": battle.next_id,
            "script": node.path,
            "board": board.copy(),
            "at": at,
            "speed": speed,
            "homing": board[homing] if homing else None,
            "aim": None if homing else board["point"],
            "radius": radius,
            "cargo": board[carry] if carry else None,
            "nextStep": battle.time + STEP_MS,
        }
        launch(battle, projectile)

    return _at_place(node, "source", run)


_KINDS: dict[str, Callable[[Node, Scope], Effect]] = {
    "damage": _damage,
    "heal": _heal,
    "mana": _mana,
    "applyBuff": _apply_buff,
    "removeBuff": _remove_buff,
    "createArea": _create_area,
    "summon": _summon,
    "store": _store,
    "changeDamage": _change_damage,
    "cancelDamage": _cancel_damage,
    "sequence": _sequence,
    "condition": _condition,
    "search": _search,
    "periodic": _periodic,
    "projectile": _projectile,
}
