"""A loaded config (RULES.md, "Definitions"). It never changes, so any number of battles can share it.

It holds compiled code but never runs it, so it need not know what that code runs on: the type `B`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from ..formulas import Instance, Sheet
from .state import Board, Point, Values

B = TypeVar("B")
T = TypeVar("T")
Code = Callable[[B, Board], T]

SOCKETED = ("gem", "enhancement")


@dataclass(frozen=True, slots=True)
class Script(Generic[B]):
    """What a periodic or a projectile runs later. A state names it by its path in the config."""

    effects: Sequence[Code[B, None]]
    condition: Code[B, bool] = lambda battle, board: True


@dataclass(frozen=True, slots=True)
class Ability(Generic[B]):
    aim: str
    cost: int
    cooldown: int
    range: int | None
    wind_up: int
    channel: int
    back_swing: int
    locked: bool
    values: Mapping[str, Code[B, int]]
    condition: Code[B, bool]
    effects: Sequence[Code[B, None]]


@dataclass(frozen=True, slots=True)
class Listener(Generic[B]):
    dealt: bool
    priority: int
    uses: int | None
    condition: Code[B, bool]
    effects: Sequence[Code[B, None]]


@dataclass(frozen=True, slots=True)
class Behaviour(Generic[B]):
    """What containers and areas have in common: a lifetime and callbacks."""

    duration: int | None
    clock: str
    interval: int | None
    values: Mapping[str, Code[B, int]]
    listeners: Mapping[str, Listener[B]]


@dataclass(frozen=True, slots=True)
class ContainerType(Generic[B]):
    kind: str
    reapply: str
    max_stacks: int
    add: Mapping[str, Code[B, int]]
    ratio: Mapping[str, Code[B, int]]
    override: Mapping[str, Code[B, int]]
    form: str | None
    tags: Sequence[str]
    behaviour: Behaviour[B]


@dataclass(frozen=True, slots=True)
class AreaType(Generic[B]):
    radius: int | None
    behaviour: Behaviour[B]


@dataclass(frozen=True, slots=True)
class UnitType:
    attributes: Values
    bare: Instance[int]  # Evaluated already, so a copy recomputes only what containers change.
    hp: int | None
    mana: int | None
    form: str | None
    tags: Sequence[str]
    abilities: Sequence[str]
    containers: Sequence[str]


@dataclass(frozen=True, slots=True)
class Placement:
    name: str
    at: Point
    team: int = 0


@dataclass(frozen=True, slots=True)
class Limits:
    effects: int
    events: int
    objects: int


@dataclass(frozen=True, slots=True)
class Rules(Generic[B]):
    sheet: Sheet[int]
    abilities: Mapping[str, Ability[B]]
    containers: Mapping[str, ContainerType[B]]
    areas: Mapping[str, AreaType[B]]
    units: Mapping[str, UnitType]
    roster: Sequence[Placement]
    terrain: Sequence[Placement]
    limits: Limits
    scripts: Mapping[str, Script[B]]
