"""Sending one request to several adapters, and comparing their replies."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from ..comparison.outcomes import agree, divergence
from ..core.cases import Case, Outcome
from ..core.failure import Baseline, Failure
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.protocol import AdapterFault, Answers, Reply, Request
from .hurrying import may_be_hurried, short_limit
from .isolation import isolate
from .mismatch import Mismatch
from .tally import Tally

MAX_FAULTS = 3
"""Crashes, hangs, protocol breaches and bloated replies after which a suite gives up on an adapter."""

_BLOAT = 4
_BLOAT_BYTES = 2**20
"""A wrong reply is bloated if it is this much over `_BLOAT` times the right one. Only a leak does that."""
_MISMATCHES_A_REQUEST = 2
"""More from one request would most likely show the same fault."""


class Comparator:
    """Runs requests on the adapters of one suite, and enters what it compares and what differs in a tally."""

    def __init__(
        self, suite: Suite, connections: Mapping[str, Connection], tally: Tally | None = None
    ) -> None:
        self.suite = suite
        self.connections = connections
        self.tally = tally or Tally()
        self._slowest_reply = 0.0
        self._hurried: dict[str, float] = {}
        """Those who get a short limit for now, each with its usual one."""

    @property
    def mismatches(self) -> list[Mismatch]:
        """The differences and breakdowns seen so far."""
        return self.tally.mismatches

    @property
    def faults(self) -> Counter[str]:
        """How often each implementation has broken down."""
        return self.tally.faults

    @property
    def active(self) -> list[str]:
        """The implementations that have not been given up on."""
        return [name for name in self.connections if self.faults[name] < MAX_FAULTS]

    def able_to(self, capability: str, names: Iterable[str]) -> list[str]:
        """Those that offer a capability. One that cannot start is left out, and its next request says why."""
        able = []
        for name in names:
            with suppress(AdapterFault):
                able += [name] * self.connections[name].hello().can(self.suite.name, capability)
        return able

    def restorers(self, names: Iterable[str]) -> list[str]:
        """Those that can go on from the reference's states."""
        suite = self.suite
        return [name for name in self.able_to("restore", names) if suite.may_restore(name, suite.reference)]

    def listers(self, names: Iterable[str]) -> list[str]:
        """Those whose legal moves are compared with the reference's."""
        comparable = self.suite.settings.whole_moves and self.able_to("moves", [self.suite.reference])
        return self.able_to("moves", names) if comparable else []

    @contextmanager
    def hurrying(self, names: Iterable[str]) -> Iterator[None]:
        """Give these a short limit, from the slowest reply so far, the reference's included."""
        chosen = {name: self.connections[name] for name in names}
        self._hurried = {name: one.timeout for name, one in chosen.items() if may_be_hurried(one)}
        try:
            yield
        finally:
            for name, usual in self._hurried.items():
                chosen[name].timeout = usual
            self._hurried = {}

    def blame(self, breakdown: Failure, origin: str) -> None:
        """Record a crash, a hang or a breach of the protocol."""
        self.mismatches.append(Mismatch(breakdown, origin))
        self.faults[breakdown.implementation] += 1

    def suspect(self, symptom: Failure, origin: str) -> None:
        """Keep a divergence that has just been seen, with the circumstances of its process."""
        assert symptom.case
        connection = self.connections[symptom.implementation]
        case = replace(symptom.case, before=connection.history.before(symptom.case), locale=connection.locale)
        self.mismatches.append(Mismatch(replace(symptom, case=case), origin))

    def run(
        self,
        request: Request,
        origin: str,
        names: Iterable[str] | None = None,
        case_of: Callable[[int], Case] | None = None,
    ) -> dict[str, Answers]:
        """Send a request to every active adapter at once. A case with no outcome has `None`.

        Adapters that answer with the same bytes share one `Reply`. `case_of` gives the case to record for a
        resumed one, which the request knows only as a state.
        """
        chosen = [name for name in self.active if names is None or name in names]
        faults: dict[str, AdapterFault] = {}
        replies: dict[str, Reply] = {}
        for name in chosen:
            self.connections[name].start()
        for name in chosen:
            try:
                self.connections[name].send(request)
            except AdapterFault as fault:
                faults[name] = fault
        for name in chosen:
            if name not in faults:
                try:
                    replies[name] = self._receive(name, request, next(iter(replies.values()), None))
                except AdapterFault as fault:
                    faults[name] = fault
        recovered = {
            name: self._recover(name, request, fault, origin, case_of or request.case)
            for name, fault in faults.items()
        }
        return {**replies, **recovered}

    def _receive(self, name: str, request: Request, known: Reply | None) -> Reply:
        connection, began = self.connections[name], time.monotonic()
        if name in self._hurried:
            connection.timeout = min(self._hurried[name], short_limit(self._slowest_reply))
        reply = connection.receive(request, known)
        self._slowest_reply = max(self._slowest_reply, time.monotonic() - began)
        return reply

    def compare_with_reference(self, request: Request, origin: str) -> Answers:
        """Run a request on all, count its cases, and return the reference's reply."""
        reference = self.suite.reference
        if request.moves:
            asked = [reference, *self.listers(self.active)]
            others = [name for name in self.active if name not in asked]
            replies = self.run(request, origin, asked) | self.run(
                replace(request, moves=False), origin, others
            )
        else:
            replies = self.run(request, origin)
        expected = replies.get(reference) or Answers([None] * len(request.cases))
        self.compare_replies(request, expected, replies, origin)
        self.tally.count(request, expected, {name: reply.answered for name, reply in replies.items()})
        return expected

    def compare_replies(
        self, request: Request, expected: Answers, replies: Mapping[str, Answers], origin: str
    ) -> None:
        """Hold replies to the reference's."""
        for name, reply in replies.items():
            if reply is expected or self.compare(
                name, request, expected.outcomes, reply.outcomes, origin=origin, against=self.suite.reference
            ):
                continue
            if expected.line:
                self.count_bloat(name, reply, len(expected.line))

    def count_bloat(self, name: str, wrong: Answers, expected_bytes: int) -> None:
        """A leak can make every reply larger than the last, and the run would then take hours."""
        if len(wrong.line) > _BLOAT * expected_bytes + _BLOAT_BYTES:
            self.faults[name] += 1

    def _recover(
        self, name: str, request: Request, fault: AdapterFault, origin: str, case_of: Callable[[int], Case]
    ) -> Answers:
        connection = self.connections[name]
        outcomes, failures = isolate(connection, request, fault, MAX_FAULTS - self.faults[name])
        for index, failure in failures:
            case = None if index is None else replace(case_of(index), locale=connection.locale)
            if case and failure.case:
                case = replace(case, before=failure.case.before)
            self.blame(replace(failure, case=case), origin)
        return Answers(outcomes)

    def compare(
        self,
        name: str,
        request: Request,
        expected: Sequence[Outcome | None],
        actual: Sequence[Outcome | None],
        *,
        origin: str,
        against: str | Baseline,
        case_of: Callable[[int], Case] | None = None,
    ) -> bool:
        """Record mismatches for the first outcomes that differ. True if all of them are there and agree."""
        found = 0
        for index, (wanted, got) in enumerate(zip(expected, actual, strict=True)):
            if wanted is None or got is None or agree(self.suite, wanted, got, name, self.tally.forgiven):
                continue
            case = (case_of or request.case)(index)
            origin_step = case.resume.step if case.resume and "state" in request.cases[index] else 0
            first = origin_step + request.first if request.trace else len(case.commands)
            connection = self.connections[name]
            before = connection.history.before(case, request, index)
            case = replace(case, before=before, locale=connection.locale)
            symptom = divergence(self.suite, name, case, wanted, got, first)
            self.mismatches.append(Mismatch(replace(symptom, against=against), origin))
            found += 1
            if found == _MISMATCHES_A_REQUEST:
                break
        return not found and all(actual)
