"""The messages of the adapter protocol, and the errors that an adapter can cause. `replies.py` parses."""

import itertools
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

from ..core.cases import Case, Outcome
from ..core.failure import Kind
from ..core.values import Json, compact, encoded, normalised

HELLO = b'{"op":"hello","protocol":1}\n'

REPLY_BYTES = 4 * 2**20
"""The size that a reply is planned for, far enough below the line limit to allow for states that grow."""

PICKS = 2**16
"""A pick is a number below this one, and chooses the legal move at that fraction of the list."""

SHORT = 100
"""An adapter must play this many commands within the timeout. A longer request may be honestly slow."""

_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_REQUEST_IDS = itertools.count(1)


class AdapterFault(Exception):
    """An adapter crashed, hung or broke the protocol."""

    def __init__(self, kind: Kind, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.hint = hint
        self.stderr = ""
        self.implementation = ""
        """Whose adapter it was, for callers that talk to several."""


class ReplyTooLong(AdapterFault):
    """A reply is over the limit for one line. The adapter is at fault only if the request cannot be split."""


class AdapterLost(AdapterFault):
    """An adapter that cannot be restarted is gone. The request at hand is not to blame."""


@dataclass(frozen=True)
class Hello:
    """An adapter's answer to `hello`: the suites that it offers, and its name and version."""

    capabilities: Mapping[str, frozenset[str]]
    """For each suite that the adapter offers, what it can do beyond running a case."""
    description: str

    @property
    def suites(self) -> Collection[str]:
        return self.capabilities.keys()

    def can(self, suite: str, capability: str) -> bool:
        """Whether the adapter has a capability for a suite."""
        return capability in self.capabilities.get(suite, ())


@dataclass(frozen=True, slots=True)
class Saved:
    """A saved state that a request's case starts from, with the game and the step that it was saved at.

    Only the state is sent. The rest tells which draws come next, so a replaying port needs it.
    """

    state: Json
    case: Case
    step: int


@dataclass(frozen=True)
class Request:
    """A `run` request. Its cases are in the protocol's form, since a fuzzer makes millions of them."""

    suite: str
    config: Json
    cases: Sequence[dict[str, Json]]
    trace: bool = False
    first: int = 0
    padding: int = 0
    moves: bool = False
    checksum: Sequence[str] = ()
    allowance: float = 0
    """Seconds to wait beyond the timeout, for work that is known to take them."""
    lazy: bool = False
    """Whether to leave the reply's states as text, since most of them will only be compared as that."""
    chance: Literal["record", "replay"] | None = None
    """Whether the adapter is to give its draws, or to take them from each case."""
    coverage: bool = False
    """Whether the adapter is to say which of its code each step ran."""
    id: int = field(default_factory=lambda: next(_REQUEST_IDS))

    @classmethod
    def of(cls, cases: Sequence[Case], *, trace: bool = False, first: int = 0) -> Self:
        """A request for cases that share a suite and a config."""
        played = [{"seed": case.seed, "commands": case.commands} for case in cases]
        return cls(cases[0].suite, cases[0].config, played, trace, first)

    def with_cases(self, cases: Sequence[dict[str, Json]]) -> Self:
        """A new request that asks the same of other cases."""
        return replace(self, cases=cases, id=next(_REQUEST_IDS))

    def case(self, index: int) -> Case:
        """One of the request's cases. It has no seed if it starts from a saved state or a kept game."""
        return Case(self.suite, self.config, self.cases[index].get("seed"), self.cases[index]["commands"])

    @cached_property
    def line(self) -> bytes:
        """The request as it is sent: one line of ASCII JSON."""
        fields = {"op": "run", "id": self.id, "suite": self.suite, "config": self.config, "trace": self.trace}
        if self.first:
            fields["from"] = self.first
        if self.padding:
            fields["padding"] = "." * self.padding
        if self.moves:
            fields["moves"] = True
        if self.checksum:
            fields["checksum"] = self.checksum
        if self.chance:
            fields["chance"] = self.chance
        if self.coverage:
            fields["coverage"] = True
        resumed = any("state" in case for case in self.cases)
        fields["cases"] = cases = [*map(_as_sent, self.cases)] if resumed else self.cases
        line = encoded(fields)
        if resumed and b".0" in line:  # One port may save 3 as 3.0, and another need not load that.
            line = encoded(fields | {"cases": normalised(cases)})
        return (line if line.isascii() else _NOT_ASCII.sub(_escaped, line)) + b"\n"


def _escaped(characters: re.Match[bytes]) -> bytes:
    return json.dumps(characters[0].decode())[1:-1].encode()


def _as_sent(case: dict[str, Json]) -> dict[str, Json]:
    return {**case, "state": case["state"].state} if isinstance(case.get("state"), Saved) else case


@dataclass(frozen=True)
class Answers:
    """The outcome of each case of a request, or `None` for one that an adapter broke down on."""

    outcomes: Sequence[Outcome | None]
    line: bytes = b""
    """Empty for answers that were pieced together after a breakdown."""

    @property
    def answered(self) -> int:
        """How many of the cases have an outcome."""
        return len(self.outcomes) if self.line else sum(map(bool, self.outcomes))


@dataclass(frozen=True)
class Reply(Answers):
    """An outcome for every case, and the line that held them."""

    outcomes: Sequence[Outcome]


def in_requests(cases: Sequence[Case], *, trace: bool, first: int) -> list[Request]:
    """The requests that play some cases in order, with `trace` and `first` for the last.

    Neighbours with one config share a request, because an engine may leak state through that object.
    """
    if first:
        return [
            *in_requests(cases[:-1], trace=False, first=0),
            Request.of(cases[-1:], trace=trace, first=first),
        ]
    groups = [
        list(group)
        for _, group in itertools.groupby(cases, key=lambda case: (case.suite, compact(case.config)))
    ]
    return [Request.of(group, trace=trace and group is groups[-1]) for group in groups]


def items_a_reply(item_bytes: int) -> int:
    """How many items of this size to ask for in one reply. Each takes 64 bytes at least, with its framing."""
    return max(1, REPLY_BYTES // max(item_bytes, 64))


def windows(steps: int, state_bytes: int) -> Iterator[tuple[int, int]]:
    """The first and last step of each request that reads a replay of this many commands."""
    size = items_a_reply(state_bytes)
    for first in range(0, steps + 1, size):
        yield first, min(first + size - 1, steps)
