"""Chooses which of a search's many games become vectors."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from random import Random

from ...core.cases import Case
from ...core.values import compact
from ...coverage.branches import BranchLog
from ...search.archive import CellName
from ...search.engine import Played, Search
from ...search.knowledge import Knowledge
from ...search.routes import Position
from ...search.selection import best_positions
from ...transport.connection import Connection

Choice = tuple[Case, str]
"""A case, and what it catches."""
_COMMANDS_A_VECTOR = 5
"""The vectors may average this multiple of the suite's `commands`.

More would reach deeper into a game, and make the files larger and every `certify` slower.
"""
_OVERHEAD_OF_A_VECTOR = 300
"""What a vector is taken to cost beside its commands, in commands.

A higher cost favours one long case over several short ones.
"""
_CHECKED_BYTES = 32 * 2**20
"""Roughly how much state `certify` may have to read for these vectors, so that large states get fewer."""


class VectorChooser:
    """Watches the rounds of a search, and then chooses the few games that are worth storing.

    It passes over the cells that `knowledge` has at the start, and the branches that the `known` cases take.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        reference: Connection,
        random: Random,
        known: Sequence[Case],
        branches: BranchLog,
    ) -> None:
        self._suite = knowledge.suite
        self._knowledge = knowledge
        self._reference = reference
        self._random = random
        self._known = known
        self._branches = branches
        self._counts = branches.works
        self._covered = knowledge.cells()
        self._refusals: dict[tuple[str, str], Case] = {}
        self._ordinary: list[Case] = []
        self._state_bytes = 0
        self.notes: list[str] = []

    def follow(self, played: Played) -> None:
        """Take note of a round's first ordinary game and its shortest refusals."""
        round_, settings = played.round, self._suite.settings
        from_the_start = [route for game, route in played.routes.items() if not game.first]
        for route in from_the_start[:1] if len(self._ordinary) < settings.generated else ():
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

    def choices(self) -> list[Choice]:
        """Choose the games that reach the most, and the shortest case for each kind of refusal."""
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


def _described(cell: CellName) -> str:
    return compact(cell[1])[1:-1][:100]
