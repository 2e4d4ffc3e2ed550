"""Checks that several processes of one implementation all give the same results."""

from dataclasses import replace
from typing import Self

from ..comparison.outcomes import agree, divergence
from ..core.cases import Case, Outcome
from ..core.failure import Baseline, Cause, Failure
from ..execution.playback import Playback
from ..execution.tracing import measure
from ..project.suite import Suite
from ..session.session import Session
from ..transport.connection import Connection
from ..transport.protocol import REPLY_BYTES, AdapterFault

FULL_SET = 6
"""Enough processes that a result which varies seldom comes out the same in all."""

_UNSEEDED_OR_LEAKED = Cause(
    "unseeded",
    "Something that the seed does not fix, or that survives from one case to the next",
    "The same case gives different results when it is run again. The adapter cannot be restarted, which "
    "would tell the two apart.",
    "Look for a global or static field that a case changes, the engine's own random generator, or a clock.",
    family=True,
)


class RepeatabilityCheck:
    """Runs a case in several processes of one implementation, to see whether they all agree.

    It is a context manager. A process keeps its hash seed, so the same few serve for any number of cases.
    """

    def __init__(
        self, session: Session, suite: Suite, name: str, count: int, locale: str | None = None
    ) -> None:
        self.state_bytes = 0
        """The size of the last case's states."""
        self._session = session
        self._suite = suite
        self._name = name
        self._locale = locale
        self._channel = session.channel(name)
        self._connections: list[Connection] = []
        self.grow_to(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._connections:
            connection.close()

    def grow_to(self, count: int) -> None:
        """Add processes until there are `count`."""
        missing = range(count - len(self._connections))
        self._connections += [self._session.connect(self._name, self._locale) for _ in missing]

    def variety(self, case: Case) -> int:
        """How many different results the processes give."""
        return len(self._distinct(case))

    def disagreement(self, case: Case, variety: int = 2) -> Failure | None:
        """A failure that shows how two processes differ, if there are at least `variety` results in all."""
        outcomes = self._distinct(case)
        if len(outcomes) < variety:
            return None
        first = 0 if self._is_traceable(case) else len(case.commands)
        failure = divergence(self._suite, self._name, case, outcomes[0], outcomes[1], first)
        failure = replace(failure, kind="nondeterminism", against=Baseline.FIRST_RUN)
        if not self._channel.restartable:
            message = f"is not repeatable: run again, it {failure.message}"
            return replace(failure, message=message, cause=_UNSEEDED_OR_LEAKED)
        return replace(failure, message=f"is not repeatable: in another fresh process it {failure.message}")

    def steady_disagreement(self, case: Case, variety: int) -> Failure | None:
        """A `disagreement` that shows twice in a row, since among many candidates one shows it by luck."""
        return self.disagreement(case, variety) and self.disagreement(case, variety)

    def _is_traceable(self, case: Case) -> bool:
        return self.state_bytes * len(case.commands) < REPLY_BYTES

    def _outcome(self, connection: Connection, case: Case) -> Outcome:
        playback, last = Playback(connection, case), len(case.commands)
        return playback.states(0, last) if self._is_traceable(case) else playback.outcome(last)

    def _side_by_side(self, case: Case) -> list[Outcome]:
        for connection in self._connections:
            connection.start()
        # All get the same requests, or something that leaks between cases would set them apart.
        self.state_bytes = max(measure(connection, case)[1] for connection in self._connections)
        return [self._outcome(connection, case) for connection in self._connections]

    def _in_turn(self, case: Case) -> list[Outcome]:
        """Where there is room for one process at a time, each ends before the next begins."""
        with self._connections[0] as connection:
            self.state_bytes = measure(connection, case)[1]
        outcomes = []
        for connection in self._connections:
            with connection:
                outcomes.append(self._outcome(connection, case))
        return outcomes

    def _distinct(self, case: Case) -> list[Outcome]:
        try:
            outcomes = self._in_turn(case) if self._channel.exclusive else self._side_by_side(case)
        except AdapterFault:
            self.__exit__()
            return []
        distinct: list[Outcome] = []
        for outcome in outcomes:
            if not any(agree(self._suite, other, outcome, self._name) for other in distinct):
                distinct.append(outcome)
        return distinct
