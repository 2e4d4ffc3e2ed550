"""Parses an adapter's replies. A reply that breaks the protocol raises `AdapterFault`, which says how."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypedDict

import msgspec

from ..core.cases import Outcome
from ..core.draws import Misdraw, first_misdraw
from ..core.parsing import BadJson, TooDeep, parse, require_shallow
from ..core.states import States
from ..core.values import MAX_DEPTH, Json, compact, normalised
from .protocol import AdapterFault, Hello, Reply, Request


def quoted(line: bytes) -> str:
    """The start of a line, in quotes, for an error message."""
    return repr(line[:160].decode(errors="replace")) + ("..." if len(line) > 160 else "")


def parse_hello(line: bytes) -> Hello | None:
    """The adapter's answer to `hello`, or `None` if the line is other output, such as a start-up banner."""
    try:
        fields = parse(line, keep_repeats=True)
    except BadJson as error:
        if line == b"{":
            raise _unreadable(line, error) from None
        return None
    if not isinstance(fields, dict) or not fields.keys() & {"protocol", "suites"}:
        return None
    if fields.get("protocol") != 1 or fields["protocol"] is True:
        raise AdapterFault("protocol", f"speaks protocol {compact(fields.get('protocol'))}, not 1")
    suites, capabilities = fields.get("suites"), fields.get("capabilities") or []
    own = fields.get("suiteCapabilities") or {}
    if not isinstance(own, dict):
        raise AdapterFault(
            "protocol", f'answered hello without an object in "suiteCapabilities": {quoted(line)}'
        )
    lists = [("suiteCapabilities", names or []) for names in own.values()]
    for name, names in (("suites", suites), ("capabilities", capabilities), *lists):
        if not isinstance(names, list) or not all(isinstance(item, str) for item in names):
            raise AdapterFault(
                "protocol", f'answered hello without a list of names in "{name}": {quoted(line)}'
            )
    words = (str(fields[key])[:80] for key in ("name", "version", "language") if fields.get(key))
    offered = {suite: frozenset([*capabilities, *(own.get(suite) or ())]) for suite in fields["suites"]}
    return Hello(offered, " ".join(words))


class _LazyResult(TypedDict, total=False):
    states: list[msgspec.Raw]
    error: Json
    detail: Json
    message: Json
    digest: Json
    digests: Json
    moves: Json
    picked: Json


class _LazyReply(TypedDict):
    id: Json
    results: list[_LazyResult]


_decode_lazily = msgspec.json.Decoder(_LazyReply).decode


def parse_reply(line: bytes, request: Request) -> Reply:
    """The outcomes in a reply. One that breaks the protocol raises `AdapterFault`."""
    if request.lazy:
        # A faulty line is parsed again in full below, which gives the better error message.
        with suppress(msgspec.MsgspecError, UnicodeDecodeError, RecursionError, TooDeep):
            return _lazy_reply(line, request)
    try:
        fields = parse(line, keep_repeats=True, keep_digits=True)
    except BadJson as error:
        raise _unreadable(line, error) from None
    if not isinstance(fields, dict) or not fields.keys() & {"id", "results"}:
        raise _stray(line)
    return _reply(fields, line, request)


def _lazy_reply(line: bytes, request: Request) -> Reply:
    if not line.isascii():
        line.decode()
    reply = _reply(_decode_lazily(line), line, request)
    for text in (text for one in reply.outcomes[-1:] for text in one.states[-1:]):
        require_shallow(b"[[[[%b]]]]" % text)  # As deep as it lies in the reply.
    return Reply([replace(one, states=States(list(one.states))) for one in reply.outcomes], line)


def _reply(fields: Json, line: bytes, request: Request) -> Reply:
    if fields.get("id") != request.id or fields["id"] is True:
        raise AdapterFault(
            "protocol", "replied with the wrong id", "Reply once to each request, with its id."
        )
    results = fields.get("results")
    if not isinstance(results, list) or len(results) != len(request.cases):
        count = len(results) if isinstance(results, list) else "no list of"
        message = f"gave {count} results for {len(request.cases)} cases"
        raise AdapterFault("protocol", message, "Give one result for each case, in order.")
    read = {None: _outcome, "record": _recorded, "replay": _replayed}[request.chance]
    return Reply(
        [read(result, case, request) for case, result in zip(request.cases, results, strict=True)], line
    )


