"""Searching the reference once, for the few cases from which every port is then checked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from random import Random

from ...comparison.outcomes import unsound_state
from ...core.cases import Case
from ...core.report import Failure
from ...core.values import compact
from ...corpus.memory import Counts, Memory
from ...corpus.store import Vector
from ...coverage.branches import BranchLog
from ...coverage.counter import CountingAdapter, can_count
from ...execution.checks import check_round
from ...execution.comparator import Comparator
from ...execution.games import Round
from ...execution.isolation import failure_of
from ...execution.tracing import cut
from ...generation.pool import FIXED_SEED, load_pool, starting_points
from ...project.suite import Suite
from ...search.archive import CellName
from ...search.engine import Played, Search
from ...search.knowledge import Knowledge
from ...search.memory import recall, remember
from ...search.routes import Position
from ...search.selection import best_positions
from ...session.loop import Progress
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .counts import SearchLimit, certify_size

Choice = tuple[Case, str]
"""A case, and what it catches."""

Rehearsal = Callable[[Sequence[Case]], list[Failure]]
"""Holds a few cases to all that the finished vectors must keep to."""

_REHEARSED_GAMES = 4
_REHEARSED_COMMANDS = 50
_ROUNDS_CHECKED_FOR_NUMBERS = 50
"""A fraction at an ignored path makes every round a suspect, and reading all their states is slow."""
_FIRST_CHECKPOINT = 20_000
_WORTHWHILE_SHARE = 0.03
_WORTHWHILE_CELLS = 8
"""Doubling the commands must add this share to the archives, or this many cells, for the search to go on."""
_FEWEST_GAMES = 200
"""Fewer have tried too few configs to show that there is nothing left to find."""
_COMMANDS_A_VECTOR = 5
"""On average, as a multiple of the suite's `commands`."""
_OVERHEAD_OF_A_VECTOR = 300
"""In commands. It weighs one long case against several short ones."""
_CHECKED_BYTES = 32 * 2**20
"""Roughly how much state `certify` should have to read for these vectors."""

_STORED_SHARE_OF_GAMES = 0.25
_STORED_SHARE_OF_COMMANDS = 0.2
"""Of what `certify` plays, how much may go to the routes that this search stores."""


