"""One recorded match on every implementation: a single pass, which compares digests and states."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...core.errors import InputError
from ...core.failure import Failure
from ...core.forgiveness import ForgivenCounts
from ...core.values import encoded
from ...corpus.recordings import Recording, Stretch
from ...execution.lockstep import Lockstep, first_unequal, is_better_by_digest
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .evidence import Evidence
from .follower import Follower
from .script import Script

_AFFORDABLE_BYTES = 32 * 2**20
"""How much of a match's large states is compared at every step. All can take a hundred times as long."""


class Match:
    """One recording on several implementations, the reference first. `blame.py` explains what differs."""

    def __init__(
        self, recording: Recording, connections: Sequence[Connection], *, all_states: bool = False
    ) -> None:
        self.suite = recording.suite
        self.script = Script(recording)
        if self.script.checksum and self._records_the_engines_digest(connections):
            self.script.checksum = ()
        self.forgiven = ForgivenCounts()
        self.followers = [Follower(self.script, connection, self.forgiven) for connection in connections]
        self.reference, *self.ports = self.followers
        self.evidence = Evidence()
        self.went_by_digest = False
        """Whether some of its states were compared only at checkpoints."""
        self._all_states = all_states
        self._spent: Counter[str] = Counter()
        """By port, the bytes that the states of the match have come to so far."""
        self.damage: InputError | None = None
        """Why the file could not be read to its end. All that came before has been checked."""

    @property
    def shortfall(self) -> str | None:
        """How the file falls short of what it seems meant to hold. A bare log of inputs does not."""
        recording, evidence = self.script.recording, self.evidence
        if recording.layout and "digest" in recording.layout.named and not evidence.has_digests:
            return f"has no line with {recording.layout.digest}, for its digest"
        if unread := recording.overlooked():
            return unread
        if evidence.has_digests or evidence.has_states:
            return evidence.shortfall
        unread = recording.unread_field()
        return unread and f"{evidence.shortfall}, and its field {unread} was not read"

    def play(self) -> None:
        """Replay the whole match, and leave in each follower the first sign that it is wrong."""
        for stretch in self._sound_stretches():
            self.script.advance(stretch)
            self.evidence.take(stretch)
            for follower in self.followers:
                follower.follow(stretch)
            for port in self.ports:
                if not (port.suspicion or port.stop or self.reference.stop):
                    try:
                        port.suspicion = self._suspect(port, stretch)
                    except AdapterFault as fault:
                        self.named(fault.implementation).break_down(fault, stretch.first)

    def named(self, name: str) -> Follower:
        """The follower for an implementation."""
        return next(follower for follower in self.followers if follower.name == name)

    def _sound_stretches(self) -> Iterator[Stretch]:
        try:
            yield from self.script.recording.stretches()
        except InputError as error:
            self.damage = error

    def _suspect(self, port: Follower, stretch: Stretch) -> Failure | None:
        reference = self.reference
        sign = Failure(port.name, self.suite.name, "divergence", "", against=reference.name)
        lockstep = Lockstep(
            self.suite, reference.for_every_state, port.for_every_state, forgiven=self.forgiven
        )
        if (step := first_unequal(reference.digests, port.digests)) is not None:
            return replace(sign, aspect="digest", step=step)
        if not lockstep.agree(reference.outcome, port.outcome):
            return replace(sign, aspect="state", step=stretch.last)
        if self._samples(port.name, len(stretch.commands)):
            for step in sorted(reference.checkpoints.keys() & port.checkpoints.keys()):
                if not lockstep.agree(reference.checkpoints[step], port.checkpoints[step]):
                    return replace(sign, aspect="state", step=step)
            return None
        found = lockstep.by_states(stretch.first, stretch.last)
        return found and replace(
            sign, aspect="state", step=stretch.last if found.step is None else found.step
        )

    def _samples(self, name: str, steps: int) -> bool:
        """Whether most states of a port's next steps go uncompared. It keeps count either way."""
        outcome = self.reference.outcome
        self._spent[name] += steps * len(encoded(outcome.states))
        wanted = not self._all_states and self._spent[name] > _AFFORDABLE_BYTES
        samples = wanted and is_better_by_digest(self.suite, outcome, steps)
        self.went_by_digest |= samples
        return samples

    def _records_the_engines_digest(self, connections: Sequence[Connection]) -> bool:
        """Where a suite names a checksum field and its engines have a digest too, either may be recorded."""
        script = Script(self.script.recording)
        with suppress(InputError, AdapterFault):  # Playing the match will meet these again, and report them.
            for stretch in script.recording.stretches():
                script.advance(stretch)
                for step, digest in zip(stretch.steps, stretch.digests, strict=True):
                    if digest is not None:
                        return any(script.playback(one).outcome(step).digest == digest for one in connections)
        return False
