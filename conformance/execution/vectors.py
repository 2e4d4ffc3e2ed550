"""Checking implementations against a vector: at every step, untraced, and from saved states."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from ..comparison.moves import missing_and_extra
from ..comparison.outcomes import divergence
from ..core.cases import Case, Outcome, Resume
from ..core.failure import Baseline
from ..core.values import Json, encoded
from ..corpus.store import Vector
from ..transport.protocol import REPLY_BYTES, AdapterFault, Answers, Request, Saved, windows
from .comparator import Comparator
from .isolation import LONG_LINE_BYTES, failure_of
from .listing import outcomes_with_moves
from .tracing import cut

_SAVES_A_VECTOR = 6
"""Spread over a vector, these cover its phases, and each costs every port a restore."""
_ROLLED_BACK_COMMANDS = 100
"""What a save has lost shows soon, and playing every long vector to its end again would not pay."""

Saves = dict[Resume, Json]
"""States as implementations returned them, key order and ignored paths included."""


def check_every_step(comparator: Comparator, vector: Vector) -> tuple[set[str], Saves]:
    """Compare the states, and then the legal moves of those who list them.

    Returns the implementations that passed, and some of their states to resume from.
    """
    steps = len(vector.case.commands)
    passed = set(comparator.active)
    saves: Saves = {}
    stride = max(1, -(-steps // _SAVES_A_VECTOR))
    for first, last in [(0, steps)] if vector.error else windows(steps, _state_bytes(vector)):
        request = Request.of([cut(vector.case, last)], trace=True, first=first)
        replies = comparator.run(request, vector.id, passed)
        passed = _agreeing(comparator, vector, request, [vector.outcome(first, last)], replies)
        for name in [] if vector.error else sorted(passed):
            [outcome] = replies[name].outcomes
            for step in (*range(stride // 2, steps, stride), steps):
                if outcome and first <= step <= last:
                    saves[Resume(step, name)] = outcome.states[step - first]
    if vector.moves and comparator.suite.settings.whole_moves:
        listers = comparator.able_to("moves", sorted(passed))
        passed -= {name for name in listers if not _lists_the_moves(comparator, vector, name)}
    return passed, saves


def _lists_the_moves(comparator: Comparator, vector: Vector, name: str) -> bool:
    suite, connection = comparator.suite, comparator.connections[name]
    try:
        for step, got in outcomes_with_moves(connection, vector.case, sorted(vector.moves)):
            if got.error is not None or any(missing_and_extra(vector.moves[step], got.moves)):
                wanted = replace(vector.outcome(step, step), digest=None)
                symptom = divergence(suite, name, cut(vector.case, step), wanted, got, step)
                comparator.suspect(replace(symptom, against=Baseline.VECTOR), vector.id)
                return False
    except AdapterFault as fault:
        comparator.blame(failure_of(fault, name, suite.name, vector.case), vector.id)
        return False
    return True


def check_untraced(
    comparator: Comparator, vector: Vector, names: Collection[str], *, prefixes: bool
) -> set[str]:
    """Run the whole case untraced and, with `prefixes`, again after each prefix that has a digest."""
    last = len(vector.case.commands)
    steps = [last, *sorted({*vector.digests, last})] if prefixes and not vector.deep else [last]
    passed = set(names)
    for some in _in_replies(steps, vector):
        request = Request.of([cut(vector.case, step) for step in some])
        expected = [vector.outcome(step, step) for step in some]
        passed = _agreeing(comparator, vector, request, expected, comparator.run(request, vector.id, passed))
    return passed


def check_rollback(comparator: Comparator, vector: Vector, saves: Saves, names: Collection[str]) -> None:
    """Restore each saved state, and expect it back unchanged. Then play on as the vector does."""
    circles: dict[tuple[Resume, ...], list[str]] = {}
    for name in names:
        offered = tuple(resume for resume in saves if comparator.suite.may_restore(name, resume.saved_by))
        circles.setdefault(offered, []).append(name)
    for offered, circle in circles.items():
        _restore(comparator, vector, {resume: saves[resume] for resume in offered}, circle)


def _restore(comparator: Comparator, vector: Vector, saves: Saves, names: Collection[str]) -> None:
    distinct = {(resume.step, encoded(state)): resume for resume, state in reversed(saves.items())}
    last = len(vector.case.commands)
    stretches = [
        (resume, end)
        for resume in distinct.values()
        for end in dict.fromkeys((resume.step, min(resume.step + _ROLLED_BACK_COMMANDS, last)))
    ]
    for some in _in_replies(stretches, vector):
        cases = [replace(cut(vector.case, end), resume=resume) for resume, end in some]
        played = [
            {
                "state": Saved(saves[resume], vector.case, resume.step),
                "commands": vector.case.commands[resume.step : end],
            }
            for resume, end in some
        ]
        request = Request(vector.case.suite, vector.case.config, played)
        replies = comparator.run(request, vector.id, names, cases.__getitem__)
        _agreeing(comparator, vector, request, [vector.outcome(end, end) for _, end in some], replies, cases)


def check_long_line(comparator: Comparator, vector: Vector, names: Collection[str]) -> None:
    """Send a request longer than a careless line buffer, padded with a field that must be ignored."""
    request = replace(Request.of([vector.case]), padding=LONG_LINE_BYTES)
    last = len(vector.case.commands)
    _agreeing(
        comparator, vector, request, [vector.outcome(last, last)], comparator.run(request, vector.id, names)
    )


def _agreeing(
    comparator: Comparator,
    vector: Vector,
    request: Request,
    expected: Sequence[Outcome],
    replies: dict[str, Answers],
    cases: Sequence[Case] = (),
) -> set[str]:
    case_of = cases.__getitem__ if cases else None
    return {
        name
        for name, reply in replies.items()
        if comparator.compare(
            name,
            request,
            expected,
            reply.outcomes,
            origin=vector.id,
            against=Baseline.VECTOR,
            case_of=case_of,
        )
    }


def _state_bytes(vector: Vector) -> int:
    ends = [vector.states[:1], vector.states[-1:], vector.digests.get(len(vector.changes))]
    return len(str(ends))


def _in_replies(items: Sequence[Json], vector: Vector) -> Iterable[Sequence[Json]]:
    size = max(1, REPLY_BYTES // _state_bytes(vector))
    return (items[start : start + size] for start in range(0, len(items), size))
