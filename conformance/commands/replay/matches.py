"""Plays a recorded match again around the tick at which it failed, for the page of `verify`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ...core.errors import InputError
from ...core.failure import Failure, Frame
from ...core.history import History
from ...core.report import Report
from ...core.values import ABSENT, Json
from ...corpus.recordings import Recording, open_recording
from ...execution.tracing import cut
from ...project.project import Project
from ...session.opening import open_session
from ...session.session import Selection, Session
from ...transport.protocol import AdapterFault
from .histories import side_by_side

_MOST_MATCHES = 5
"""Each is played again on two implementations, and a run may have thousands."""
_TICKS_BEFORE, _TICKS_AFTER = 500, 50
"""Enough to see how a desync came about. A whole match of large states would take minutes."""


def with_matches(project: Project, selection: Selection, report: Report) -> Report:
    """The report with the `match` of each of its first divergences in a recording."""
    failures = list(report.failures)
    wanted = [
        index for index, one in enumerate(failures) if one.kind == "divergence" and one.tick is not None
    ]
    for index in wanted[:_MOST_MATCHES]:
        failure = failures[index]
        narrowed = replace(selection, builds=False)
        # The replay is a convenience, so nothing that stops it may cost the report.
        with (
            suppress(InputError, AdapterFault, KeyboardInterrupt),
            open_session(project, narrowed, needed=[failure.suite]) as session,
        ):
            recording = open_recording(Path(failure.origin), session.suites)
            if recording.layout:
                failures[index] = replace(failure, match=_match(session, recording, failure))
    return replace(report, failures=tuple(failures))


def _match(session: Session, recording: Recording, failure: Failure) -> History:
    """The two sides' states around the failing tick. A client or a recording has none to show."""
    assert failure.tick is not None
    ticks, commands = _script(recording, failure.tick + _TICKS_AFTER)
    case = replace(recording.start, commands=commands)
    first = sum(tick < failure.tick - _TICKS_BEFORE for tick in ticks)
    end = sum(tick <= failure.tick for tick in ticks)
    names = failure.against, failure.implementation
    sides = [name if isinstance(name, str) and name in session.implementations else None for name in names]
    history = History()
    # The later ticks are read apart, since a port that has gone wrong may then refuse the whole match.
    for start, stop in ((first, end), (end, len(ticks))):
        if any(sides) and start < stop:
            pairs = side_by_side(session, [(name, cut(case, stop - 1)) for name in sides], start)
            for step, pair in enumerate(pairs, start):
                history.add(Frame(ticks[step], commands[step - 1] if step else ABSENT, *pair))
        history.mark_failure()
    return history


def _script(recording: Recording, last: int) -> tuple[list[int], list[Json]]:
    """Up to the tick `last`, each step's tick and the commands. The set-up is the tick before the first."""
    ticks: list[int] = []
    commands: list[Json] = []
    with suppress(InputError):  # `verify` has reported the damage, and checked what comes before it.
        for tick, own, _, _ in recording.ticks():
            if tick > last:
                break
            ticks += [tick] * len(own)
            commands += own
    return [ticks[0] - 1 if ticks else 0, *ticks], commands
