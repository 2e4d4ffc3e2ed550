"""Defines the interface that every policy implements."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import ClassVar

from ...core.values import Json
from ...execution.games import Turn
from ..budget import Shares
from ..knowledge import Knowledge
from ..observer import Observer
from ..routes import Opening


@dataclass(frozen=True)
class Situation:
    """What a policy is given, to play one game."""

    knowledge: Knowledge
    observer: Observer
    opening: Opening
    random: Random
    replays: bool
    """Whether every turn costs as much as the whole game so far."""


class Policy(ABC):
    """One way to choose commands. There is one object for each game, so that each can have its own style."""

    name: ClassVar[str]

    stepwise: ClassVar[bool] = False
    """Whether it looks at each state before it chooses. Otherwise many commands go in one request."""

    shares: ClassVar[Shares] = Shares(1, 1)
    """Its share of the effort for games that go on from a cell, beside the other policies."""

    plain_shares: ClassVar[Shares] = Shares(0, 0)
    """Its share of the effort for plain games from step 0."""

    lengths: ClassVar[Sequence[float]] = (1, 2, 2, 3, 4)
    """How many commands a game adds, as multiples of the suite's `commands`."""

    beside_the_way: ClassVar[float] = 1 / 16
    """It adds at least this share of the commands that lead to its start, which a port may play again."""

    guessed = False
    """Whether the last turn was of guesses, which are expected to fail often."""

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        self.game = situation.observer.game
        self.random = situation.random

    @cached_property
    def drawn(self) -> Mapping[str, Sequence[Json]]:
        """The pool's commands for this game's config, by kind."""
        return self.situation.knowledge.drawn(self.situation.observer.route.config)

    @classmethod
    def suits(cls, knowledge: Knowledge, *, lists_moves: bool) -> bool:
        """Tell whether this policy can play the suite, going by what is known so far."""
        return True

    @abstractmethod
    def turn(self, most: int) -> Turn:
        """Choose what to play next: at least one command or pick, and no more than `most`."""

    def note_scripted(self) -> None:  # noqa: B027
        """Take note that the next turn comes from the opening's script."""

    def loosen(self) -> None:  # noqa: B027
        """Drop this game's preferences among commands, since it is making no progress."""
