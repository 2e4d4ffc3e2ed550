"""Chooses how much `vectors` and `certify` play, from the engine's speed.

Only this module reads the clock for that. The counts are stored, so later runs do not depend on the machine.
"""

import math
import time
from collections.abc import Callable
from random import Random

from ...corpus.memory import Counts
from ...project.suite import Suite
from ...search.engine import Search
from ...search.knowledge import Knowledge
from ...transport.connection import Connection

_SEARCH_SECONDS = 90
"""With drawing the pool and recording the vectors, `vectors` takes about two minutes."""
_MOST_SEARCHED = 3_000_000
"""The most commands of a search, which bounds the memory that a very quick engine's routes take."""
_SEARCH_FACTOR = 6
"""A suite that sets `cases` is searched for this many times their commands, since the search runs only once.
"""
_OVERTIME = 3
"""A stored count is chosen anew if it takes this many times too long, as when the rules have grown."""

_TRIAL_SECONDS = 5
"""How long the engine is timed. A longer trial gives a steadier count, and makes `vectors` slower."""
_CERTIFY_SECONDS = 50
"""How long `certify`'s games should take the reference and the search, on one core.

A port and the stored routes double it, and a second core halves it.
"""
_MOST_CASES = 20_000
"""The most games that `certify` is given, since a port may be far slower than the reference."""
_MOST_COMMANDS = 1_200_000
"""The same bound in commands, for a suite whose games are long."""
_MOST_CASES_ONCE_EXHAUSTED = 4000
"""The most games for a suite whose search ran out of new cells, where more games would mostly repeat others.
"""
_FEWEST_CASES = 16
"""Even the slowest engine gets this many games, so that several configs and seeds are tried."""


class SearchLimit:
    """The commands that a search may play: as the suite says, as stored, or as time allows."""

    def __init__(self, suite: Suite, earlier: Counts | None) -> None:
        settings = suite.settings
        most = settings.cases * settings.commands * _SEARCH_FACTOR if settings.cases else _MOST_SEARCHED
        self.earlier = earlier
        """The stored counts, for as long as they hold."""
        self.commands = settings.search or (earlier.search if earlier and not settings.cases else most)
        self._deadline = (
            math.inf
            if settings.search
            else time.monotonic() + _SEARCH_SECONDS * (_OVERTIME if earlier else 1)
        )

    def is_reached(self, played: int) -> bool:
        """Tell whether the search must stop. When time runs out, the limit becomes about what was played."""
        if time.monotonic() > self._deadline:
            self.commands, self.earlier, self._deadline = (
                min(self.commands, _round_number(played, math.ceil)),
                None,
                math.inf,
            )
        return played >= self.commands


def certify_size(
    knowledge: Knowledge, reference: Connection, earlier: Counts | None, *, exhausted: bool
) -> tuple[int, int]:
    """Choose how many games `certify` should play, and estimate their commands.

    A suite whose search was `exhausted` is small, and gets fewer games than there is time for.
    """
    settings = knowledge.suite.settings
    cases = settings.cases or (earlier and earlier.cases)
    if not cases:
        search, games, commands = Search(knowledge.fork(), reference, Random(0)), 0, 0
        began, most = time.monotonic(), _MOST_CASES_ONCE_EXHAUSTED if exhausted else _MOST_CASES
        while (seconds := time.monotonic() - began) < _TRIAL_SECONDS and games < most // 10:
            played = search.play_round(2 + games // 8, max(commands, settings.commands)).round
            games, commands = games + len(played.games), commands + played.commands
        fitting = min(most, games * _CERTIFY_SECONDS / seconds, games * _MOST_COMMANDS / max(commands, 1))
        cases = max(_FEWEST_CASES, _round_number(fitting, round))
    return cases, cases * settings.commands * 2


def _round_number(number: float, rounding: Callable[[float], int]) -> int:
    """Round to one of ten numbers in each power of ten, so that like machines mostly choose the same."""
    return int(float(f"{10 ** (rounding(10 * math.log10(max(number, 1))) / 10):.2g}"))
