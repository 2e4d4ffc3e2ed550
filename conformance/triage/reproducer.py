"""Runs one case on one implementation, beside the reference, and judges it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from ..comparison.outcomes import agree, divergence, unsound_state
from ..core.cases import Case, Outcome
from ..core.failure import Baseline, Failure
from ..core.forgiveness import ForgivenCounts
from ..core.values import ABSENT
from ..execution.isolation import failure_of
from ..execution.listing import MoveComparison
from ..execution.lockstep import Lockstep, is_better_by_digest
from ..execution.playback import Playback
from ..execution.tracing import measure
from ..project.suite import Suite
from ..session.session import Session
from ..transport.protocol import AdapterFault, Request, in_requests, items_a_reply
from .repeatability import FULL_SET, RepeatabilityCheck

_SCHEMA_CHECKED_BYTES = 200_000
"""Past this size, only the last of a run of states is validated, which costs more than playing them."""
_AFFORDABLE_ONCE_BYTES = 32 * 2**20
"""The most bytes of states to read for one look at a case. It is half of what a reply may hold."""
_BYTES_A_COMMAND = 50
"""A rough cost of a command whose state is not read, in bytes of state, so that it does not count as free."""


class Reproducer:
    """Holds connections to the reference and to one implementation, the subject, and compares cases on them.

    It is a context manager. The subject has a process of its own even when it is the reference.
    """

    def __init__(self, session: Session, suite: Suite, name: str) -> None:
        self.session = session
        self.suite = suite
        self.name = name
        self.reference = session.connect(suite.reference)
        self.subject = session.connect(name)
        self.forgiven = ForgivenCounts()
        self.sampled = False
        """Whether a look `in_full` could get only some of a case's digests or lists of moves."""
        self.state_bytes = 0
        """The size of the last case's states."""
        self.bytes_read = 0
        """What examining the last case cost, as the bytes of states that take as long to read."""
        self._went_by_digest = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.reference.close()
        self.subject.close()

    def examine(
        self, case: Case, *, fresh: bool = False, soundness: bool = True, in_full: bool = False
    ) -> Failure | None:
        """Run a case, and return the first thing that is wrong with it.

        `fresh` runs it in new processes, which is slow but cannot be swayed by earlier cases. `soundness`
        also holds states that agree to the suite's schema and invariants. `in_full`, for a case that a user
        gave, compares the digests, large states and lists of moves that are otherwise only sampled.
        """
        try:
            failure = (
                self._examine(case, fresh or bool(case.before), soundness)
                or self._other_moves(case, thorough=in_full)
                or (self._other_state_or_digest(case) if in_full else None)
            )
        except AdapterFault as fault:
            return failure_of(fault, fault.implementation or self.name, self.suite.name, case)
        if failure and failure.kind == "divergence":
            return _in_its_circumstances(replace(failure, against=self.suite.reference), case)
        return failure

    def outcomes(self, case: Case) -> tuple[Outcome, Outcome] | None:
        """Return every state from the reference and from the subject.

        The result is `None` if either breaks down, or if the states would not fit in a reply.
        """
        if len(case.commands) * self.state_bytes > _AFFORDABLE_ONCE_BYTES:
            return None
        if self.subject.locale != case.locale:
            self._restart_subject(case)
        try:
            [expected], [actual] = self.side_by_side(Request.of([case], trace=True))
        except AdapterFault:
            return None
        return expected, actual

    def side_by_side(self, request: Request) -> tuple[Sequence[Outcome], Sequence[Outcome]]:
        """Send a request to both sides at once, and return the reference's outcomes and the subject's."""
        try:
            self.reference.send(request)
            self.subject.send(request)
            expected = self.reference.receive(request)
        except AdapterFault:
            # The other side may owe a reply, which would be taken for the answer to the next request.
            self.reference.close()
            self.subject.close()
            raise
        return expected.outcomes, self.subject.receive(request, expected).outcomes

    def varies(self, case: Case) -> Failure | None:
        """Return a failure if the subject's last state differs from one fresh process to the next."""
        with RepeatabilityCheck(self.session, self.suite, self.name, FULL_SET, case.locale) as check:
            return check.disagreement(case)

    def _examine(self, case: Case, fresh: bool, soundness: bool) -> Failure | None:
        steps, self._went_by_digest = len(case.commands), False
        if fresh or self.subject.locale != case.locale:
            self._restart_subject(case)
        try:
            last, self.state_bytes = measure(self.reference, case)
        except AdapterFault as fault:
            return failure_of(fault, self.suite.reference, self.suite.name, case)
        self.bytes_read = self.state_bytes * (steps + 1)
        if fresh:
            self.reference.close()
            self.reference = self.session.connect(self.suite.reference)

        def inspect(outcome: Outcome, first: int) -> Failure | None:
            nonlocal last
            last = replace(outcome, states=outcome.states[-1:])
            return self._unsound(case, outcome, first) if soundness else None

        start, checksum = _first_step(case), self.suite.settings.checksum
        expected = Playback(self.reference, case, checksum=checksum, lazy=not fresh)
        if last.error is not None or case.before:
            # A refusal has no steps, and earlier cases must share a request with this one.
            first = max(start, steps + 1 - items_a_reply(self.state_bytes))
            wanted, got = expected.states(first, steps), self._run_subject(case, first)
            if not agree(self.suite, wanted, got, self.name, self.forgiven):
                return divergence(self.suite, self.name, case, wanted, got, first)
            failure = inspect(wanted, first)
        else:
            actual = self._playback(case, checksum, lazy=not fresh)
            lockstep = Lockstep(self.suite, expected, actual, inspect, self.forgiven)
            if self._goes_by_digest(last, steps - start, fresh):
                self._went_by_digest, failure = True, lockstep.by_digests(start, steps)
                self.bytes_read = expected.bytes_read + steps * _BYTES_A_COMMAND
                return failure and replace(failure, case=case)
            expected.state_bytes = self.state_bytes
            failure = lockstep.by_states(start, steps)
        return replace(failure, case=case) if failure else self._untraced(case, last, fresh)

    def _other_moves(self, case: Case, *, thorough: bool) -> Failure | None:
        """The first step at which the lists of legal moves differ, where both sides give them."""
        comparison = MoveComparison(self.suite, self.reference, self.subject)
        if not comparison.is_possible:
            return None
        saved = next(iter(self._saved(case).states), ABSENT) if case.resume else ABSENT
        failure = comparison.first_difference(case, saved, thorough=thorough)
        self.sampled |= comparison.sampled
        return failure

    def _other_state_or_digest(self, case: Case) -> Failure | None:
        """The first difference in the states that were compared only by digest, or else in any digest."""
        if case.before:
            return None
        expected, actual = Playback(self.reference, case, lazy=True), self._playback(case, lazy=True)
        lockstep = Lockstep(self.suite, expected, actual, forgiven=self.forgiven)
        steps = _first_step(case), len(case.commands)
        failure = (lockstep.by_states(*steps) if self._went_by_digest else None) or lockstep.by_every_digest(
            *steps
        )
        self.sampled |= expected.sampled or actual.sampled
        return failure

    def _goes_by_digest(self, last: Outcome, steps: int, fresh: bool) -> bool:
        # A run in fresh processes is made once, and so can afford far more states than a shrinker can.
        return (
            all(self.session.can(name, self.suite, "digests") for name in (self.suite.reference, self.name))
            and is_better_by_digest(self.suite, last, steps)
            and not (fresh and steps * self.state_bytes < _AFFORDABLE_ONCE_BYTES)
        )

    def _untraced(self, case: Case, expected: Outcome, fresh: bool) -> Failure | None:
        if fresh:
            self._restart_subject(case)
        actual = self._run_subject(case, None)
        if agree(self.suite, expected, actual, self.name):
            return None
        failure = divergence(self.suite, self.name, case, expected, actual, len(case.commands))
        return replace(
            failure,
            kind="nondeterminism",
            message=f"{failure.message}, but only when untraced",
            against=Baseline.TRACED,
        )

    def _unsound(self, case: Case, outcome: Outcome, first: int) -> Failure | None:
        name, states = self.suite.reference, outcome.states
        every = self.state_bytes * len(states) < _SCHEMA_CHECKED_BYTES
        return unsound_state(self.suite, name, case, states, first, schema=every) or (
            None if every else unsound_state(self.suite, name, case, states[-1:], first + len(states) - 1)
        )

    def _restart_subject(self, case: Case) -> None:
        if self.subject.locale != case.locale or self.subject.history.before(case):
            self.subject.close()  # Otherwise it has played nothing, and is as fresh as a new one.
        self.subject.locale = case.locale
        self.subject.start()

    def _run_subject(self, case: Case, first: int | None) -> Outcome:
        """The states from step `first` on or, untraced, the last."""
        if case.before and not case.resume:
            requests = in_requests([*case.before, case], trace=first is not None, first=first or 0)
            replies = [self.subject.ask(request) for request in requests]
            return replies[-1].outcomes[-1]
        playback, last = self._playback(case), len(case.commands)
        return playback.outcome(last) if first is None else playback.states(first, last)

    def _playback(self, case: Case, checksum: Sequence[str] = (), *, lazy: bool = False) -> Playback:
        """The subject's playback of a case, which begins at the save if the case resumes."""
        if not case.resume:
            return Playback(self.subject, case, checksum=checksum, lazy=lazy)
        saved = self._saved(case)
        playback = Playback(self.subject, case, saved=next(iter(saved.states), None), checksum=checksum)
        playback.refusal = None if saved.error is None else saved
        return playback

    def _saved(self, case: Case) -> Outcome:
        assert case.resume
        if case.resume.saved_by == self.suite.reference:
            return Playback(self.reference, case, game=1).outcome(case.resume.step)
        with self.session.connect(case.resume.saved_by) as saver:
            return Playback(saver, case).outcome(case.resume.step)


def _first_step(case: Case) -> int:
    return case.resume.step if case.resume else 0


def _in_its_circumstances(failure: Failure, case: Case) -> Failure:
    """A divergence, with what it takes besides the commands added to its message."""
    if case.before:
        count = "another case" if len(case.before) == 1 else f"{len(case.before)} other cases"
        return replace(failure, kind="nondeterminism", message=f"{failure.message}, after {count}")
    if case.locale:
        return replace(
            failure, kind="nondeterminism", message=f"{failure.message}, in the locale {case.locale}"
        )
    if case.resume:
        saved = f"resumed from the state that {case.resume.saved_by} saved at step {case.resume.step}"
        return replace(failure, message=f"{failure.message}, {saved}")
    return failure