class VectorSearch:
    """`known` are the vectors that there are already. Only what goes beyond them is chosen."""

    def __init__(
        self,
        session: Session,
        suite: Suite,
        reference: Connection,
        known: Sequence[Vector],
        counter: CountingAdapter,
    ) -> None:
        self._counts = can_count(session, suite, suite.reference)
        self._branches = BranchLog(counter, suite.name, counts=self._counts)
        self._known = [vector.case for vector in known if not vector.deep]
        self._suite = suite
        self._reference = reference
        self._knowledge = Knowledge(suite, load_pool(session, suite, FIXED_SEED, starting_points(known)))
        self._random = Random(f"{FIXED_SEED}/{suite.name}")
        self._search = Search(self._knowledge, reference, self._random, compared=False)
        self._search.study(self._knowledge.pool.examples)
        self._covered = self._knowledge.cells()
        self._refusals: dict[tuple[str, str], Case] = {}
        self._ordinary: list[Case] = []
        self._state_bytes = 0
        self.memory: Memory | None = None
        """What later runs should start from."""
        self.notes: list[str] = []
        self.interrupted = False
        self._first_games: list[Case] = []
        self._suspects = 0
        self._played = 0

    def adopt(self, cases: Sequence[Case], memory: Memory | None) -> None:
        """Take these cases for those that it has found, and add them to the memory of an earlier search."""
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

    def play(self, earlier: Counts | None, rehearse: Rehearsal, progress: Progress) -> list[Failure]:
        """Play until the count is used up, little is new, or Ctrl-C says that it is enough.

        Returns the reference's breakdown, or what would keep its vectors from being written, once it shows.
        """
        suite, knowledge, limit = self._suite, self._knowledge, SearchLimit(self._suite, earlier)
        try:
            if failures := self._play_rounds(limit, rehearse, progress):
                return failures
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
        self.notes.append(f"{searched} `certify` will play {cases:,} games.")
        return []

    def _play_rounds(self, limit: SearchLimit, rehearse: Rehearsal, progress: Progress) -> list[Failure]:
        suite, knowledge = self._suite, self._knowledge
        games, checkpoint, enough = 0, _FIRST_CHECKPOINT, 0.0
        try:
            while not limit.is_reached(self._played):
                latest = self._search.play_round(2 + games // 32, max(self._played, suite.settings.commands))
                round_ = latest.round
                if (
                    failures := self._breakdown(round_)
                    or self._odd_number(round_)
                    or self._rehearsed(round_, rehearse)
                ):
                    return failures
                self._take(latest)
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

    def _rehearsed(self, round_: Round, rehearse: Rehearsal) -> list[Failure]:
        """Once, as soon as a few games have reached a state."""
        if len(self._first_games) >= _REHEARSED_GAMES:
            return []
        self._first_games += [
            Case(self._suite.name, round_.config, game.seed, game.commands[:_REHEARSED_COMMANDS])
            for game in round_.games
            if game.latest
        ]
        return rehearse(self._first_games) if len(self._first_games) >= _REHEARSED_GAMES else []

    def choices(self) -> list[Choice]:
        count = self._suite.settings.generated
        refusals = [
            (case, f"A port that does not refuse {kind} with {code}")
            for (kind, code), case in islice(self._refusals.items(), max(count // 4, 1) if count else 0)
        ]
        games = list(islice(self._games(count), count - len(refusals)))
        return self._with_every_branch(games, refusals) if self._counts else [*games, *refusals]

    def _with_every_branch(self, games: Sequence[Choice], refusals: Sequence[Choice]) -> list[Choice]:
        """Adds a game for each branch that is missed, in place of the last that have none of their own."""
        log, steps = self._branches, _CHECKED_BYTES // (self._state_bytes + 1)
        kept = [(choice, log.branches_of(choice[0])) for choice in games]
        covered = set().union(*map(log.branches_of, (*self._known, *(case for case, _ in refusals))))
        added = []
        for case, place in log.games_beyond(covered.union(*(own for _, own in kept)), self._state_bytes):
            if (steps := steps - len(case.commands)) < 0:
                self.notes.append(
                    f"{self._suite.name}: some branches have no vector, since their games are too large."
                )
                break
            added.append((case, f"A fault in the branch at {place}, which no other vector takes"))
            covered |= log.branches_of(case)
        if not log.works:
            self.notes.append(
                f"{self._suite.name}: the counting process broke down, so a branch may have no vector."
            )
        for index in reversed(range(len(kept))):
            too_many = len(kept) + len(added) + len(refusals) > self._suite.settings.generated
            if too_many and kept[index][1] <= covered.union(*(own for _, own in kept[:index])):
                del kept[index]
            else:
                covered |= kept[index][1]
        return [*(choice for choice, _ in kept), *added, *refusals]

    def _games(self, count: int) -> Iterator[Choice]:
        """The rarest games, and then ordinary ones, since a simple game has few cells and yet many faults."""
        settings = self._suite.settings
        chosen: list[Case] = []
        steps = min(count * settings.commands * _COMMANDS_A_VECTOR, _CHECKED_BYTES // (self._state_bytes + 1))
        ordinary = (
            (case, "A fault that ordinary play shows") for case in self._ordinary if case not in chosen
        )
        for case, catches in chain(self._rarest_games(), ordinary):
            yield case, catches
            chosen.append(case)
            if (steps := steps - len(case.commands) - 1) <= 0:
                return

    def _rarest_games(self) -> Iterator[Choice]:
        for position, cells in best_positions(
            self._knowledge.archives, self._covered, overhead=_OVERHEAD_OF_A_VECTOR
        ):
            case = position.case(self._suite.name)
            yield case, f"A fault in what few games reach: {'; '.join(map(_described, cells[:3]))}"
            self._covered |= self._reached_by([case])

    def _reached_by(self, cases: Iterable[Case]) -> set[CellName]:
        """All that some cases reach, whether or not another has a shorter way there."""
        newcomer = self._knowledge.blank()
        Search(newcomer, self._reference, self._random).study(cases)
        return newcomer.cells()

    def _take(self, played: Played) -> None:
        round_, settings = played.round, self._suite.settings
        self._branches.follow(round_)
        for route in played.routes[:1] if len(self._ordinary) < settings.generated else ():
            case = Position(route, settings.commands).case(self._suite.name)
            self._ordinary += [case] if case.commands and case not in self._ordinary else []
        self._state_bytes = (self._state_bytes * 9 + round_.state_bytes) // 10
        for game in round_.games:
            for refusal in (refusal for refusal in game.refusals if len(refusal.commands) <= 1):
                kind = f"a `{self._knowledge.kinds(refusal.commands[0])}`" if refusal.commands else "a set-up"
                key = kind, str(refusal.outcome.error)
                if key not in self._refusals or refusal.step + 1 < len(self._refusals[key].commands):
                    commands = [*game.commands[: refusal.step], *refusal.commands]
                    self._refusals[key] = Case(self._suite.name, round_.config, game.seed, commands)


def _described(cell: CellName) -> str:
    return compact(cell[1])[1:-1][:100]
