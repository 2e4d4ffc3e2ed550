"""Runs the one long search of the reference, from whose games the vectors are chosen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from ...comparison.outcomes import unsound_state
from ...core.cases import Case
from ...core.failure import Failure
from ...corpus.memory import Counts, Memory
from ...corpus.store import Vector
from ...coverage.branches import BranchLog
from ...coverage.counter import CountingAdapter, can_count
from ...execution.checks import check_round
from ...execution.comparator import Comparator
from ...execution.games import Game, Round
from ...execution.isolation import failure_of
from ...execution.tracing import cut
from ...generation.pool import FIXED_SEED, load_pool, starting_points
from ...project.suite import Suite
from ...search.engine import Search
from ...search.knowledge import Knowledge
from ...search.memory import recall, remember
from ...search.routes import Route
from ...session.loop import Progress
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .choosing import Choice, VectorChooser
from .counts import SearchLimit, certify_size

EarlyCheck = Callable[[Sequence[Case]], list[Failure]]
"""A function that runs the checks of finished vectors on a few cases, and returns the failures."""

_EARLY_GAMES = 4
"""How many games get the early check. One alone might miss a fault that depends on the config or seed."""
_EARLY_COMMANDS = 50
"""The first few games are checked this far at once.

That takes little time, and shows most references that are not repeatable before the search has spent minutes
on them.
"""
_ROUNDS_CHECKED_FOR_NUMBERS = 50
"""A fraction at an ignored path makes every round a suspect, and reading all their states is slow."""
_FIRST_CHECKPOINT = 20_000
"""After this many commands, and each time that they double, the search asks whether to go on.

Sooner would judge it on too little play, and later would keep the user of a tiny game waiting.
"""
_WORTHWHILE_SHARE = 0.03
"""The search goes on if its cells have grown by this share since the last checkpoint.

It is low, since stopping too soon loses faults, and going on loses only time.
"""
_WORTHWHILE_CELLS = 8
"""This many new cells are always enough, since a few rare finds are a tiny share of a large archive."""
_FEWEST_GAMES = 200
"""The search plays at least this many games, since fewer try too few configs to show that nothing is left."""

_STORED_SHARE_OF_GAMES = 0.35
"""The share of `certify`'s games that may replay stored routes. The rest is left for new games."""
_STORED_SHARE_OF_COMMANDS = 0.3
"""The same share of its commands, so that a few long routes cannot use them up."""


