"""Several processes of one implementation, which must all give the same results."""

from dataclasses import replace
from typing import Self

from ..comparison.outcomes import agree, divergence
from ..core.cases import Case, Outcome
from ..core.report import Baseline, Failure
from ..project.suite import Suite
from ..session.session import Session
from ..transport.connection import Connection
from ..transport.playback import Playback
from ..transport.protocol import REPLY_BYTES, AdapterFault
from ..transport.tracing import measure

FULL_SET = 6
"""Enough processes that a result which varies seldom comes out the same in all."""


class RepeatabilityCheck:
    """A context manager. A process keeps its hash seed, so the same few serve for any number of cases."""

    def __init__(
        self, session: Session, suite: Suite, name: str, count: int, locale: str | None = None
    ) -> None:
        self.state_bytes = 0
        self._session = session
        self._suite = suite
        self._name = name
        self._locale = locale
        self._connections: list[Connection] = []
        self.grow_to(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for connection in self._connections:
            connection.close()

    def grow_to(self, count: int) -> None:
        missing = range(count - len(self._connections))
        self._connections += [self._session.connect(self._name, self._locale) for _ in missing]

    def variety(self, case: Case) -> int:
        """How many different results the processes give."""
        return len(self._distinct(case))

    def disagreement(self, case: Case, variety: int = 2) -> Failure | None:
        """How two of the processes differ, if they give at least `variety` results in all."""
        outcomes = self._distinct(case)
        if len(outcomes) < variety:
            return None
        first = 0 if self._is_traceable(case) else len(case.commands)
        failure = divergence(self._suite, self._name, case, outcomes[0], outcomes[1], first)
        message = f"is not repeatable: in another fresh process it {failure.message}"
        return replace(failure, kind="nondeterminism", message=message, against=Baseline.FIRST_RUN)

    def steady_disagreement(self, case: Case, variety: int) -> Failure | None:
        """Twice in a row: among the many cases that shrinking tries, a tame one will pass once by luck."""
        return self.disagreement(case, variety) and self.disagreement(case, variety)

    def _is_traceable(self, case: Case) -> bool:
        return self.state_bytes * len(case.commands) < REPLY_BYTES

    def _distinct(self, case: Case) -> list[Outcome]:
        for connection in self._connections:
            connection.start()
        try:
            # All get the same requests, or something that leaks between cases would set them apart.
            self.state_bytes = max(measure(connection, case)[1] for connection in self._connections)
            playbacks, last = [Playback(one, case) for one in self._connections], len(case.commands)
            outcomes = [
                one.states(0, last) if self._is_traceable(case) else one.outcome(last) for one in playbacks
            ]
        except AdapterFault:
            for connection in self._connections:
                connection.close()
            return []
        distinct: list[Outcome] = []
        for outcome in outcomes:
            if not any(
                agree(self._suite, other.to_json(), outcome.to_json(), self._name) for other in distinct
            ):
                distinct.append(outcome)
        return distinct
