"""Draws a style of play for each game, so that games differ in more than their single commands."""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from ...core.values import ABSENT, Json

_SHARE_OF_KINDS_OFF = 1 / 3
"""The share of the kinds that a game all but turns off. More would often leave out one that it needs."""
_HEAVIEST_KIND = 30
"""The other kinds weigh from 1 to this, so that one can dominate a game while the rest still occur."""
_WEIGHT_WHEN_OFF = 1e-4
"""It is above zero, so that a kind which is off is still played when nothing else is legal."""
_SHARE_OF_SWARMING_GAMES = 0.8
"""The share of games that weight their kinds. The rest play evenly, for faults that need every kind."""
_SHARE_FAVOURING_RARE_KINDS = 0.6
"""The share of games that favour kinds which are seldom legal. The rest play more as a usual game goes."""
_SHARE_OF_RESTLESS_GAMES = 0.7
"""The share of games that avoid what they have tried in like states.

The rest may repeat it, as counters need.
"""
_ECHO_ODDS = (0, 0, 0.3, 0.6, 0.95)
"""A game's odds of repeating or reversing a recent command. They range from never to nearly always."""
_ECHO_PERIODS = (1, 1, 2, 2, 3, 4)
"""How many commands back an echo looks. Four is a move and its reverse by each of two players."""
LONGEST_ECHO = max(_ECHO_PERIODS)

_AFTER_A_TRY = 0.6
"""A kind's weight is multiplied by this after each new command, so that other kinds get their turn."""
_AFTER_A_REPEAT = 0.1
"""The factor after a repeated command is far lower, since the kind may have little left to try."""
_LEAST_WEIGHT = 1e-9
"""It keeps those products from reaching zero, at which no kind could be drawn."""
_MOST_REPEATS = 3
"""After this many draws of commands that were tried, one is played anyway, since there may be no other."""
_REMEMBERED_COMMANDS = 40
"""How many tried commands are kept for a state. Each draw is compared with all of them."""


def swarm_weight(random: Random) -> float:
    """Draw a choice's weight for a whole game: nearly zero, or else uneven.

    This is known as swarm testing.
    """
    return _WEIGHT_WHEN_OFF if random.random() < _SHARE_OF_KINDS_OFF else _HEAVIEST_KIND ** random.random()


class PlayStyle:
    """One game's random preferences: the weights of the kinds, and how much it repeats itself."""

    def __init__(self, random: Random, *, unusual: bool) -> None:
        """An `unusual` game has no weights or echoes, and always favours rare kinds."""
        self._random = random
        self._swarms = not unusual and random.random() < _SHARE_OF_SWARMING_GAMES
        self.favours_rare = unusual or random.random() < _SHARE_FAVOURING_RARE_KINDS
        self.echo = 0 if unusual else random.choice(_ECHO_ODDS)
        """How often it repeats or reverses a recent command."""
        self._period = random.choice(_ECHO_PERIODS)
        self._restless = random.random() < _SHARE_OF_RESTLESS_GAMES
        self._weights: dict[str, float] = {}
        self._tries: dict[frozenset[str], TriedCommands] = {}

    def loosen(self) -> None:
        """Stop weighting kinds and echoing commands."""
        self._swarms, self.echo = False, 0

    def weight(self, kind: str) -> float:
        """Return this game's weight for a kind of command."""
        if not self._swarms:
            return 1
        return self._weights.get(kind) or self._weights.setdefault(kind, swarm_weight(self._random))

    def tries(self, facts: Sequence[str]) -> "TriedCommands":
        """Return what the game has tried where these facts hold, or nothing if it does not keep track."""
        return (
            self._tries.setdefault(frozenset(facts), TriedCommands()) if self._restless else TriedCommands()
        )

    def echoes(self, played: Sequence[Json], tag: str | None) -> list[Json]:
        """List a recent command and its reverse, which may fill a counter or bring a position back."""
        if len(played) < self._period:
            return []
        command = played[-self._period]
        return [*_reversed(command, tag), command][:: self._random.choice((1, 1, -1))]


class TriedCommands:
    """The commands that were tried in states with the same facts, so that the next can be another."""

    def __init__(self) -> None:
        self._appeal: dict[str, float] = {}
        self._tried: list[Json] = []

    def choose(self, weights: Mapping[str, float], draw: Callable[[str], Json], random: Random) -> Json:
        """Draw a command of a kind chosen by weight, or `ABSENT` if `draw` gives that for every kind."""
        appeal, repeats = self._appeal, 0
        left = {kind: weight * appeal.get(kind, 1) for kind, weight in weights.items()}
        while left:
            [kind] = random.choices([*left], [*left.values()])
            if (command := draw(kind)) is ABSENT:
                del left[kind]
                continue
            repeated = command in self._tried
            factor = _AFTER_A_REPEAT if repeated else _AFTER_A_TRY
            appeal[kind] = max(appeal.get(kind, 1) * factor, _LEAST_WEIGHT)
            if not repeated or (repeats := repeats + 1) == _MOST_REPEATS:
                self._tried = [command, *self._tried[:_REMEMBERED_COMMANDS]]
                return command
            left[kind] *= factor
        return ABSENT


def _reversed(command: Json, tag: str | None) -> list[Json]:
    """The command with its first two arguments of one type exchanged, as `from` and `to` would be."""
    keys = [key for key in command if key != tag] if type(command) is dict else []
    for index, first in enumerate(keys):
        for second in keys[index + 1 :]:
            if type(command[first]) is type(command[second]):
                return [{**command, first: command[second], second: command[first]}]
    return []
