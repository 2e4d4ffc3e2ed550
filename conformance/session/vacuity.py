"""Refuses a vacuous pass: one that any port would get, because all that changes is ignored or forgiven."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ..comparison.outcomes import agree
from ..core.cases import Case, Outcome
from ..core.equality import EXACT, Rules
from ..core.errors import InputError
from ..core.values import Json, walk
from ..corpus.store import Vector, read_vector_file, vector_files
from ..execution.playback import Playback
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.protocol import AdapterFault
from .session import Session

_NARROW = "Its known differences and the suite's tolerances forgive all that changes. Narrow them."


def refuse_vacuous_pass(session: Session, suite: Suite) -> None:
    """Refuse a suite whose vectors show nothing that a port could get wrong."""
    lenient = _lenient_subjects(session, suite)
    if not lenient and not suite.settings.setup_only:
        return
    vectors = [one for path in vector_files(suite) for one in read_vector_file(path)[1] if not one.error]
    if vectors and not any(vector.digests for vector in vectors):
        require_a_value(suite, [state for vector in vectors for state in vector.states])
    for name in lenient:
        if _sees_change(EXACT, vectors) and not _sees_change(suite.rules_for(name), vectors):
            raise _could_not_fail(name, suite, _NARROW)


def refuse_vacuous_pass_without_vectors(session: Session, suite: Suite, played: Sequence[Case]) -> None:
    """Refuse a suite without vectors if the `played` cases show nothing that a port could get wrong."""
    if played and _lenient_subjects(session, suite) and not vector_files(suite):
        require_change(session, suite, played, _NARROW)


def require_change(session: Session, suite: Suite, cases: Iterable[Case], hint: str) -> None:
    """Refuse a run that a subject would pass even if it stayed in its first state in all these cases."""
    unproven = [] if suite.settings.setup_only else session.subjects_of(suite)
    if not unproven:
        return
    # The run itself has played these cases, so a breakdown here is no finding about them.
    with session.connect(suite.reference) as reference, suppress(AdapterFault):
        for start, later in _courses(reference, cases):
            unproven = [name for name in unproven if agree(suite, later, start, name)]
            if not unproven:
                return
        raise _could_not_fail(unproven[0], suite, hint)


def _courses(reference: Connection, cases: Iterable[Case]) -> Iterator[tuple[Outcome, Outcome]]:
    """How each case begins, beside how it stands after 1, 2, 4... commands and at its end."""
    for case in cases:
        playback, last = Playback(reference, case), len(case.commands)
        start = playback.outcome(0)
        for step in dict.fromkeys([*(2**power for power in range(last.bit_length())), last]):
            yield start, playback.outcome(step)


def _could_not_fail(name: str, suite: Suite, hint: str) -> InputError:
    message = f"{name} would pass {suite.name} even if it ignored every command, so nothing was checked"
    return InputError(message, hint)


def require_a_value(suite: Suite, states: Sequence[Json]) -> None:
    """Refuse states that, without their ignored paths, are all the same and hold only empty containers."""
    left = [suite.comparable(state) for state in states]
    parts = (part for state in left for _, part in walk(state))
    if all(state == left[0] for state in left) and all(isinstance(p, dict | list | None) for p in parts):
        hint = "Check that the adapter saves the state's fields, and that `ignore` leaves some of them in."
        raise InputError(f"the states of {suite.name} hold nothing to compare", hint)


def _lenient_subjects(session: Session, suite: Suite) -> list[str]:
    rules = {name: suite.rules_for(name) for name in session.subjects_of(suite)}
    return [name for name, own in rules.items() if own.known or own.tolerance]


def _sees_change(rules: Rules, vectors: Sequence[Vector]) -> bool:
    """Whether commands make a difference under these rules or, where none changes anything, set-ups do."""
    if any(any(vector.changes) for vector in vectors):
        return any(not rules.equal(one.state, state) for one in vectors for state in one.states)
    return any(not rules.equal(vectors[0].state, vector.state) for vector in vectors)
