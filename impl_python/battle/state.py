"""The layout of a state (RULES.md, "State"). Everything here is plain JSON.

The value of a field is replaced, never changed in place, so states and events can share lists and objects.
"""

from typing import Literal, NotRequired, TypedDict

Point = list[int]
Values = dict[str, int]  # In ten-thousandths.
Table = Literal["units", "containers", "areas", "periodics", "projectiles"]
TABLES: tuple[Table, ...] = ("units", "containers", "areas", "periodics", "projectiles")


class Board(TypedDict):
    """The context of an effect."""

    caster: int | None
    target: int | None
    holder: int | None
    source: Point
    point: Point
    amount: int
    flags: list[str]
    stacks: int
    stored: Values


class Cast(TypedDict):
    type: Literal["cast"]
    ability: str
    target: int | None
    point: Point | None


class Move(TypedDict):
    type: Literal["move"]
    point: Point


class Stop(TypedDict):
    type: Literal["stop"]


Order = Cast | Move | Stop


class Entity(TypedDict):
    id: int


class Stats(TypedDict):
    attributes: Values
    form: str
    tags: list[str]


class Unit(Entity, Stats):
    name: str
    team: int
    at: Point
    alive: bool
    hp: int
    mana: int
    containers: list[int]  # Those that count, oldest first.
    areas: list[int]
    carrier: int | None
    expires: int | None
    ready: dict[str, int]
    order: Cast | Move | None
    queue: list[Order]
    phase: Literal["idle", "move", "windUp", "channel", "backSwing"]
    phaseEnds: int | None
    nextStep: int | None


class Lease(TypedDict):
    """The part of a container or an area that reapplying renews."""

    caster: int | None
    stored: Values
    expires: int | None
    lastRound: int | None


class Host(Entity, Lease):
    """Whatever has callbacks: a container or an area."""

    name: str
    nextPulse: int | None
    uses: dict[str, int]


class Container(Host):
    holder: int
    item: int | None
    stacks: int
    add: Values
    ratio: Values
    override: Values


class Area(Host):
    at: Point
    radius: int | None


class Periodic(Entity):
    script: str
    board: Board
    interval: int
    left: int | None
    channel: int | None
    nextPulse: int


class Projectile(Entity):
    script: str
    board: Board
    at: Point
    speed: int
    homing: int | None
    aim: Point | None
    radius: int
    cargo: int | None
    nextStep: int


class Event(TypedDict):
    n: int
    time: int
    cause: int
    type: str
    id: int
    add: NotRequired[Table]
    set: NotRequired[dict[str, object]]
    drop: NotRequired[Table]
    note: NotRequired[dict[str, object]]


class State(TypedDict):
    time: int
    round: int
    nextId: int
    nextEvent: int
    units: dict[str, Unit]
    containers: dict[str, Container]
    areas: dict[str, Area]
    periodics: dict[str, Periodic]
    projectiles: dict[str, Projectile]
    events: list[Event]


def empty_state() -> State:
    """Give the state before set-up."""
    return {
        "time": 0,
        "round": 0,
        "nextId": 1,
        "nextEvent": 1,
        "units": {},
        "containers": {},
        "areas": {},
        "periodics": {},
        "projectiles": {},
        "events": [],
    }
