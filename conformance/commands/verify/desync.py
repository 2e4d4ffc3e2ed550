"""Judging the digest logs of a match's clients: which went wrong, at which tick and in which field."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from itertools import chain, combinations
from pathlib import Path

from ...core.account import Account, Omission
from ...core.errors import InputError
from ...core.failure import Failure
from ...core.files import shown
from ...core.lines import CutOff
from ...core.report import Report, Result, Status
from ...core.values import Json, same
from ...corpus.recordings.ticks import Tick
from ...render.wording import counted
from ...session.omissions import sampled_digests
from ...session.session import Session
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .blame import first_divergence
from .match import Match
from .validating import ValidRecording

_NOT_REPRODUCED = (
    "No implementation here gives this client's digest, so the field cannot be named. Look for what differs "
    "on that machine: its build, its platform, or input that it received and the log does not hold."
)


@dataclass(frozen=True)
class Client:
    """One client's log of a match."""

    label: str
    """What the user called it."""
    source: str
    digests: dict[int, str] = field(default_factory=dict)
    """By tick, as are its `states`."""
    states: dict[int, Json] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """What the log holds that cannot be checked, each as the rest of a sentence about the file."""
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        """What stands for it in a report, beside the implementations."""
        return f"client {self.label}"


@dataclass(frozen=True)
class _AsLogged(ValidRecording):
    """The match's inputs, with one client's digests and states."""

    client: Client

    def ticks(self) -> Iterator[Tick]:
        digests, states = self.client.digests, self.client.states
        lines = iter(super().ticks())
        line = next(lines, None)
        if line and ((set_up := line[0] - 1) in digests or set_up in states):
            yield set_up, [], digests.get(set_up), states.get(set_up)
        while line:
            tick, commands, _, _ = line
            try:
                line = next(lines, None)
            except InputError:
                yield tick, commands, None, None
                raise
            if line and line[0] == tick:  # Only the last line of a tick is followed by its digest.
                yield tick, commands, None, None
            else:
                yield tick, commands, digests.get(tick), states.get(tick)


def read_clients(inputs: ValidRecording, logs: Mapping[str, Path]) -> list[Client]:
    """Read each client's log, and note what in it cannot be checked against the match's inputs."""
    for (first, one), (second, other) in combinations(logs.items(), 2):
        if one.exists() and other.exists() and one.samefile(other):
            raise InputError(
                f"the clients {first} and {second} have one log, {shown(one)}", "Give each its own."
            )
    ticks: set[int] = set()
    try:
        ticks.update(tick for tick, _, _, _ in inputs.ticks())
    except InputError:
        if not ticks:  # Otherwise, checking the input log itself reports its damage.
            raise
    # The tick before the first is the set-up.
    ticks.add(min(ticks, default=0) - 1)
    return [_read_client(inputs, ticks, Client(label, shown(path)), path) for label, path in logs.items()]


def _read_client(inputs: ValidRecording, ticks: set[int], client: Client, path: Path) -> Client:
    overwritten = []
    try:
        for tick, _, digest, state in inputs.read_digest_log(path):
            for kept, value in ((client.digests, digest), (client.states, state)):
                if value is not None:
                    overwritten += [] if same(kept.get(tick, value), value) else [tick]
                    kept[tick] = value
    except CutOff as error:  # A client that has gone wrong often crashes, and half a line holds nothing.
        client.notes.append(f"{error.message}.")
    if ticks.isdisjoint(client.digests):
        hint = "Check that both are of one match, and count its ticks alike."
        raise InputError(f"{client.source}: has no digest for any tick of {shown(inputs.path)}", hint)
    if others := sorted({*client.digests, *client.states} - ticks):
        count = counted(len(others), "tick")
        client.problems.append(f"has {count} from tick {others[0]} on that the input log does not have")
    if overwritten:
        client.problems.append(
            f"has lines for tick {overwritten[0]} that differ, and only the last was checked"
        )
    return client


def judge_clients(session: Session, inputs: ValidRecording, clients: Sequence[Client]) -> Report:
    """The reference replays the inputs, and a client whose digests differ from it was wrong."""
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
        account=Account(omissions=tuple(chain(*map(_omissions, matches, clients)))),
        notes=tuple(_parting_notes(clients, parting)),
    )


def _omissions(match: Match, client: Client) -> Iterator[Omission]:
    glimpse = "shows only one tick, and not the last" if match.evidence.is_a_glimpse else None
    for problem in filter(None, [*client.problems, match.evidence.shortfall or glimpse]):
        yield Omission("clients", client.label, f"{client.source} {problem}.", implementation=client.name)
    if match.reference.sampled:
        yield sampled_digests(match.suite, match.reference.name)


def _replay(inputs: ValidRecording, client: Client, connections: Sequence[Connection]) -> Match:
    match = Match(_AsLogged(**vars(inputs), client=client), connections)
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
    tick = match.script.tick_at(step)
    failure = replace(
        departure,
        implementation=client.name,
        message=f"leaves {reference.name} at tick {tick}",
        against=reference.name,
        # The log was the expected side of the replay, and is the actual side of the client's failure.
        differences=tuple(
            replace(one, expected=one.actual, actual=one.expected) for one in departure.differences
        ),
        tick=tick,
        hint=departure.hint or (_NOT_REPRODUCED if departure.aspect == "digest" else ""),
        origin=shown(match.script.recording.path),
    )
    # The port that agrees with the log for longest stands in for the client, and can name the fields.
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
    yield from (note for client in clients for note in client.notes)
    if parting < math.inf:
        yield f"The clients' logs first differ from each other at tick {parting}."
    elif len(clients) > 1:
        yield "The clients' logs agree with each other at every tick that they share."


def _unable_to_judge(match: Match, first: Failure, clients: Sequence[Client], parting: float) -> Report:
    """The reference differs from clients that still agree with each other, so it is no judge of them."""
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