def _outcome(result: Json, case: dict[str, Json], request: Request) -> Outcome:
    if type(result) is not dict:
        raise AdapterFault("protocol", f"gave a result that is not an object: {compact(result)[:80]}")
    if result.get("error") is not None:
        if type(result["error"]) is not str:
            raise AdapterFault("protocol", "gave an error code that is not a string")
        if not result["error"]:
            hint = 'Leave "error" out of an accepted case, or make it null. In Go, tag the field `omitempty`.'
            raise AdapterFault("protocol", "gave an empty error code", hint)
        return Outcome.from_json(result)
    states = result.get("states")
    if type(states) is not list:
        raise AdapterFault("protocol", 'gave a result with neither a list of "states" nor an "error"')
    picked = _commands(result, "picks", "picked") if "picks" in case else ()
    if len(picked) > len(case.get("picks", ())):
        raise AdapterFault("protocol", "picked more commands than it was given picks")
    wanted = len(case["commands"]) + len(picked) + 1 - request.first if request.trace else 1
    if len(states) != wanted:
        hint = "Give the last state when trace is false, and otherwise every state from step `from` on."
        raise AdapterFault("protocol", f"gave {len(states)} states where {wanted} were asked for", hint)
    digest = result.get("digest")
    if digest is not None and type(digest) is not str:
        raise AdapterFault("protocol", "gave a digest that is not a string")
    moves = _commands(result, "moves", "moves") if request.moves else None
    digests = _digests(result, len(case["digests"])) if "digests" in case else ()
    return Outcome(states, digest, moves=moves, digests=digests, picked=picked)


def _recorded(result: Json, case: dict[str, Json], request: Request) -> Outcome:
    outcome, draws = _outcome(result, case, request), _steps(result, "draws")
    if not all(type(one) is list and len(one) == 2 and type(one[0]) is str for step in draws for one in step):
        raise AdapterFault("protocol", 'gave something in "draws" that is not a label and a value')
    _require_every_step(draws, "draws", case, outcome)
    return replace(outcome, draws=normalised(draws) if any(draws) else ())


def _replayed(result: Json, case: dict[str, Json], request: Request) -> Outcome:
    """The harness compares the labels itself, so it does not rest on the port's word that they were right."""
    if type(result) is dict and (misdraw := _misdraw(result, case, request)):
        return Outcome.of_misdraw(misdraw)
    outcome = _outcome(result, case, request)
    _require_every_step(_steps(result, "drawn"), "drawn", case, outcome)
    return outcome


def _misdraw(result: Json, case: dict[str, Json], request: Request) -> Misdraw | None:
    drawn = _steps(result, "drawn")[: len(case["commands"]) + 1]
    if not all(type(label) is str for step in drawn for label in step):
        raise AdapterFault("protocol", 'gave something in "drawn" that is not a label')
    misdraw = first_misdraw(case["draws"], drawn, refused=result.get("error") is not None)
    if misdraw and request.trace and type(states := result.get("states")) is list:
        count = misdraw.step - request.first
        return replace(misdraw, states=states[:count]) if 0 < count <= len(states) else misdraw
    return misdraw


def _steps(result: Json, key: str) -> list[list[Json]]:
    steps: list[Json] = [[] if step in (None, {}) else step for step in _commands(result, "draws", key)]
    if not all(type(step) is list for step in steps):
        raise AdapterFault("protocol", f'gave something in "{key}" that is not the list of one step')
    return steps


def _require_every_step(steps: Sequence[Json], key: str, case: dict[str, Json], outcome: Outcome) -> None:
    if outcome.error is None and len(steps) != (wanted := len(case["commands"]) + 1):
        hint = "Give a list for step 0 and for each command, even where it is empty."
        raise AdapterFault("protocol", f'gave {len(steps)} lists in "{key}" for {wanted} steps', hint)


def _commands(result: Json, capability: str, key: str) -> list[Json]:
    commands = result.get(key, False)
    if commands in (None, {}):  # How Go and Lua write an empty list.
        return []
    if type(commands) is not list:
        raise AdapterFault("protocol", f'offers {capability}, but gave a result without a list of "{key}"')
    return commands


def _digests(result: Json, wanted: int) -> list[Json]:
    digests = result.get("digests")
    if type(digests) is not list or len(digests) != wanted:
        raise AdapterFault(
            "protocol", 'offers digests, but did not give one in "digests" for each step named'
        )
    return digests


def _stray(line: bytes) -> AdapterFault:
    hint = "Standard output is for replies alone. Print logs to standard error."
    return AdapterFault("protocol", f"wrote a line that is not a reply: {quoted(line)}", hint)


def _unreadable(line: bytes, error: BadJson) -> AdapterFault:
    if line == b"{":
        hint = "Write each reply on one line: turn off pretty-printing."
        return AdapterFault("protocol", "spread its reply over several lines", hint)
    if isinstance(error, TooDeep):
        return AdapterFault("protocol", f"replied with JSON nested past the limit of {MAX_DEPTH} levels")
    if not line.startswith(b'{"'):
        return _stray(line)
    near = line[max((error.offset or 0) - 30, 0) :][:60].decode(errors="replace")
    hint = "A reply is one line of UTF-8 JSON, without NaN, Infinity or a lone surrogate."
    return AdapterFault("protocol", f"replied with invalid JSON ({error.reason}) near {near!r}", hint)
