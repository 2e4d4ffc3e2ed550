"""A battle while one command runs (RULES.md, "Events" and "Limits").

It works on a copy of the state, so a command that fails leaves nothing behind. Objects change only through
`create`, `update` and `delete`, each of which emits the event that says so.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from ..formulas import ErrorValue
from .rules import Code, Rules
from .state import TABLES, Board, Entity, Event, State, Table, Unit

E = TypeVar("E", bound=Entity)
Amount = Code["Battle", int]  # Gives ten-thousandths.
Condition = Code["Battle", bool]
Effect = Code["Battle", None]


class Rejected(Exception):
    """A command that changes nothing. `reason` is as in RULES.md, and the message may add a fault to it."""

    def __init__(self, reason: str, fault: str = "") -> None:
        super().__init__(f"{reason}: {fault}" if fault else reason)
        self.reason = reason


def checked(value: int | ErrorValue, origin: str) -> int:
    """Reject the command on an error value. `origin` is its attribute, or the path of its amount."""
    if isinstance(value, str):
        raise Rejected("formula", f"{origin} gives {value}")
    return value


@dataclass(slots=True)
class Signal:
    """What a callback is told. `unit` is whom it concerns, if anyone, and `other` is the other party."""

    point: str
    unit: int | None = None
    other: int | None = None
    amount: int = 0
    flags: Sequence[str] = ()
    dealt: bool = False


class Battle:
    def __init__(self, rules: Rules["Battle"], state: State) -> None:
        self.rules = rules
        self.time = state["time"]
        self.round = state["round"]
        self.next_id = state["nextId"]
        self.units = _by_id(state["units"])
        self.containers = _by_id(state["containers"])
        self.areas = _by_id(state["areas"])
        self.periodics = _by_id(state["periodics"])
        self.projectiles = _by_id(state["projectiles"])
        self.tables: dict[Table, dict[int, Any]] = {name: getattr(self, name) for name in TABLES}

        self.cause = 0
        self.signals: list[Signal] = []  # One for each callback that is running, innermost last.
        self.closing: int | None = None  # The area that is being removed.
        self._first_event = state["nextEvent"]
        self._events: list[Event] = []
        self._effects = 0

    def state(self) -> State:
        tables = {name: {str(key): entity for key, entity in self.tables[name].items()} for name in TABLES}
        next_event = self._first_event + len(self._events)
        counters = {"time": self.time, "round": self.round, "nextId": self.next_id, "nextEvent": next_event}
        return cast(State, {**counters, **tables, "events": self._events})

    def living(self, unit_id: int | None) -> Unit | None:
        unit = None if unit_id is None else self.units.get(unit_id)
        return unit if unit and unit["alive"] else None

    def run(self, effects: Sequence[Effect], board: Board) -> None:
        """Run a list of effects on its own copy of the board."""
        board = board.copy()
        for effect in effects:
            self._effects += 1
            if self._effects > self.rules.limits.effects:
                raise Rejected("effects")
            effect(self, board)

    def log(self, kind: str, subject: int = 0, **note: object) -> Event:
        if len(self._events) == self.rules.limits.events:
            raise Rejected("events")
        number = self._first_event + len(self._events)
        event: Event = {"n": number, "time": self.time, "cause": self.cause, "type": kind, "id": subject}
        if note:
            event["note"] = note
        self._events.append(event)
        return event

    def create(self, kind: str, table: Table, entity: Entity) -> None:
        """Add an object whose id is `next_id`."""
        if sum(map(len, self.tables.values())) == self.rules.limits.objects:
            raise Rejected("objects")
        self.tables[table][entity["id"]] = entity
        self.next_id += 1
        self.log(kind, entity["id"]).update({"add": table, "set": dict(entity)})

    def update(self, kind: str, entity: Entity, changes: Mapping[str, object], **note: object) -> None:
        cast(dict[str, object], entity).update(changes)
        self.log(kind, entity["id"], **note)["set"] = dict(changes)

    def delete(self, kind: str, table: Table, entity: Entity) -> None:
        del self.tables[table][entity["id"]]
        self.log(kind, entity["id"])["drop"] = table


def _by_id(table: Mapping[str, E]) -> dict[int, E]:
    """Copy a table in ascending order of id, whatever order its keys were saved in."""
    return {key: table[str(key)].copy() for key in sorted(map(int, table))}
