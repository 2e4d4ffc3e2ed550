"""Records vectors by playing their cases on the reference."""

from collections.abc import Sequence
from dataclasses import replace

from ...comparison.outcomes import unsound_state
from ...core.cases import Case
from ...core.failure import Failure
from ...core.values import Json, changes_between, encoded
from ...corpus.handwritten import CaseDefinition
from ...corpus.store import Vector, move_rows
from ...execution.comparator import MAX_FAULTS
from ...execution.isolation import failure_of
from ...execution.listing import outcomes_with_moves
from ...execution.playback import Playback, thinned
from ...execution.tracing import cut, trace
from ...project.suite import Suite
from ...session.session import Session
from ...transport.chance import recorded_draws
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault

_SCHEMA_CHECKED_BYTES = 2**20
"""Past this much of one vector, only each window's last state is held to the schema, which is slow."""

_MOST_LISTS = 256
"""A longer game stores its legal moves at only some steps, since each list must be asked for and compared."""
_MOST_LISTED_BYTES = 2**14
"""The room for one vector's lists of moves, which can be many times as long as its changes."""


def recorded_again(
    session: Session, suite: Suite, vectors: Sequence[Vector]
) -> tuple[list[Vector], list[Failure]]:
    """Record the inputs of stored vectors on this run's reference."""
    with session.connect(suite.reference) as reference:
        return record_all(
            suite, reference, [CaseDefinition(v.id, v.catches, v.case, v.deep) for v in vectors]
        )


def record_all(
    suite: Suite, reference: Connection, sources: Sequence[CaseDefinition]
) -> tuple[list[Vector], list[Failure]]:
    """Record a vector for each case, and stop after a few failures, since each may cost a timeout."""
    vectors: list[Vector] = []
    failures: list[Failure] = []
    for source in sources:
        try:
            recorded = _record(suite, reference, source)
            if isinstance(recorded, Vector):
                [draws] = recorded_draws(reference, [source.case])
                recorded = replace(recorded, draws=draws)
        except AdapterFault as fault:
            recorded = failure_of(fault, suite.reference, suite.name, source.case)
        if isinstance(recorded, Vector):
            vectors.append(recorded)
            continue
        failures.append(replace(recorded, origin=source.id))
        if len(failures) == MAX_FAULTS:
            break
    return vectors, failures


def _record(suite: Suite, reference: Connection, source: CaseDefinition) -> Vector | Failure:
    case = source.case
    vector = Vector(source.id, source.catches, case, source.deep)
    start: Json = None
    previous: Json = None
    changes = []
    checked = 0
    for first, outcome in trace(reference, case):
        if outcome.error is not None:
            return replace(vector, error=outcome.error, detail=outcome.detail)
        for step, raw in enumerate(outcome.states, first):
            state = suite.comparable(raw)
            if step:
                changes.append(changes_between(previous, state))
            else:
                start = state
            previous = state
            if step and not changes[-1]:
                continue
            checked += len(encoded(raw))
            schema = checked < _SCHEMA_CHECKED_BYTES or raw is outcome.states[-1]
            if failure := unsound_state(suite, suite.reference, cut(case, step), [raw], step, schema=schema):
                return failure
    digests = _digests(reference, source) if outcome.digest is not None else {}
    lists_moves = suite.settings.whole_moves and reference.hello().can(suite.name, "moves")
    moves = _moves(reference, case) if lists_moves else {}
    return replace(vector, state=start, changes=changes, digests=digests, moves=moves)


def _moves(reference: Connection, case: Case) -> dict[int, list[Json]]:
    """The legal moves at every step, or at as many as are worth their room."""
    steps = thinned(range(len(case.commands) + 1), 1 + len(case.commands) // _MOST_LISTS)
    outcomes = outcomes_with_moves(reference, case, steps)
    moves = {step: outcome.moves for step, outcome in outcomes if outcome.moves is not None}
    size = sum(map(len, move_rows(moves)))
    return {step: moves[step] for step in thinned([*moves], 1 + size // _MOST_LISTED_BYTES)}


def _digests(reference: Connection, source: CaseDefinition) -> dict[int, str]:
    """Digests of a few prefixes. One for every step would make a long case quadratic to check."""
    last = len(source.case.commands)
    steps = {last} if source.deep else {0, last, *(4**power for power in range(10) if 4**power < last)}
    steps |= {expected.step for expected in source.expectations if expected.digest is not None}
    playback = Playback(reference, source.case)
    outcomes = {step: playback.outcome(step) for step in sorted(steps)}
    return {step: outcome.digest for step, outcome in outcomes.items() if outcome.digest is not None}
