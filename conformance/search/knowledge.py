"""Holds what a search has learnt about a suite, which all of its parts share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy, deepcopy
from functools import lru_cache
from itertools import chain
from typing import Self

from ..core.values import Json, decoded, encoded
from ..generation.kinds import Kinds, listed_words
from ..generation.pool import Pool
from ..project.suite import Suite
from .archive import Archive, CellName
from .feedback import FEEDBACKS
from .gauges import gauges_of
from .guessing.guesser import Guesser
from .profiler import Profiler
from .rare_code import RareCode
from .routes import Route

_MOST_CHOICES = 6
"""How many of a config's choices make up its variant. Each further one multiplies the number of variants."""


class Knowledge:
    """The archives, the guesser and the profile of one suite's search.

    It depends only on the pool and on the games that were watched, so it is the same on any machine.
    """

    def __init__(self, suite: Suite, pool: Pool) -> None:
        self.suite = suite
        self.pool = pool
        self.kinds = Kinds.of(suite.command, chain(*pool.commands, pool.even_commands))
        self.guesser = Guesser(suite.command, self.kinds)
        self.profiler = Profiler()
        self.feedbacks = [feedback(suite) for feedback in FEEDBACKS]
        self.archives = {feedback.name: Archive() for feedback in self.feedbacks}
        self.rare_code = RareCode()
        """Empty unless the search is followed on a counting process, as that of `vectors` is."""
        self.offered: Counter[str] = Counter()
        """How often each kind of command has been among the legal moves."""
        self.stored: Sequence[Route] = ()
        """The routes that an earlier search left, parents first. No port has played them."""
        self._choices = listed_words(suite.config)
        self._drawn = lru_cache(maxsize=256)(self._sort_drawn)

    def fork(self) -> Self:
        """Return an independent copy. Its feedbacks keep only their archives, and it knows no code."""
        fork = copy(self)
        fork.guesser, fork.profiler, fork.offered = (
            self.guesser.fork(),
            deepcopy(self.profiler),
            self.offered.copy(),
        )
        fork.feedbacks = [type(feedback)(self.suite) for feedback in self.feedbacks]
        fork.archives = {name: archive.fork() for name, archive in self.archives.items()}
        fork.rare_code = RareCode()
        return fork

    def blank(self) -> Self:
        """Return a copy that reads states as this one now does, but has empty archives."""
        blank = copy(self)
        blank.guesser, blank.profiler = self.guesser.fork(), Profiler(self.profiler.profile)
        blank.feedbacks = [type(feedback)(self.suite) for feedback in self.feedbacks]
        blank.archives = {name: Archive() for name in self.archives}
        return blank

    @property
    def size(self) -> int:
        """How many cells have been found."""
        return sum(len(archive.cells) for archive in self.archives.values())

    def cells(self) -> set[CellName]:
        """Return the names of all the cells that have been found."""
        return {(name, cell) for name, archive in self.archives.items() for cell in archive.cells}

    def drawn(self, config: Json) -> Mapping[str, Sequence[Json]]:
        """Return the pool's commands for a config, by kind."""
        return self._drawn(encoded(config))

    def variant(self, config: Json) -> list[str]:
        """List the choices that a config makes among the words that its schema lists, as in `/env=lava`."""
        choices = gauges_of(config).items()
        return [f"{path}={one}" for path, one in choices if type(one) is str and one in self._choices][
            :_MOST_CHOICES
        ]

    def _sort_drawn(self, config: bytes) -> dict[str, list[Json]]:
        drawn: dict[str, list[Json]] = {}
        for command in (*self.pool.commands_for(decoded(config)), *self.pool.even_commands):
            drawn.setdefault(self.kinds(command), []).append(command)
        return drawn