class VectorSearch:
    """A search of one suite's reference for new vectors, which go beyond the `known` ones."""

    def __init__(
        self,
        session: Session,
        suite: Suite,
        reference: Connection,
        known: Sequence[Vector],
        counter: CountingAdapter,
    ) -> None:
        self._branches = BranchLog(counter, suite.name, counts=can_count(session, suite, suite.reference))
        self._suite = suite
        self._reference = reference
        self._knowledge = Knowledge(suite, load_pool(session, suite, FIXED_SEED, starting_points(known)))
        self._random = Random(f"{FIXED_SEED}/{suite.name}")
        self._search = Search(self._knowledge, reference, self._random, compared=False)
        self._search.study(self._knowledge.pool.examples)
        quick = [vector.case for vector in known if not vector.deep]
        self._chooser = VectorChooser(self._knowledge, reference, self._random, quick, self._branches)
        self.memory: Memory | None = None
        """What later runs should start from."""
        self._notes: list[str] = []
        self.interrupted = False
        self._first_games: list[Case] = []
        self._suspects = 0
        self._played = 0

    def adopt(self, cases: Sequence[Case], memory: Memory | None) -> None:
        """Use these cases in place of a search's own games, and add them to an earlier search's memory."""
        self._search.study(cases)
        self._branches.add(cases)
        if memory:
            recall(knowledge := Knowledge(self._suite, self._knowledge.pool), memory)
            Search(knowledge, self._reference, self._random).study(cases)
            commands = sum(len(route.commands) for route in memory.routes)
            commands += sum(len(case.commands) for case in cases)
            routes = len(memory.routes) + len(cases)
            self.memory = remember(
                knowledge, memory.counts, commands=commands, routes=routes, lessons=bool(memory.lessons)
            )

    def play(self, earlier: Counts | None, check_early: EarlyCheck, progress: Progress) -> list[Failure]:
        """Play until the count is used up, little is new, or Ctrl-C says that it is enough.

        Returns the reference's breakdown, or what would keep its vectors from being written, once it shows.
        """
        suite, knowledge, limit = self._suite, self._knowledge, SearchLimit(self._suite, earlier)
        try:
            if failures := self._play_rounds(limit, check_early, progress):
                return failures
            self._branches.collect()
            progress(f"timing {suite.name}")
            cases, commands = certify_size(
                knowledge,
                self._reference,
                limit.earlier,
                exhausted=self._played < limit.commands and not self.interrupted,
            )
        except AdapterFault as fault:
            return [failure_of(fault, suite.reference, suite.name)]
        self.memory = remember(
            knowledge,
            Counts(limit.commands, cases),
            commands=int(commands * _STORED_SHARE_OF_COMMANDS),
            routes=int(cases * _STORED_SHARE_OF_GAMES),
            lessons=not self._search.lists_moves,
        )
        searched = f"{suite.name}: searched {self._played:,} commands."
        self._notes.append(f"{searched} `certify` will play {cases:,} games.")
        return []

    def choices(self) -> list[Choice]:
        """Choose the cases that are to become vectors, from all that were played or adopted."""
        return self._chooser.choices()

    @property
    def notes(self) -> list[str]:
        """The lines that tell the user how much was searched, and what the chosen cases miss."""
        return [*self._notes, *self._chooser.notes]

    def _play_rounds(self, limit: SearchLimit, check_early: EarlyCheck, progress: Progress) -> list[Failure]:
        suite, knowledge = self._suite, self._knowledge
        games, checkpoint, enough = 0, _FIRST_CHECKPOINT, 0.0
        try:
            while not limit.is_reached(self._played):
                latest = self._search.play_round(2 + games // 32, max(self._played, suite.settings.commands))
                round_ = latest.round
                if (
                    failures := self._breakdown(round_)
                    or self._odd_number(round_)
                    or self._checked_early(round_, check_early)
                ):
                    return failures
                self._chooser.follow(latest)
                self._branches.follow(round_, partial(self._note_points, latest.routes))
                self._played, games = self._played + round_.load, games + len(round_.games)
                progress(f"searching {suite.name}: {self._played:,} commands, {knowledge.size:,} cells")
                if self._played >= checkpoint:
                    if knowledge.size <= enough and games >= _FEWEST_GAMES:
                        break
                    checkpoint = 2 * self._played
                    enough = knowledge.size + min(knowledge.size * _WORTHWHILE_SHARE, _WORTHWHILE_CELLS)
        except KeyboardInterrupt:
            if not self._played:
                raise
            self.interrupted = True
            self._reference.close()  # It may owe a reply.
        return []

    def _note_points(self, routes: Mapping[Game, Route], game: Game, points: Sequence[int]) -> None:
        if game in routes:
            self._knowledge.rare_code.note(routes[game], points)

    def _breakdown(self, round_: Round) -> list[Failure]:
        if not round_.fault:
            return []
        comparator = Comparator(self._suite, {self._suite.reference: self._reference})
        check_round(comparator, round_, thorough=False)
        return [mismatch.unconfirmed() for mismatch in comparator.mismatches[:1]]

    def _odd_number(self, round_: Round) -> list[Failure]:
        """A fraction may first show at the end of a game, which the first games need not reach."""
        self._suspects += round_.odd_numbers
        suspect = round_.odd_numbers and self._suspects <= _ROUNDS_CHECKED_FOR_NUMBERS
        for game in round_.games if suspect else ():
            case = Case(self._suite.name, round_.config, game.seed, game.commands)
            for states, first in ((game.states, game.first), (game.latest, len(game.commands))):
                if found := unsound_state(
                    self._suite, self._suite.reference, case, states, first, schema=False
                ):
                    return [replace(found, case=cut(case, found.step or 0), origin="the search")]
        return []

    def _checked_early(self, round_: Round, check_early: EarlyCheck) -> list[Failure]:
        """Once, as soon as a few games have reached a state."""
        if len(self._first_games) >= _EARLY_GAMES:
            return []
        self._first_games += [
            Case(self._suite.name, round_.config, game.seed, game.commands[:_EARLY_COMMANDS])
            for game in round_.games
            if game.latest
        ]
        return check_early(self._first_games) if len(self._first_games) >= _EARLY_GAMES else []
