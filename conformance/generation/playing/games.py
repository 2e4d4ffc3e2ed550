"""A game in play, and the way by which it came."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from ...core.cases import Outcome
from ...core.values import Json

Feature = str | tuple[str, str]
"""What the search tells games apart by: a fact, an event, or an event together with a fact."""

_HARMLESS_DETOUR = 60

GOAL = "(goal)"
"""Stands in place of a kind of command, in the event of reaching a goal."""


@dataclass(eq=False)
class Route:
    """A game without the commands that did nothing. It only ever grows, so positions can share it."""

    config: Json
    seed: Json
    commands: list[Json] = field(default_factory=list)
    finds: list[tuple[int, Feature]] = field(default_factory=list)
    """The features that it was among the first to reach, each after how many commands."""
    idle: list[tuple[int, Json]] = field(default_factory=list)
    """Commands that did nothing in circumstances that were new, each after how many commands."""
    saves: list[tuple[int, bytes]] = field(default_factory=list)
    """Some of its states as JSON, each after how many commands, for a reference that can restore them."""
    ended: bool = False
    """Whether nothing worked after its last command."""

    def branch(self, length: int) -> "Route":
        return Route(
            self.config,
            self.seed,
            self.commands[:length],
            [find for find in self.finds if find[0] <= length],
            [idle for idle in self.idle if idle[0] <= length],
            [save for save in self.saves if save[0] <= length],
        )

    def played(self, length: int) -> list[Json]:
        """The first `length` commands, with the idle ones back in their places."""
        places = [
            *((at, 0, one) for at, one in self.idle),
            *((at, 1, c) for at, c in enumerate(self.commands)),
        ]
        return [command for *place, command in sorted(places, key=lambda p: p[:2]) if place < [length, 1]]


@dataclass(frozen=True, eq=False)
class Position:
    route: Route
    length: int
    rare_facts: Sequence[str]
    event: str | None = None
    """The rarest event of the step that led here."""

    def is_a_detour_beside(self, shortest: "Position") -> bool:
        """A long way costs every game that goes on from it, and the shrinker too."""
        return self.length > 2 * shortest.length + _HARMLESS_DETOUR


@dataclass(frozen=True)
class Refusal:
    """Commands that the reference refused at a step of a game, and what it said."""

    step: int
    commands: list[Json]
    outcome: Outcome


@dataclass(eq=False)
class Game:
    """One case in the making. It begins with commands from an earlier game, whose states are not read."""

    config: Json
    seed: Json
    commands: list[Json]
    first: int
    """The step of the first of `states`."""
    save: tuple[int, bytes] | None = None
    """A step up to `first` and its state, from which the reference can begin."""
    states: list[Json] = field(default_factory=list)
    digest: str | None = None
    moves: list[Json] | None = None
    """The legal commands in the last state, where the suite can list them."""
    refusals: list[Refusal] = field(default_factory=list)
    restored_at: int | None = None
    """The last step at which the reference went on from a saved state."""

    @classmethod
    def at_end_of(cls, route: Route, *commands: Json) -> Self:
        played = [*route.commands, *commands]
        return cls(route.config, route.seed, played, len(played), route.saves[-1] if route.saves else None)

    def case(self, step: int | None = None) -> dict[str, Json]:
        """The protocol's case, up to a step."""
        return {"seed": self.seed, "commands": self.commands[:step]}

    def outcome(self, first: int, last: int) -> Outcome:
        """That of the case cut off at step `last` and traced from `first`."""
        if not self.states:
            return self.refusals[0].outcome
        digest = self.digest if last == len(self.commands) else None
        return Outcome(self.states[first - self.first : last + 1 - self.first], digest)
