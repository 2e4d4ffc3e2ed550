"""Refusing a pass that anybody would get, because the rules of equality leave nothing to differ."""

from collections.abc import Sequence

from ..core.equality import EXACT, Rules
from ..core.errors import InputError
from ..core.values import Json, walk
from ..corpus.store import Vector, read_vector_file, vector_files
from ..project.suite import Suite
from .session import Session


def require_substance(session: Session, suite: Suite) -> None:
    """The vectors serve as a sample of the suite's states. A run's own reach shows the rest."""
    lenient = [name for name in session.subjects_of(suite) if _forgives(suite.rules_for(name))]
    if not lenient and not suite.settings.setup_only:
        return
    vectors = [one for path in vector_files(suite) for one in read_vector_file(path)[1] if not one.error]
    if vectors and not any(vector.digests for vector in vectors):
        require_a_value(suite, [state for vector in vectors for state in vector.states])
    for name in lenient:
        if _sees_change(EXACT, vectors) and not _sees_change(suite.rules_for(name), vectors):
            raise InputError(
                f"{name} would pass {suite.name} even if it ignored every command, so nothing was checked",
                "Its known differences and the suite's tolerances forgive all that changes. Narrow them.",
            )


def require_a_value(suite: Suite, states: Sequence[Json]) -> None:
    """Without their ignored paths, the states must be more than one and the same empty shape."""
    left = [suite.comparable(state) for state in states]
    parts = (part for state in left for _, part in walk(state))
    if all(state == left[0] for state in left) and all(isinstance(p, dict | list | None) for p in parts):
        hint = "Check that the adapter saves the state's fields, and that `ignore` leaves some of them in."
        raise InputError(f"the states of {suite.name} hold nothing to compare", hint)


def _forgives(rules: Rules) -> bool:
    return bool(rules.known or rules.tolerance)


def _sees_change(rules: Rules, vectors: Sequence[Vector]) -> bool:
    """Whether commands make a difference under these rules or, where none changes anything, set-ups do."""
    if any(any(vector.changes) for vector in vectors):
        return any(not rules.equal(one.state, state) for one in vectors for state in one.states)
    return any(not rules.equal(vectors[0].state, vector.state) for vector in vectors)
