"""Finding which case of a request brought an adapter down, without losing the others."""

import time
from dataclasses import replace

from ..core.cases import Case, Outcome
from ..core.failure import ENDLESS, Cause, Failure
from ..core.values import ABSENT, Json
from ..transport.connection import Connection
from ..transport.protocol import SHORT, AdapterFault, AdapterLost, ReplyTooLong, Request
from .playback import Playback

LONG_LINE_BYTES = 64 * 1024
"""The default limit of Go's `bufio.Scanner`, and of several other line readers."""

_LINE_LIMIT = Cause(
    "line-limit",
    "The adapter cannot read a line over 64 KiB",
    "It answers a short request, and fails on the same request padded past 64 KiB.",
    "Read lines of any length. In Go, use bufio.Reader or json.Decoder, or enlarge the Scanner's buffer.",
)


def failure_of(fault: AdapterFault, implementation: str, suite: str, case: Case | None = None) -> Failure:
    """The failure that reports an adapter's crash, hang or breach of the protocol."""
    silent = fault.kind == "timeout" and fault.message.startswith("did not reply")
    message = fault.message + (ENDLESS if silent else "")
    return Failure(
        implementation, suite, fault.kind, message, case=case, hint=fault.hint, stderr=fault.stderr
    )


def isolate(
    connection: Connection, request: Request, fault: AdapterFault, allowed: int
) -> tuple[list[Outcome | None], list[tuple[int | None, Failure]]]:
    """Run the cases of a failed request one by one, until `allowed` of them have failed.

    Returns an outcome for each case, `None` where there is none, and each failure with its case's index.
    """
    name = connection.implementation.name
    outcomes: list[Outcome | None] = [None] * len(request.cases)
    if isinstance(fault, AdapterLost):
        return outcomes, [(None, failure_of(fault, name, request.suite))] * allowed
    if len(request.line) > LONG_LINE_BYTES and _fails_on_long_lines(connection, request):
        failure = replace(failure_of(fault, name, request.suite), cause=_LINE_LIMIT)
        return outcomes, [(None, failure)] * allowed
    if len(request.cases) == 1 and not _may_have_asked_too_much(request, fault):
        return outcomes, [(0, failure_of(fault, name, request.suite))]

    failures: list[tuple[int | None, Failure]] = []
    started = time.monotonic()
    for index, case in enumerate(request.cases):
        try:
            outcomes[index] = _alone(connection, request, case, after_timeout=fault.kind == "timeout")
        except AdapterLost:
            break
        except AdapterFault as own_fault:
            failures.append((index, failure_of(own_fault, name, request.suite)))
            if len(failures) == allowed:
                break
    merely_slow = fault.kind == "timeout" and time.monotonic() - started > connection.timeout / 2
    excused = (merely_slow or isinstance(fault, ReplyTooLong)) and not connection.channel.lost
    if not (failures or excused):
        *before, last = map(request.case, range(len(request.cases)))
        together = replace(last, before=tuple(case for case in before if case.seed is not None))
        failures.append((len(before), failure_of(fault, name, request.suite, together)))
    return outcomes, failures


def _may_have_asked_too_much(request: Request, fault: AdapterFault) -> bool:
    [case] = request.cases
    slow = fault.kind == "timeout" and len(case["commands"]) > SHORT
    return _can_be_read_in_parts(request, case) and (
        slow or (isinstance(fault, ReplyTooLong) and request.trace)
    )


def _can_be_read_in_parts(request: Request, case: dict[str, Json]) -> bool:
    return ("seed" in case or "state" in case) and not request.moves and "digests" not in case


def _alone(
    connection: Connection, request: Request, case: dict[str, Json], *, after_timeout: bool
) -> Outcome:
    """The outcome of one case of a request, read in as many parts as it takes."""
    if not _can_be_read_in_parts(request, case):
        return connection.ask(request.with_cases([case])).outcomes[0]
    played = Case(request.suite, request.config, case.get("seed"), case["commands"])
    playback = Playback(connection, played, saved=case.get("state", ABSENT))
    last = len(played.commands)
    if after_timeout:
        playback.go_carefully(last)
    return playback.states(request.first, last) if request.trace else playback.outcome(last)


def _fails_on_long_lines(connection: Connection, request: Request) -> bool:
    def fails(padding: int) -> bool:
        cases = [{**request.cases[0], "commands": []}]
        try:
            connection.ask(Request(request.suite, request.config, cases, padding=padding))
        except AdapterFault:
            return True
        return False

    return not fails(0) and fails(LONG_LINE_BYTES)
