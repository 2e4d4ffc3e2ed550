"""From a config to `Rules` (RULES.md, "Definitions"). Fields are read in the order of the tables there."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from ..formulas import FIXED, Instance, Sheet, compile_sheet, layers
from ..formulas.parser import is_name
from .battle import Amount, Battle
from .callbacks import POINTS, TWO_SIDED
from .effects import read_effects
from .node import MAX_INTEGER, Node
from .rules import (
    SOCKETED,
    Ability,
    AreaType,
    Behaviour,
    ContainerType,
    Limits,
    Listener,
    Placement,
    Rules,
    UnitType,
)
from .scope import UNIT_NUMBERS, Scope, calculated, formula_text, read_expression

T = TypeVar("T")

BUILT_IN_ATTRIBUTES = ("maxHp", "maxMana", "attack", "defence", "speed")
KINDS = ("buff", "passive", "equipment", "soul", *SOCKETED)


def load(config: object) -> Rules[Battle]:
    """Check and compile a config, or refuse it with `invalid_config` and the path at fault."""
    return Node("invalid_config", config).record(_rules)


def _rules(node: Node) -> Rules[Battle]:
    sheet = _sheet(node.field("attributes", {}))
    scope = Scope(sheet)
    rules = Rules(
        sheet=sheet,
        abilities=_definitions(node.field("abilities", {}), scope, "ability", _ability),
        containers=_definitions(node.field("containers", {}), scope, "container", _container),
        areas=_definitions(node.field("areas", {}), scope, "area", _area),
        units=_definitions(node.field("units", {}), scope, "unit", _unit),
        roster=[item.record(partial(_recruit, scope)) for item in node.field("roster", []).items()],
        terrain=[item.record(partial(_terrain, scope)) for item in node.field("terrain", []).items()],
        limits=node.field("limits", {}).record(_limits),
        scripts=scope.scripts,
    )
    for name, container in rules.containers.items():
        scope.define(container.kind, name)
        if container.kind not in SOCKETED:
            scope.define("unsocketed container", name)
    scope.check_references()
    return rules


def _sheet(node: Node) -> Sheet[int]:
    entries = node.entries()
    names = list(dict.fromkeys([*BUILT_IN_ATTRIBUTES, *(name for name, _ in entries)]))
    for name, base in entries:
        if name in UNIT_NUMBERS:
            base.refuse(f"{name} is a field of every unit, not an attribute")
        for operand in read_expression(base).names:
            if operand not in names:
                base.refuse(f"there is no attribute named {operand!r}")
    for name in names:
        if not is_name(name):
            node.refuse(f"{name!r} is not a name that a formula can use")
    rows = [f"{layers(name).base} = {formula_text(base)}" for name, base in entries]
    return calculated(node, lambda: compile_sheet(FIXED, rows, names))


def _definitions(table: Node, scope: Scope, kind: str, read: Callable[[Scope, Node], T]) -> dict[str, T]:
    """Read each definition after its parent, so that a fault is reported where it was written."""
    nodes = dict(table.entries())
    definitions: dict[str, T] = {}
    for first in nodes:
        lineage: dict[str, str | None] = {}
        name: str | None = first
        while name is not None and name not in definitions:
            parent = lineage[name] = nodes[name].optional("parent", Node.name)
            if parent is not None and parent not in nodes:
                nodes[name].field("parent").refuse(f"there is no {kind} named {parent!r}")
            if parent in lineage:
                nodes[name].field("parent").refuse(f"inheritance cycle through {parent!r}")
            name = parent
        for name, parent in reversed(lineage.items()):
            node = nodes[name]
            if parent:
                node.value = _merge(nodes[parent].value, node.value)
            definitions[name] = node.record(partial(read, scope))
            scope.define(kind, name)
    return definitions


def _merge(inherited: object, own: object) -> object:
    if isinstance(inherited, dict) and isinstance(own, dict):
        return inherited | {name: _merge(inherited.get(name), value) for name, value in own.items()}
    return own


def _ability(scope: Scope, node: Node) -> Ability[Battle]:
    return Ability(
        aim=node.field("aim", "none").choice(("none", "unit", "point")),
        cost=node.field("cost", 0).integer(),
        cooldown=node.field("cooldown", 0).integer(),
        range=node.optional("range", Node.integer),
        wind_up=node.field("windUp", 0).integer(),
        channel=node.field("channel", 0).integer(),
        back_swing=node.field("backSwing", 0).integer(),
        locked=node.field("locked", False).boolean(),
        values=_values(scope, node.field("values", {})),
        condition=scope.condition(node.field("if", {})),
        effects=read_effects(node.field("effects", []), scope),
    )


def _container(scope: Scope, node: Node) -> ContainerType[Battle]:
    return ContainerType(
        kind=node.field("kind", "buff").choice(KINDS),
        reapply=node.field("reapply", "refresh").choice(("refresh", "stack", "independent")),
        max_stacks=node.field("maxStacks", MAX_INTEGER).positive(),
        add=_by_attribute(scope, node.field("add", {}), scope.amount),
        ratio=_by_attribute(scope, node.field("ratio", {}), scope.amount),
        override=_by_attribute(scope, node.field("override", {}), scope.amount),
        form=node.optional("form", Node.name),
        tags=node.field("tags", []).names(),
        behaviour=_behaviour(scope, node),
    )


def _area(scope: Scope, node: Node) -> AreaType[Battle]:
    return AreaType(radius=node.optional("radius", Node.integer), behaviour=_behaviour(scope, node))


def _behaviour(scope: Scope, node: Node) -> Behaviour[Battle]:
    return Behaviour(
        duration=node.optional("duration", Node.positive),
        clock=node.field("clock", "ms").choice(("ms", "rounds")),
        interval=node.optional("interval", Node.positive),
        values=_values(scope, node.field("values", {})),
        listeners=node.field("on", {}).record(partial(_listeners, scope)),
    )


def _listeners(scope: Scope, node: Node) -> dict[str, Listener[Battle]]:
    nodes = {point: node.field(point) for point in POINTS}
    return {
        point: each.record(partial(_listener, scope, point))
        for point, each in nodes.items()
        if each.value is not None
    }


def _listener(scope: Scope, point: str, node: Node) -> Listener[Battle]:
    return Listener(
        dealt=point in TWO_SIDED and node.field("dealt", False).boolean(),
        priority=node.field("priority", 0).integer(-MAX_INTEGER),
        uses=node.optional("uses", Node.positive),
        condition=scope.condition(node.field("if", {})),
        effects=read_effects(node.field("effects", []), scope),
    )


def _unit(scope: Scope, node: Node) -> UnitType:
    attributes = _by_attribute(scope, node.field("attributes", {}), _constant)
    bare = Instance(scope.sheet)
    for name, value in attributes.items():
        bare.set(layers(name).addition, value)
    bare.values()
    return UnitType(
        attributes=attributes,
        bare=bare,
        hp=node.optional("hp", Node.positive),
        mana=node.optional("mana", Node.integer),
        form=node.optional("form", Node.name),
        tags=node.field("tags", []).names(),
        abilities=[scope.reference("ability", item) for item in node.field("abilities", []).items()],
        containers=[
            scope.reference("unsocketed container", item) for item in node.field("containers", []).items()
        ],
    )


def _recruit(scope: Scope, node: Node) -> Placement:
    name = scope.reference("unit", node.field("unit"))
    return Placement(name, node.field("at", [0, 0]).point(), node.field("team", 0).integer())


def _terrain(scope: Scope, node: Node) -> Placement:
    return Placement(scope.reference("area", node.field("area")), node.field("at", [0, 0]).point())


def _limits(node: Node) -> Limits:
    def lowered(name: str, highest: int) -> int | None:
        return node.optional(name, lambda each: each.integer(1, highest))

    return Limits(
        effects=lowered("effects", 500) or 100_000,
        events=lowered("events", 500) or 100_000,
        objects=lowered("objects", 100) or 1000,
    )


def _values(scope: Scope, node: Node) -> dict[str, Amount]:
    return {scope.define_value(name, each): scope.amount(each) for name, each in node.entries()}


def _by_attribute(scope: Scope, node: Node, read: Callable[[Node], T]) -> dict[str, T]:
    return {
        name: read(each)
        if name in scope.sheet.layered
        else each.refuse(f"there is no attribute named {name!r}")
        for name, each in node.entries()
    }


def _constant(node: Node) -> int:
    text = formula_text(node)
    return calculated(node, lambda: FIXED.parse(text))
