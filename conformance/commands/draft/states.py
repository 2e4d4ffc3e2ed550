"""A sample of the states that the examples lead to."""

from collections.abc import Iterable, Iterator, Sequence

from ...core.cases import Outcome
from ...core.errors import InputError
from ...core.files import shown
from ...core.values import Json, compact
from ...corpus.recordings import Recording
from ...execution.tracing import cut, trace
from ...project.implementation import Implementation
from ...transport.connection import Connection
from ...transport.launcher import Launcher, Timeouts
from ...transport.protocol import AdapterFault

_EARLY_STEPS = 200  # Tracing a whole match is slow, and most fields show early.
_LATER_STEPS = 10  # Enough to meet the fields of the late game.
_ENOUGH_CHARACTERS = 4_000_000  # It bounds the time and memory of drafting.


def played_states(
    recordings: Sequence[Recording], implementation: Implementation, timeouts: Timeouts
) -> list[Json]:
    """A sample of the states that an implementation gives for the examples."""
    with Launcher(timeouts) as launcher:
        launcher.build(implementation)
        with Connection(launcher, implementation) as connection:
            return _enough(_played(connection, recording) for recording in recordings)


def recorded_states(recordings: Sequence[Recording]) -> list[Json]:
    """A sample of the states that the examples themselves hold."""

    def sampled(recording: Recording) -> Iterator[Json]:
        states = (state for _, _, _, state in recording.ticks() if state is not None)
        return (
            state for index, state in enumerate(states) if index < _EARLY_STEPS or not index % _EARLY_STEPS
        )

    return _enough(map(sampled, recordings))


def _enough(games: Iterable[Iterable[Json]]) -> list[Json]:
    """The states of whole games, until there is no need for another."""
    states: list[Json] = []
    size = 0
    for game in games:
        for state in game:
            states.append(state)
            size += len(compact(state))
        if size > _ENOUGH_CHARACTERS:
            break
    return states


def _played(connection: Connection, recording: Recording) -> Iterator[Json]:
    """Every state early in a game, and a few that are spread over the rest."""
    case, source, name = recording.case(), shown(recording.path), connection.implementation.name
    later = {len(case.commands) * part // _LATER_STEPS for part in range(1, _LATER_STEPS + 1)}

    def outcomes() -> Iterator[Outcome]:
        yield from (outcome for _, outcome in trace(connection, cut(case, _EARLY_STEPS)))
        yield from (connection.run(cut(case, step)) for step in sorted(later) if step > _EARLY_STEPS)

    try:
        if case.suite not in connection.hello().suites:
            raise InputError(f"{name} does not offer the suite {case.suite}", "Add it to the adapter first.")
        for outcome in outcomes():
            if outcome.error is not None:
                raise InputError(
                    f"{source}: {name} refuses it with {outcome.error}", "Give only valid cases."
                )
            yield from outcome.states
    except AdapterFault as fault:
        raise InputError(f"{source}: {name} {fault.message}", fault.stderr or fault.hint) from None
