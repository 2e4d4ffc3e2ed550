"""A game in play, and the round of games that it belongs to."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..core.cases import Outcome
from ..core.states import States
from ..core.values import Json
from ..transport.protocol import AdapterFault

_ORDINARY_STATE_BYTES = 3000
"""Up to this size, a state costs about as much as the request that brings it."""


class Save(NamedTuple):
    """The state at a step, from which an adapter that offers `restore` can go on."""

    step: int
    state: bytes


class Turn(NamedTuple):
    """What to add to a game: commands, or picks among the legal moves as the protocol defines them."""

    commands: Sequence[Json] = ()
    picks: Sequence[int] = ()
    traced: bool = True
    """Otherwise only the last state is read, and the steps before it are later compared by digest."""

    @property
    def length(self) -> int:
        """How many steps it adds at most."""
        return len(self.commands) + len(self.picks)


@dataclass(frozen=True)
class Refusal:
    """Commands that the reference refused at a step of a game, and what it said."""

    step: int
    commands: Sequence[Json]
    outcome: Outcome


@dataclass(eq=False)
class Game:
    """A case that is still growing. It may begin with commands whose steps an earlier game has compared."""

    seed: Json
    commands: list[Json] = field(default_factory=list)
    save: Save | None = None
    """A state among those first commands, which spares playing them all again."""
    first: int = field(init=False)
    """The step at which it begins, which is that of the first of `states`."""
    states: States = field(default_factory=States)
    """Every state up to the first turn that was not traced. There are none if its beginning was refused."""
    latest: States = field(default_factory=States)
    """The state after the last command, as a list of one."""
    digest: str | None = None
    moves: list[Json] | None = None
    """The legal commands after the last command, where the suite can list them."""
    listed: dict[int, bytes] = field(default_factory=dict)
    """By step, the legal commands after each turn, as JSON."""
    refusals: list[Refusal] = field(default_factory=list)
    restored_at: int | None = None
    """The last step at which the reference went on from a saved state."""
    ran_away: bool = False
    """Whether a double in its state is about to overflow, so that it must not go on."""

    def __post_init__(self) -> None:
        self.first = len(self.commands)

    @property
    def state(self) -> Json:
        """The state after the last command."""
        return self.latest[0]

    @property
    def state_bytes(self) -> int:
        """The length of that state's JSON."""
        return len(self.latest.texts[0]) if self.latest else 0

    @property
    def bulk(self) -> float:
        """How many ordinary states its own cost as much to read as: 1, or more."""
        return max(1, self.state_bytes / _ORDINARY_STATE_BYTES)

    @property
    def last_traced(self) -> int:
        """The step of the last of `states`."""
        return self.first + max(len(self.states) - 1, 0)

    def outcome(self, first: int, last: int) -> Outcome:
        """That of the case cut off at step `last` and traced from `first`."""
        if not self.states:
            return self.refusals[0].outcome
        digest = self.digest if last == len(self.commands) else None
        return Outcome(self.states[first - self.first : last + 1 - self.first], digest)


@dataclass(eq=False)
class Round:
    """Games that share a config, and so can share requests."""

    config: Json
    games: Sequence[Game]
    fault: AdapterFault | None = None
    """The reference's breakdown, if it had one. Each game then ends with the commands that it was given."""
    odd_numbers: bool = False
    """Whether some state may hold a number that cannot be compared."""
    replayed: int = 0
    """How many commands the reference has had to play again."""
    retried: bool = False
    """Whether a game went on after a refusal, which may have left a trace in it."""

    @property
    def commands(self) -> int:
        """How many its games added, with each refusal as one."""
        return sum(len(game.commands) - game.first + len(game.refusals) for game in self.games if game.states)

    @property
    def load(self) -> int:
        """Its commands and set-ups, with each large state that was read counted as several."""
        return self.commands + round(sum(1 + len(game.states) * (game.bulk - 1) for game in self.games))

    @property
    def state_bytes(self) -> int:
        """The size of the largest of its games' last states."""
        return max(game.state_bytes for game in self.games)
