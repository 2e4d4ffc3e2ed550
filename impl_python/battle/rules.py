"""A loaded config (RULES.md, "Definitions"). It never changes, so any number of battles can share it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..formulas import Instance, Sheet
from .state import Board, Point, Values

if TYPE_CHECKING:
    from .battle import Battle

Amount = Callable[["Battle", Board], int]  # Gives ten-thousandths.
Condition = Callable[["Battle", Board], bool]
Effect = Callable[["Battle", Board], None]

SOCKETED = ("gem", "enhancement")


@dataclass(frozen=True, slots=True)
class Script:
    """What a periodic or a projectile runs later. A state names it by its path in the config."""

    effects: Sequence[Effect]
    condition: Condition = lambda battle, board: True


@dataclass(frozen=True, slots=True)
class Ability:
    aim: str
    cost: int
    cooldown: int
    range: int | None
    wind_up: int
    channel: int
    back_swing: int
    locked: bool
    values: Mapping[str, Amount]
    condition: Condition
    effects: Sequence[Effect]


@dataclass(frozen=True, slots=True)
class Listener:
    dealt: bool
    priority: int
    uses: int | None
    condition: Condition
    effects: Sequence[Effect]


@dataclass(frozen=True, slots=True)
class Behaviour:
    """What containers and areas have in common: a lifetime and callbacks."""

    duration: int | None
    clock: str
    interval: int | None
    values: Mapping[str, Amount]
    listeners: Mapping[str, Listener]


@dataclass(frozen=True, slots=True)
class ContainerType:
    kind: str
    reapply: str
    max_stacks: int
    add: Mapping[str, Amount]
    ratio: Mapping[str, Amount]
    override: Mapping[str, Amount]
    form: str | None
    tags: Sequence[str]
    behaviour: Behaviour


@dataclass(frozen=True, slots=True)
class AreaType:
    radius: int | None
    behaviour: Behaviour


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
class Rules:
    sheet: Sheet[int]
    abilities: Mapping[str, Ability]
    containers: Mapping[str, ContainerType]
    areas: Mapping[str, AreaType]
    units: Mapping[str, UnitType]
    roster: Sequence[Placement]
    terrain: Sequence[Placement]
    limits: Limits
    scripts: Mapping[str, Script]
