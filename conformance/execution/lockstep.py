"""Comparing two implementations on one long game, by state or by digest, and finding where they part."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ..comparison.outcomes import agree, divergence
from ..core.cases import Outcome
from ..core.failure import Failure
from ..core.forgiveness import ForgivenCounts
from ..core.values import encoded
from ..project.suite import Suite
from ..transport.protocol import items_a_reply
from .playback import Playback, checksum_of

CHECKPOINT_STEPS = 1000
"""Whole states are compared this often, since a digest may leave out the field that drifts."""

LARGE_STATE_BYTES = 2048
"""A smaller state costs little more to read than its digest."""

_WORTH_SPARING_BYTES = 2**18
"""A game whose states come to less is quickly compared in full."""
_NEAR_STEPS = 8
"""A range of this many steps is read whole, which is quicker than narrowing it down further."""
_FIRST_WINDOW = 64
"""The steps to ask for while the size of a state is not known."""

Inspect = Callable[[Outcome, int], Failure | None]
"""Looks for anything else wrong with states that agree, given the step of the first."""


def is_better_by_digest(suite: Suite, outcome: Outcome, steps: int) -> bool:
    """Whether a game that comes to this outcome has large states, many of them, and a far smaller digest."""
    if outcome.error is not None:
        return False
    state, keys = outcome.states[-1], suite.settings.checksum
    digest, size = checksum_of(state, keys) if keys else outcome.digest, len(encoded(state))
    if digest is None or size * steps <= _WORTH_SPARING_BYTES:
        return False
    return size > max(LARGE_STATE_BYTES, 8 * len(encoded(digest)))


def unequal_steps(expected: Mapping[int, str | None], actual: Mapping[int, str | None]) -> list[int]:
    """The steps, of those that both were asked about, at which an expected digest is not given."""
    if expected == actual:
        return []
    return [step for step, one in expected.items() if one not in (None, actual.get(step, one))]


def first_unequal(expected: Mapping[int, str | None], actual: Mapping[int, str | None]) -> int | None:
    """The first of the `unequal_steps`, if there is one."""
    return next(iter(unequal_steps(expected, actual)), None)


@dataclass(frozen=True)
class Lockstep:
    """Compares two playbacks of one game. Each method gives the first divergence in a range of steps."""

    suite: Suite
    expected: Playback
    actual: Playback
    inspect: Inspect = lambda outcome, first: None
    forgiven: ForgivenCounts | None = None

    def by_states(self, first: int, last: int) -> Failure | None:
        """Compare the whole state at every step."""
        while True:
            size = self.expected.state_bytes
            # Each window begins with the last state of the one before, which is wanted for showing a failure.
            end = min(last, first + (items_a_reply(size) if size else _FIRST_WINDOW))
            expected, actual = self.expected.states(first, end), self.actual.states(first, end)
            failure = self._judged(expected, actual, first, end) or self.inspect(expected, first)
            if failure or end == last or expected.error is not None:
                return failure
            first = end

    def by_digests(self, first: int, last: int) -> Failure | None:
        """Compare the digest at every step, and the states at checkpoints and at the end.

        An adapter without the capability `digests` sends a state with each, so it gives only checkpoints.
        """
        every_step = self.expected.can("digests") and self.actual.can("digests")
        for start in range(first, max(last, first + 1), CHECKPOINT_STEPS):
            steps = range(start, min(start + CHECKPOINT_STEPS, last) + 1)[0 if every_step else -1 :]
            (wanted, expected), (got, actual) = self.expected.digests(steps), self.actual.digests(steps)
            differs = first_unequal(wanted, got)
            if differs is not None or not self.agree(expected, actual):
                # Digests may differ over something that the suite forgives, and then prove nothing.
                return self.locate(start, steps[-1] if differs is None else differs) or self.by_states(
                    start, last
                )
            if failure := self.inspect(expected, steps[-1]):
                return failure
        return None

    def by_every_digest(self, first: int, last: int) -> Failure | None:
        """Compare each digest of a game whose states agree. One may differ where a rule forgave a field."""
        for start in range(first, last + 1, CHECKPOINT_STEPS):
            steps = range(start, min(start + CHECKPOINT_STEPS, last + 1))
            wanted, _ = self.expected.digests(steps)
            got = self.actual.digests(steps)[0] if any(wanted.values()) else {}
            differing = unequal_steps(wanted, got)
            ours, theirs = self.expected.states_at(differing), self.actual.states_at(differing)
            for step in sorted(ours.keys() & theirs.keys()):
                expected, actual = Outcome([ours[step]], wanted[step]), Outcome([theirs[step]], got[step])
                if failure := self._judged(expected, actual, step, step):
                    return self.by_states(max(first, step - 1), step) or failure
        return None

    def locate(self, agreed: int, differs: int) -> Failure | None:
        """Find where states part, reading few of them. That is most often just before a digest shows it."""
        if self.expected.refusal or self.actual.refusal:
            return self.by_states(differs, differs)
        while differs - agreed > _NEAR_STEPS:
            distances = (_NEAR_STEPS << power for power in reversed(range((differs - agreed).bit_length())))
            for step in [differs - distance for distance in distances if differs - distance > agreed]:
                if not self.agree(self.expected.outcome(step), self.actual.outcome(step)):
                    differs = step
                    break
                agreed = step
        return self.by_states(agreed, differs)

    def agree(self, expected: Outcome, actual: Outcome) -> bool:
        """Whether two outcomes are equal by the suite's rules. What those forgive is counted."""
        return agree(self.suite, expected, actual, self.actual.name, self.forgiven)

    def _judged(self, expected: Outcome, actual: Outcome, first: int, end: int) -> Failure | None:
        if self.agree(expected, actual):
            return None
        return divergence(self.suite, self.actual.name, self.expected.case(end), expected, actual, first)
