"""Holding a variant of the reference to the vectors, until the first one that it fails."""

import time
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Literal, NamedTuple, TypeAlias

from ...core.errors import InputError
from ...core.failure import Failure
from ...corpus.store import Vector
from ...execution.comparator import Comparator
from ...execution.vectors import check_every_step, check_rollback, check_untraced
from ...project.implementation import Implementation
from ...project.suite import Suite
from ...transport.connection import Connection
from ...transport.launcher import Launcher
from ...transport.protocol import AdapterFault
from .mutant_main import LOAD_FAILURE

Verdict: TypeAlias = Literal["killed", "hung", "survived", "unreached", "unloadable"]


class TimedVector(NamedTuple):
    """A vector with the time that it took the reference."""

    suite: Suite
    vector: Vector
    seconds: float


def hang_limit(seconds: float) -> float:
    """How long to wait for what took the reference `seconds`. Generous: a false hang is a false kill."""
    return 2 + 10 * seconds


def first_failure(connection: Connection, suite: Suite, vector: Vector) -> Failure | None:
    """Check one vector as `certify` does: every step, the prefixes' digests, and resuming part-way."""
    restores = connection.hello().can(suite.name, "restore")
    comparator = Comparator(suite, {connection.implementation.name: connection})
    passed, saves = check_every_step(comparator, vector)
    if passed:
        passed = check_untraced(comparator, vector, passed, prefixes=True)
    if passed and restores:
        check_rollback(comparator, vector, saves, passed)
    return next((mismatch.unconfirmed() for mismatch in comparator.mismatches), None)


def time_vectors(connection: Connection, suite: Suite, vectors: Sequence[Vector]) -> list[TimedVector]:
    """Time each vector on a reference with no fault planted, which must pass them all."""
    trials = []
    problem = f"the reference, {suite.reference}, fails with no fault planted"
    try:
        connection.hello()
        for vector in vectors:
            started = time.monotonic()
            if failure := first_failure(connection, suite, vector):
                hint = failure.stderr or "`conformance certify` shows more."
                raise InputError(f"{problem}: on {suite.name} {vector.id} it {failure.message}", hint)
            trials.append(TimedVector(suite, vector, time.monotonic() - started))
    except AdapterFault as fault:
        raise InputError(f"{problem}: it {fault.message}", fault.stderr or fault.hint) from None
    return trials


class VectorQueue:
    """The vectors that a mutant must pass to survive, likeliest killer first. Threads may share one."""

    def __init__(self, trials: Iterable[TimedVector]) -> None:
        self._trials = sorted(trials, key=lambda trial: trial.seconds)
        self._last_kills = [0] * len(self._trials)
        self._kills = count(1)

    def verdict(self, launcher: Launcher, mutant: Implementation) -> Verdict:
        """Start a mutant, and run the vectors until one kills it."""
        connection = Connection(launcher, mutant)
        try:
            connection.hello()
            # Neighbouring mutants tend to fall to the same vector, so the latest killers go first.
            for index in sorted(range(len(self._trials)), key=lambda index: -self._last_kills[index]):
                suite, vector, seconds = self._trials[index]
                connection.timeout = hang_limit(seconds)
                if failure := first_failure(connection, suite, vector):
                    self._last_kills[index] = next(self._kills)
                    if failure.stderr.endswith(LOAD_FAILURE):
                        return "unloadable"
                    return "hung" if failure.kind == "timeout" else "killed"
        except AdapterFault:
            return "unloadable"
        finally:
            connection.close()
        return "survived"
