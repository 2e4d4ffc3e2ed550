"""Plays the games of a search again on a counting process, to learn which code each of them runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..core.cases import Case
from ..core.values import Json
from ..execution.games import Game, Round
from ..execution.tracing import cut
from ..transport.protocol import AdapterFault, Request, Saved, items_a_reply
from .counter import CountingAdapter

_BRANCHES = ("statement", "branch")
_BYTES_OF_A_STEPS_POINTS = 4000
"""The room that a reply leaves for the points of each step, which is that of about a thousand."""

Listener = Callable[[Game, Sequence[int]], None]
"""A function that is told all the points that a game ran."""


class _Play(NamedTuple):
    case: Case
    fields: dict[str, Json]
    """The case as a request has it."""
    game: Game | None
    """None for a refusal."""


class BranchLog:
    """Keeps, for each branch of the reference that has run, the shortest case that ran it.

    A statement counts as a branch too. If the counting process breaks down, this learns no more, and the
    search goes on.
    """

    def __init__(self, adapter: CountingAdapter, suite: str, *, counts: bool) -> None:
        """With a reference that `counts` nothing, it asks for nothing."""
        self._adapter = adapter
        self._suite = suite
        self._shortest: dict[int, Case] = {}
        self._owed: tuple[Request, list[_Play], Listener] | None = None
        """The request whose reply has not been read yet, with its cases."""
        self.works = counts
        """Whether it has followed everything so far."""

    def follow(self, round_: Round, listener: Listener) -> None:
        """Start on a round's games, which the process plays while the search goes on.

        The `listener` hears of them when the next round is followed, or at `collect`.
        """
        self.collect()
        plays = [
            one for game in round_.games if not game.ran_away for one in self._plays(round_.config, game)
        ]
        if plays and self.works:
            request = Request(self._suite, round_.config, [one.fields for one in plays])
            with self._giving_up_on_a_fault():
                self._owed = self._adapter.send(request), plays, listener

    def collect(self) -> None:
        """Wait for the last round that was followed, and take in what it ran."""
        if self._owed:
            (request, plays, listener), self._owed = self._owed, None
            with self._giving_up_on_a_fault():
                for (case, _, game), run in zip(plays, self._adapter.receive(request), strict=True):
                    self._note(case, self._only_branches(run.rest))
                    if game:
                        listener(game, run.rest)

    def add(self, cases: Iterable[Case]) -> None:
        """Note the branches of some whole cases."""
        for case in cases:
            self._note(case, self.branches_of(case))

    def branches_of(self, case: Case) -> set[int]:
        """Return the branches that a case runs."""
        return {index for ran in self._lists(Request.of([case])) for index in ran}

    def games_beyond(self, covered: set[int], state_bytes: int) -> Iterator[tuple[Case, str]]:
        """Cases that run all the branches which are not `covered`, each with the place of one."""
        self.collect()
        # The longest go first, since they often run on their way what the others would be kept for.
        for index, whole in sorted(self._shortest.items(), key=self._by_length_and_place):
            if index not in covered and (case := self._up_to(whole, index, state_bytes)):
                covered |= self.branches_of(case)
                point = self._adapter.points[index]
                yield case, f"{self._adapter.path_of(point.file).name}:{point.line}"

    def _by_length_and_place(self, entry: tuple[int, Case]) -> tuple[int, str, int]:
        point = self._adapter.points[entry[0]]
        return -len(entry[1].commands), point.file, point.line

    def _up_to(self, case: Case, index: int, state_bytes: int) -> Case | None:
        """A case as far as the step that runs a branch. There is none if the branch is in `restore`."""
        size = items_a_reply(state_bytes + _BYTES_OF_A_STEPS_POINTS)
        for first in range(0, len(case.commands) + 1, size):
            request = Request.of([cut(case, first + size - 1)], trace=True, first=first)
            for step, ran in enumerate(self._lists(request), first):
                if index in ran:
                    return cut(case, min(step, first + size - 1))
        return None

    def _plays(self, config: Json, game: Game) -> Iterator[_Play]:
        """Give a game, and then the last command that was refused in it."""
        refused = [[*game.commands[: one.step], *one.commands] for one in game.refusals[-1:]]
        for commands, whole in ((list(game.commands), game), *((one, None) for one in refused)):
            case = Case(self._suite, config, game.seed, commands)
            if game.save and game.states:
                saved = Saved(game.states[0], case, game.first)
                yield _Play(case, {"state": saved, "commands": commands[game.first :]}, whole)
            else:
                yield _Play(case, {"seed": game.seed, "commands": commands}, whole)

    def _lists(self, request: Request) -> list[set[int]]:
        self.collect()
        if self.works:
            with self._giving_up_on_a_fault():
                [run] = self._adapter.play(request)
                return [self._only_branches(ran) for ran in (*run.steps, run.rest)]
        return []

    @contextmanager
    def _giving_up_on_a_fault(self) -> Iterator[None]:
        try:
            yield
        except AdapterFault:
            self.works = False

    def _only_branches(self, ran: Sequence[int]) -> set[int]:
        points = self._adapter.points
        return {index for index in ran if points[index].kind in _BRANCHES}

    def _note(self, case: Case, branches: Iterable[int]) -> None:
        for index in branches:
            if index not in self._shortest or len(case.commands) < len(self._shortest[index].commands):
                self._shortest[index] = case
