"""Reads a reference's random draws, and sends them to a replaying port with every case."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ..core.cases import Case, Outcome
from ..core.draws import Draws
from ..core.values import Json
from ..project.implementation import Implementation
from .connection import Connection
from .launcher import Launcher
from .protocol import SHORT, AdapterFault, Hello, Reply, Request, Saved

DrawSource: TypeAlias = Callable[[Sequence[Case]], Sequence[Draws]]
"""Gives the draws of each of some cases, which share a suite and a config."""


def recorded_draws(reference: Connection, cases: Sequence[Case]) -> list[Draws]:
    """The draws that an adapter makes in each case, or none if it does not offer `draws`."""
    if not reference.hello().can(cases[0].suite, "draws"):
        return [()] * len(cases)
    commands = max(len(case.commands) for case in cases)
    allowance = reference.timeout * commands / SHORT if commands > SHORT else 0
    request = replace(Request.of(cases), chance="record", allowance=allowance)
    return [outcome.draws for outcome in reference.ask(request).outcomes]


class LiveDraws:
    """Gets draws from the running reference, on a connection of its own that threads may share."""

    def __init__(self, launcher: Launcher, reference: Implementation) -> None:
        self._launcher = launcher
        self._reference = reference
        self._lock = threading.Lock()

    def __call__(self, cases: Sequence[Case]) -> list[Draws]:
        with self._lock:
            try:
                return recorded_draws(self._connection, cases)
            except AdapterFault as fault:
                fault.message = f"could not be given its draws, since {self._reference.name} {fault.message}"
                raise

    @cached_property
    def _connection(self) -> Connection:
        connection = Connection(self._launcher, self._reference)
        self._launcher.at_close.callback(connection.close)
        return connection


class _Stretch(NamedTuple):
    """The part of a game that one case of a request plays."""

    game: int
    """The place of the whole game in a list."""
    first: int
    last: int


class DrawSupplier:
    """Adds draws to the requests of one conversation, by working out which part of a game each case is."""

    def __init__(self, sources: Mapping[str, DrawSource]) -> None:
        self._sources = sources
        self._kept: dict[int, Case] = {}

    def supply(self, request: Request) -> tuple[Request, list[int]]:
        """The request as a replaying port gets it, and the step of its game at which each case begins."""
        games, stretches = self._placed(request)
        draws = self._sources[request.suite](games) if games else ()
        cases = [
            {**case, "draws": _part(draws[stretch.game], stretch, set_up="seed" in case)}
            for case, stretch in zip(request.cases, stretches, strict=True)
        ]
        return replace(request, cases=cases, chance="replay", lazy=False), [one.first for one in stretches]

    def _placed(self, request: Request) -> tuple[list[Case], list[_Stretch]]:
        """The games that a request plays, each from its seed, and the stretch of one that each case is."""
        games: list[Case] = []
        stretches = []
        places: dict[int, int] = {}
        for case in request.cases:
            if "seed" in case or "state" in case or case["game"] not in places:
                place = len(games)
                games.append(self._beginning(request, case))
            else:
                place = places[case["game"]]
            before = games[place].commands
            games[place] = replace(games[place], commands=[*before, *case["commands"]])
            stretches.append(_Stretch(place, len(before), len(games[place].commands)))
            if "game" in case:
                places[case["game"]], self._kept[case["game"]] = place, games[place]
        return games, stretches

    def _beginning(self, request: Request, case: Mapping[str, Json]) -> Case:
        """The game as it stands at a case's step 0."""
        if "seed" in case:
            return Case(request.suite, request.config, case["seed"], ())
        if "state" not in case:
            return self._kept[case["game"]]
        saved: Saved = case["state"]
        return Case(request.suite, request.config, saved.case.seed, saved.case.commands[: saved.step])


def _part(draws: Draws, stretch: _Stretch, *, set_up: bool) -> Draws:
    """A game that is taken up again has already made the draws of its step 0."""
    return draws[: stretch.last + 1] if set_up else [(), *draws[stretch.first + 1 : stretch.last + 1]]


class ReplayingConnection(Connection):
    """A connection to a port with `chance = "replay"`, which its callers use like any other.

    A case in which the port asks for other draws than the reference made has an outcome with a `misdraw`.
    """

    def __init__(
        self,
        launcher: Launcher,
        implementation: Implementation,
        sources: Mapping[str, DrawSource],
        locale: str | None = None,
    ) -> None:
        super().__init__(launcher, implementation, locale)
        self._supplier = DrawSupplier(sources)
        self._owed: dict[int, tuple[Request, list[int]]] = {}

    def hello(self) -> Hello:
        """The port's answer without `picks` and `retry`, whose commands are not known in advance."""
        hello = super().hello()
        offered = {suite: names - {"picks", "retry"} for suite, names in hello.capabilities.items()}
        return replace(hello, capabilities=offered)

    def send(self, request: Request) -> None:
        self._owed = {request.id: self._supplier.supply(request)}
        super().send(self._owed[request.id][0])

    def receive(self, request: Request, known: Reply | None = None) -> Reply:
        """The reply, always parsed: a line that equals another adapter's says nothing of the draws."""
        sent, firsts = self._owed.pop(request.id)
        reply = super().receive(sent)
        outcomes = [
            Outcome.of_misdraw(outcome.misdraw.later_by(first)) if outcome.misdraw else outcome
            for outcome, first in zip(reply.outcomes, firsts, strict=True)
        ]
        return replace(reply, outcomes=outcomes)
