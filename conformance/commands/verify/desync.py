"""A desync from the field: which client went wrong, at which tick and, where it can be replayed, in what."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...core.lines import CutOff
from ...core.report import Failure, Report, Result, Status
from ...corpus.recordings import Recording
from ...corpus.recordings.ticks import Tick
from ...render.wording import counted
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .blame import first_divergence
from .match import Match

_NOT_REPRODUCED = (
    "No implementation here gives this client's digest, so the field cannot be named. Look for what differs "
    "on that machine: its build, its platform, or input that it received and the log does not hold."
)


@dataclass(frozen=True)
class _AsLogged(Recording):
    """The match's inputs, with one client's digests."""

    digests: Mapping[int, str]

    def ticks(self) -> Iterator[Tick]:
        # Only the last line of a tick is followed by its digest.
        lines = iter(super().ticks())
        line = next(lines, None)
        while line:
            tick, commands, _, _ = line
            try:
                line = next(lines, None)
            except InputError:
                yield tick, commands, None, None
                raise
            yield tick, commands, None if line and line[0] == tick else self.digests.get(tick), None


@dataclass(frozen=True)
class Client:
    name: str
    digests: Mapping[int, str]
    """By tick."""
    warnings: Sequence[str]


def read_clients(inputs: Recording, logs: Mapping[str, Path]) -> list[Client]:
    ticks: set[int] = set()
    with suppress(InputError):  # Checking the input log itself reports its damage.
        ticks.update(tick for tick, _, _, _ in inputs.ticks())
    return [_read_client(inputs, ticks, f"client {name}", path) for name, path in logs.items()]


def _read_client(inputs: Recording, ticks: set[int], name: str, path: Path) -> Client:
    digests, warnings = {}, []
    try:
        for tick, _, digest, _ in inputs.read_digest_log(path):
            if digest is not None:
                digests[tick] = digest
    except CutOff as error:  # A client that has gone wrong often crashes.
        warnings.append(error.message)
    if ticks.isdisjoint(digests):
        hint = "Check that both are of one match, and count its ticks alike."
        raise InputError(f"{shown(path)}: has no digest for any tick of {shown(inputs.path)}", hint)
    if others := sorted(digests.keys() - ticks):
        warnings.append(
            f"{shown(path)}: {counted(len(others), 'tick')} from tick {others[0]} on could not be checked, "
            "because the input log does not have them."
        )
    return Client(name, digests, warnings)


def judge_clients(session: Session, inputs: Recording, clients: Sequence[Client]) -> Report:
    """The reference replays the inputs, and a client whose digests leave it is the one that was wrong."""
    suite = inputs.suite
    parting = _first_parting(clients)
    with ExitStack() as stack:
        connections = [stack.enter_context(session.connect(name)) for name in session.participants(suite)]
        matches = [_replay(inputs, client, connections) for client in clients]
        found = [_failure(match, client) for match, client in zip(matches, clients, strict=True)]

    ticks = {failure and failure.tick for failure in found}
    if len(clients) > 1 and len(ticks) == 1 and (first := found[0]) and (first.tick or 0) < parting:
        return _unable_to_judge(matches[0], first, clients, parting)
    unexplained = parting < math.inf and not any(found)  # The input log ends before the clients part.
    results = (
        Result(client.name, suite.name, "incomplete" if unexplained else _status(match, failure), 1)
        for client, match, failure in zip(clients, matches, found, strict=True)
    )
    return Report(
        "",
        results=tuple(results),
        failures=tuple(filter(None, found)),
        notes=tuple(_parting_notes(clients, parting)),
    )


def _replay(inputs: Recording, client: Client, connections: Sequence[Connection]) -> Match:
    match = Match(_AsLogged(**vars(inputs), digests=client.digests), connections)
    match.play()
    return match


def _status(match: Match, failure: Failure | None) -> Status:
    if failure:
        return "failed"
    return "incomplete" if match.reference.stop else "partial" if match.reference.sampled else "passed"


def _failure(match: Match, client: Client) -> Failure | None:
    reference = match.reference
    if not (departure := reference.departure):
        return None
    step = departure.step or 0
    [digests], tick = departure.differences, match.script.tick_at(step)
    failure = replace(
        departure,
        implementation=client.name,
        message=f"leaves {reference.name} at tick {tick}",
        against=reference.name,
        differences=(replace(digests, expected=digests.actual, actual=digests.expected),),
        tick=tick,
        hint=departure.hint or _NOT_REPRODUCED,
        origin=shown(match.script.recording.path),
    )
    twin = max(match.followers, key=lambda follower: follower.left_at)
    with suppress(AdapterFault):  # Checking the input log itself reports a breakdown.
        if twin.left_at > step and (found := first_divergence(match, reference, twin, step)):
            begun = match.script.tick_at(found.step or 0)
            hint = f"{twin.name} gives this client's digests, and these fields are its own at tick {begun}."
            message = f"{failure.message}, as {twin.name} does here"
            failure = replace(failure, aspect=found.aspect, differences=found.differences, log=found.log)
            return replace(failure, message=message, hint=hint)
    return failure


def _first_parting(clients: Sequence[Client]) -> float:
    """The first tick for which two clients logged different digests, or infinity."""
    pairs = combinations((client.digests for client in clients), 2)
    return min((tick for a, b in pairs for tick in a if b.get(tick, a[tick]) != a[tick]), default=math.inf)


def _parting_notes(clients: Sequence[Client], parting: float) -> Iterator[str]:
    if parting < math.inf:
        yield f"The clients' logs first differ from each other at tick {parting}."
    elif len(clients) > 1:
        yield "The clients' logs agree with each other at every tick that they share."


def _unable_to_judge(match: Match, first: Failure, clients: Sequence[Client], parting: float) -> Report:
    """The reference leaves clients that still agree with each other, so it is no judge of them."""
    assert match.reference.departure
    failure = replace(
        match.reference.departure,
        message=f"leaves every client at tick {first.tick}, where they agree with each other",
        tick=first.tick,
        origin=first.origin,
        hint=match.reference.departure.hint
        or "Check that the input log is whole, and replay it with the clients' release: --against REV.",
    )
    results = [Result(client.name, match.suite.name, "incomplete") for client in clients]
    return Report(
        "",
        results=(Result(failure.implementation, match.suite.name, "failed", 1), *results),
        failures=(failure,),
        notes=tuple(_parting_notes(clients, parting)),
    )
