"""Searching the reference once, for the few cases from which every port is then checked."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from random import Random

from ...core.cases import Case
from ...core.report import Failure
from ...core.values import compact
from ...corpus.store import Vector
from ...generation.playing.games import Feature, Route
from ...generation.playing.player import Player, Round
from ...generation.playing.selection import best_cases
from ...generation.pool import FIXED_SEED, load_pool, starting_points
from ...project.suite import Suite
from ...session.comparator import Comparator
from ...session.isolation import failure_of
from ...session.loop import RunLoop
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from ..fuzz.rounds import RoundCheck

Choice = tuple[Case, str]
"""A case, and what it catches."""

_SEARCH_FACTOR = 6
_MOST_SECONDS = 300
"""Unless the suite sets its own count. It is there for a slow engine, whose user has not yet done so."""
_FIRST_CHECKPOINT = 12_000
_WORTHWHILE_GROWTH = 1.04
"""What doubling the effort must add to the archive for the search to go on."""
_COMMANDS_A_VECTOR = 5
"""On average, as a multiple of the suite's `commands`."""

_CHECKED_BYTES = 32 * 2**20
"""Roughly how much state `certify` should have to read for these vectors."""


class Search:
    """`known` are the vectors that there are already. Only what goes beyond them is chosen."""

    def __init__(
        self, session: Session, suite: Suite, reference: Connection, known: Sequence[Vector]
    ) -> None:
        self._suite = suite
        self._reference = reference
        self._player = Player(suite, load_pool(session, suite, FIXED_SEED, starting_points(known)))
        studied = self._player.study(reference, self._player.pool.examples)
        self._covered = {feature for route in studied for _, feature in route.finds}
        self._routes: list[Route] = []
        self._refusals: dict[tuple[str, str], Case] = {}
        self._state_bytes = 0
        self.notes: list[str] = []

    def consider(self, cases: Iterable[Case]) -> None:
        self._routes += self._player.study(self._reference, cases)

    def play(self, loop: RunLoop) -> list[Failure]:
        """Play until the effort is used up or finds little that is new. Returns the reference's breakdown."""
        suite, settings = self._suite, self._suite.settings
        effort = settings.search or settings.cases * settings.commands * _SEARCH_FACTOR
        played, rounds = 0, self._rounds()
        with loop.limited_to(None if settings.search else _MOST_SECONDS):
            while played < effort and not loop.late:
                try:
                    if (round_ := next(rounds, None)) is None:
                        break
                except AdapterFault as fault:
                    return [failure_of(fault, suite.reference, suite.name)]
                if round_.table.fault:
                    comparator = Comparator(suite, {suite.reference: self._reference})
                    RoundCheck(comparator, round_).games()
                    return [mismatch.unconfirmed() for mismatch in comparator.mismatches[:1]]
                self._take(round_)
                played += round_.effort
                loop.progress(f"searching {suite.name}: {played:,} of {effort:,} commands")
            if loop.late:
                fitting = max(played // settings.commands // _SEARCH_FACTOR * 2, 1)
                self.notes.append(
                    f"{suite.name}: the engine is slow, so the search stopped after {played:,} commands. "
                    f"To fit `vectors` and `certify` to it, set cases = {fitting} under [fuzz] in suite.toml."
                )
        return []

    def _rounds(self) -> Iterator[Round]:
        """They end once doubling the effort adds little, and so does a tour of other configs."""
        player, random = self._player, Random(self._suite.name)
        played, checkpoint, enough = 0, _FIRST_CHECKPOINT, 0.0
        while True:
            while played < checkpoint:
                yield (round_ := player.play_round(self._reference, random, self._suite.settings.cases))
                played += round_.effort
            if player.archive.finds <= enough:
                yield from player.tour(self._reference, random)
                if player.archive.finds <= enough:
                    return
            checkpoint, enough = 2 * played, player.archive.finds * _WORTHWHILE_GROWTH

    def choices(self) -> list[Choice]:
        count = self._suite.settings.generated
        refusals = [
            (case, f"A port that does not refuse {kind} with {code}")
            for (kind, code), case in islice(self._refusals.items(), max(count // 4, 1) if count else 0)
        ]
        return [*islice(self._games(count), count - len(refusals)), *refusals]

    def _games(self, count: int) -> Iterator[Choice]:
        steps = min(
            count * self._suite.settings.commands * _COMMANDS_A_VECTOR,
            _CHECKED_BYTES // (self._state_bytes + 1),
        )
        for case, features in best_cases(self._suite.name, self._routes, self._player.archive, self._covered):
            yield case, f"A fault in what few games reach: {'; '.join(map(_described, features[:3]))}"
            self._covered |= self._player.features(self._reference, case)
            if (steps := steps - len(case.commands) - 1) <= 0:
                return

    def _take(self, round_: Round) -> None:
        self._routes += round_.fruitful_routes
        self._state_bytes = (self._state_bytes * 9 + round_.table.state_bytes) // 10
        for game in round_.games:
            for refusal in (refusal for refusal in game.refusals if len(refusal.commands) <= 1):
                kind = f"a `{self._player.kinds(refusal.commands[0])}`" if refusal.commands else "a set-up"
                key = kind, str(refusal.outcome.error)
                if key not in self._refusals or refusal.step + 1 < len(self._refusals[key].commands):
                    commands = game.commands[: refusal.step] + refusal.commands
                    self._refusals[key] = Case(self._suite.name, game.config, game.seed, commands)


def _described(feature: Feature) -> str:
    return compact(feature if isinstance(feature, str) else " with ".join(feature))[1:-1][:100]
