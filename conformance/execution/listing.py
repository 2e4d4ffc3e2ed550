"""Asking adapters for their legal moves at many steps of one game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..comparison.moves import missing_and_extra
from ..comparison.outcomes import divergence
from ..core.cases import Case, Outcome
from ..core.failure import Failure
from ..core.values import ABSENT, Json
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.protocol import SHORT, AdapterFault, Request, items_a_reply
from .playback import REPLAYED_COMMANDS, Playback, even_sample

_REPLAYED_IN_PASSING = REPLAYED_COMMANDS // 10
"""For a game that is only one of many."""


class MoveComparison:
    """Compares two implementations' legal moves along one case. Ask first whether it `is_possible`."""

    def __init__(self, suite: Suite, reference: Connection, subject: Connection) -> None:
        self._suite = suite
        self._reference = reference
        self._subject = subject
        self.sampled = False
        """Whether a case was too long for an adapter without `continue` to be asked about each step."""

    @property
    def is_possible(self) -> bool:
        """Whether both list their moves, and the suite says that the lists are whole."""
        return self._suite.settings.whole_moves and self._both_offer("moves")

    def first_difference(self, case: Case, saved: Json = ABSENT, *, thorough: bool) -> Failure | None:
        """The first step at which the lists differ. The subject goes on from `saved`, if the case resumes."""
        steps: Sequence[int] = range(case.resume.step if case.resume else 0, len(case.commands) + 1)
        affordable = REPLAYED_COMMANDS if thorough else _REPLAYED_IN_PASSING
        if not self._both_offer("continue"):
            steps, every = even_sample(steps, affordable), steps
            self.sampled |= thorough and len(steps) < len(every)
        expected = outcomes_with_moves(self._reference, case, steps, affordable=affordable)
        actual = outcomes_with_moves(self._subject, case, steps, saved, affordable=affordable)
        for (step, ours), (_, theirs) in zip(expected, actual, strict=False):
            if any(missing_and_extra(ours.moves, theirs.moves)):
                name = self._subject.implementation.name
                return divergence(self._suite, name, case, ours, replace(ours, moves=theirs.moves), step)
        return None

    def _both_offer(self, capability: str) -> bool:
        return all(one.hello().can(self._suite.name, capability) for one in (self._reference, self._subject))


def outcomes_with_moves(
    connection: Connection,
    case: Case,
    steps: Sequence[int],
    saved: Json = ABSENT,
    *,
    affordable: int = _REPLAYED_IN_PASSING,
) -> Iterator[tuple[int, Outcome]]:
    """The state and the legal moves at some rising steps.

    `saved` stands for all before the case's `resume`. An adapter without `continue` plays the game again for
    each step, so it is asked about an even sample of them, which takes no more than `affordable` commands.
    """
    playback = Playback(connection, case, saved=saved)
    if playback.outcome(steps[0]).error is not None:
        return
    size = items_a_reply(4 * playback.state_bytes)
    if playback.can("continue"):
        entries = [{"game": 0, "commands": case.commands[a:b]} for a, b in pairwise([steps[0], *steps])]
        size = min(size, SHORT)
    else:
        origin = case.resume.step if case.resume and saved is not ABSENT else 0
        steps = even_sample(steps, affordable, origin)
        entries = [{**playback.opening, "commands": case.commands[origin:step]} for step in steps]
        size = min(size, 1 + SHORT // (steps[-1] - origin + 1))
    request = Request(case.suite, case.config, (), moves=True, lazy=True)
    for index in range(0, len(entries), size):
        try:
            outcomes = connection.ask(request.with_cases(entries[index : index + size])).outcomes
        except AdapterFault as fault:
            fault.implementation = playback.name
            raise
        yield from zip(steps[index:], (replace(one, digest=None) for one in outcomes), strict=False)
