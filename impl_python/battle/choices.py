"""A sample of the commands that a battle accepts (RULES.md, "Commands").

There are far too many to list, so a few of each kind are offered, and which few changes with every event.
None is run here, so one may still break a limit (RULES.md, "Limits").
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import TypeVar

from .battle import Battle, Rejected
from .clock import next_timer
from .containers import counts
from .orders import obstacle
from .rules import SOCKETED, Rules
from .state import Container, Order, Point, State, Unit

T = TypeVar("T")
Command = Mapping[str, object]

_FEW = 3
_WAITS_MS = (50, 250, 1000)
_LONGEST_WAIT_MS = 60_000
_STRIDES = ((130, 0), (-70, 90), (0, -400), (-1, -1), (333, 777))
_EDGE = 1_000_000
_STOP: Order = {"type": "stop"}


def moves(rules: Rules[Battle], state: State) -> list[Command]:
    """A battle has no end, so the list is never empty."""
    battle, turn = Battle(rules, state), state["nextEvent"]
    living = [unit for unit in battle.units.values() if unit["alive"]]
    actors, targets = _few(living, turn), _few(living, turn // 2)
    items = [each for each in battle.containers.values() if _kind(battle, each["name"]) == "equipment"]
    worn = [item["id"] for item in items if counts(battle, item)]
    spare = [item["id"] for item in items if not counts(battle, item)]
    return [
        *({"advance": wait} for wait in _waits(battle)),
        {"nextRound": {}},
        *(command for unit in actors for command in _orders(battle, unit, targets, turn)),
        *_few([command for unit in actors for command in _installs(battle, unit, items)], turn),
        *({"equip": key} for key in _few(spare, turn)),
        *({"unequip": key} for key in _few(worn, turn)),
        *({"remove": key} for key in _few([*battle.containers, *battle.areas], turn)),
    ]


def _few(choices: Sequence[T], turn: int) -> list[T]:
    return [choices[(turn + index) % len(choices)] for index in range(min(_FEW, len(choices)))]


def _waits(battle: Battle) -> list[int]:
    """Some usual waits, and those that end on the next timer and just short of it."""
    due = next_timer(battle, battle.time + _LONGEST_WAIT_MS)
    edges = () if due is None else (due - battle.time, max(0, due - battle.time - 1))
    return sorted({*_WAITS_MS, *edges})


def _orders(battle: Battle, unit: Unit, targets: Sequence[Unit], turn: int) -> Iterator[Command]:
    x, y = _STRIDES[(turn + unit["id"]) % len(_STRIDES)]
    places = [[unit["at"][0] + x, unit["at"][1] + y], *(target["at"] for target in targets)]
    points = [list(point) for point in dict.fromkeys(map(_on_the_map, places))]
    walks: list[Order] = [{"type": "move", "point": point} for point in points[:2]]
    for wishes in (list(_casts(battle, unit, targets, points)), walks, [_STOP]):
        for queued in (False, True) if unit["order"] else (False,):
            allowed = [order for order in wishes if _allows(battle, unit, order, queued)]
            yield from (_spelled(unit, order, queued=queued) for order in _few(allowed, turn))
        if turn % _FEW == unit["id"] % _FEW:  # Checks change little, so units take turns to make them.
            yield from (_spelled(unit, order, check=True) for order in _few(wishes, turn)[:1])


def _casts(battle: Battle, unit: Unit, targets: Sequence[Unit], points: Sequence[Point]) -> Iterator[Order]:
    for name in battle.rules.units[unit["name"]].abilities:
        aim = battle.rules.abilities[name].aim
        for target in [each["id"] for each in targets] if aim == "unit" else [None]:
            for point in points if aim == "point" else [None]:
                yield {"type": "cast", "ability": name, "target": target, "point": point}


def _allows(battle: Battle, unit: Unit, order: Order, queued: bool) -> bool:
    try:
        return obstacle(battle, unit, order, queued) is None
    except Rejected:
        return False


def _spelled(unit: Unit, order: Order, *, queued: bool = False, check: bool = False) -> Command:
    fields = {**order, "type": None, "unit": unit["id"], "queued": queued, "check": check}
    return {order["type"]: {name: value for name, value in fields.items() if value}}


def _installs(battle: Battle, unit: Unit, items: Sequence[Container]) -> Iterator[Command]:
    held = [item["id"] for item in items if item["holder"] == unit["id"]]
    # Sorted as JavaScript does it, so that the list does not depend on the order of the config's keys.
    for name in sorted(battle.rules.containers, key=lambda name: name.encode("utf-16-be")):
        install = {"unit": unit["id"], "container": name}
        if _kind(battle, name) not in SOCKETED:
            yield {"install": install}
        elif held:
            yield {"install": {**install, "item": held[-1]}}


def _kind(battle: Battle, container: str) -> str:
    return battle.rules.containers[container].kind


def _on_the_map(point: Point) -> tuple[int, ...]:
    return tuple(max(-_EDGE, min(_EDGE, coordinate)) for coordinate in point)
