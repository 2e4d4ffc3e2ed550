"""Replaying one recording on one implementation, and finding where it first differs from the record."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from ...core.cases import Outcome
from ...core.differences import differences
from ...core.failure import Baseline, Failure
from ...core.forgiveness import ForgivenCounts
from ...core.values import ABSENT, Difference
from ...corpus.recordings import Stretch
from ...execution.isolation import failure_of
from ...execution.playback import Playback
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .script import Script

_NO_DIGEST = "Give its engine a `digest`, or name the state's field as `checksum` in suite.toml."

_CHECKPOINT_STEPS = 250
"""How often a state is read beside the digests, since a digest may leave out the field that differs."""


class Follower:
    """One implementation's replay of a match, a stretch at a time. Its failures have no tick or case yet."""

    def __init__(self, script: Script, connection: Connection, forgiven: ForgivenCounts) -> None:
        self.name = connection.implementation.name
        self.connection = connection
        self.departure: Failure | None = None
        """The first recorded digest or state that it does not give."""
        self.stop: Failure | None = None
        """The refusal or breakdown that ended its match."""
        self.stop_is_exact = False
        """Otherwise it stopped at that step or at a later one."""
        self.suspicion: Failure | None = None
        """The first sign that it differs from the reference."""
        self.played = -1
        """The last step that it came to."""
        self.digests: dict[int, str | None] = {}
        """By step, in the last stretch."""
        self.checkpoints: dict[int, Outcome] = {}
        """By step, before the end of the last stretch. An adapter without `continue` gives none."""
        self.outcome = Outcome()
        """At the step `played`."""
        self.sampled = False
        """Whether its adapter could give only some of the digests that were wanted."""
        self._script = script
        self._forgiven = forgiven
        self._suite = script.recording.suite
        # A recording is nobody's, so the known differences of this run's reference do not apply to it.
        known = self._suite.known_differences.get(self.name, ())
        self._rules = replace(self._suite.settings.rules, known=tuple(known))
        # Each kind of reading has a game of its own, so that none has to go back and start again.
        self._for_digests = script.playback(connection, game=0)
        self._for_recorded_states = script.playback(connection, game=1)

    @cached_property
    def for_every_state(self) -> Playback:
        """A second replay of the match, for comparing it state by state."""
        return self._script.playback(self.connection, game=2, lazy=True)

    @property
    def left_at(self) -> float:
        """The first step at which it does not do as the recording says, or infinity."""
        steps = (one.step for one in (self.departure, self.stop) if one and one.step is not None)
        return min(steps, default=math.inf)

    def follow(self, stretch: Stretch) -> None:
        """Play the next stretch, and hold it to the recorded digests and states."""
        self.digests, self.checkpoints = {}, {}
        if self.stop:
            return
        try:
            self._read(stretch, stretch.last)
            if self._for_digests.refusal:
                self._find_stop(stretch, self._refused(self._for_digests.refusal))
        except AdapterFault as fault:
            self._find_stop(stretch, failure_of(fault, self.name, self._suite.name))

    def break_down(self, fault: AdapterFault, step: int) -> None:
        """End its match with a crash or a hang that came at this step or later."""
        self.stop = replace(failure_of(fault, self.name, self._suite.name), step=step)
        self.stop_is_exact = False

    def _read(self, stretch: Stretch, last: int) -> None:
        """Each request ends at a checkpoint, so one replay gives both the digests and those states."""
        playback = self._for_digests
        stops = range(stretch.first, last, _CHECKPOINT_STEPS)[1:] if playback.can("continue") else ()
        steps = sorted({*_digested_steps(stretch, last), *stops})
        digests: dict[int, str | None] = {}
        outcomes: dict[int, Outcome] = {}
        for start, end in pairwise([-1, *stops, last]):
            some, outcomes[end] = playback.digests(
                steps[bisect_right(steps, start) : bisect_right(steps, end)]
            )
            if playback.refusal:
                return
            digests |= some
        self.outcome, self.played = outcomes.pop(last), last
        self.digests, self.checkpoints = digests, outcomes
        self.sampled |= self._for_digests.sampled
        if not self.departure:
            found = [*self._other_digest(stretch), *self._other_state(stretch)]
            self.departure = min(found, key=lambda one: (one.step, one.aspect == "digest"), default=None)

    def _other_digest(self, stretch: Stretch) -> Iterator[Failure]:
        if list(map(self.digests.get, stretch.steps)) == stretch.digests:
            return
        passed_over: list[tuple[int, str]] = []
        for step, recorded in zip(stretch.steps, stretch.digests, strict=True):
            if recorded is None:
                continue
            if step not in self.digests:
                passed_over.append((step, recorded))
            elif self.digests[step] == recorded:
                passed_over.clear()
            else:
                yield self._first_other_digest([*passed_over, (step, recorded)])
                return

    def _first_other_digest(self, recorded: Sequence[tuple[int, str]]) -> Failure:
        """The last of these is not given. An adapter that gave only a sample is asked about the others."""

        def given(step: int) -> str | None:
            if step in self.digests:
                return self.digests[step]
            return self._script.playback(self.connection, game=3).digests([step])[0].get(step)

        index = bisect_left(recorded, True, hi=len(recorded) - 1, key=lambda one: given(one[0]) != one[1])
        step, wanted = recorded[index]
        got = given(step)
        return replace(
            self._departure(step, (Difference("", wanted, ABSENT if got is None else got),)),
            aspect="digest",
            hint=_NO_DIGEST if got is None else "",
        )

    def _other_state(self, stretch: Stretch) -> Iterator[Failure]:
        recorded = [(stretch.steps[index], state) for index, state in stretch.states.items()]
        steps = sorted({step for step, _ in recorded if step <= self.played})
        states, rules = self._for_recorded_states.states_at(steps), self._rules
        for step, state in recorded:
            if step > self.played:
                return
            if (gaps := rules.forgiven(state, states.get(step))) is None:
                yield self._departure(step, differences(state, states.get(step), rules))
                return
            self._forgiven.enter(self.name, self._suite.name, rules, gaps)

    def _departure(self, step: int, found: tuple[Difference, ...]) -> Failure:
        return Failure(
            self.name,
            self._suite.name,
            "divergence",
            "leaves the recording",
            aspect="state",
            step=step,
            differences=found,
            against=Baseline.RECORDING,
            rules=self._rules,
        )

    def _refused(self, refusal: Outcome) -> Failure:
        found = (Difference("", ABSENT, replace(refusal, message=None).to_json()),)
        message = "makes other draws" if refusal.misdraw else f"refuses the match with {refusal.error}"
        return replace(self._departure(0, found), aspect="error", message=message, hint=refusal.message or "")

    def _find_stop(self, stretch: Stretch, stop: Failure) -> None:
        """Find the step that it cannot play, and check those before it: a desync often ends in a refusal."""
        steps = range(stretch.first + bool(stretch.first), stretch.last + 1)
        # Each try of a hang would cost a whole timeout, and the playback has already narrowed it down.
        index = len(steps) if stop.kind == "timeout" else bisect_left(steps, True, key=self._cannot_play)
        self.stop_is_exact = index < len(steps)
        reached = max(self._for_digests.reached, stretch.first)
        step = steps[index] if self.stop_is_exact else min(reached + 1, stretch.last)
        self.stop = replace(stop, step=step)
        self._for_digests = self._script.playback(self.connection, game=0)
        self._for_recorded_states = self._script.playback(self.connection, game=1)
        if step > stretch.first:
            with suppress(AdapterFault):
                self._read(stretch, step - 1)

    def _cannot_play(self, step: int) -> bool:
        try:
            return self._script.playback(self.connection).outcome(step).error is not None
        except AdapterFault:
            return True


def _digested_steps(stretch: Stretch, last: int) -> Sequence[int]:
    """Where the recording has digests, the end of each tick. Otherwise every step."""
    if not any(stretch.digests):
        return range(stretch.first, last + 1)
    return [*stretch.steps[: bisect_left(stretch.steps, last)], last]
