"""One recorded match on every implementation: a single pass that reads digests, and few states."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...core.errors import InputError
from ...core.forgiveness import Ledger
from ...core.report import Failure
from ...corpus.recordings import Recording, Stretch
from ...session.lockstep import Lockstep, first_unequal, is_better_by_digest
from ...transport.connection import Connection
from ...transport.protocol import AdapterFault
from .follower import Follower
from .script import Script


class Match:
    """The first connection is the reference's. `play` notes what differs, and `blame.py` explains it."""

    def __init__(self, recording: Recording, connections: Sequence[Connection]) -> None:
        self.suite = recording.suite
        self.script = Script(recording)
        if self.script.checksum and self._records_the_engines_digest(connections):
            self.script.checksum = ()
        self.forgiven = Ledger()
        self.followers = [Follower(self.script, connection, self.forgiven) for connection in connections]
        self.reference, *self.ports = self.followers
        self.ticks = 0
        self.has_states = False
        self._digests: Counter[str] = Counter()
        """The recorded ones, until two have differed."""
        self.damage: InputError | None = None
        """Why the file could not be read to its end. All that came before has been checked."""

    @property
    def has_digests(self) -> bool:
        return bool(self._digests)

    @property
    def has_evidence(self) -> bool:
        """Whether the recording says anything of how the match went. A digest that stands still does not."""
        return self.has_states or len(self._digests) > 1 or self._digests.total() == 1

    @property
    def lacks_digests(self) -> bool:
        """Whether it has none, though the suite says where its format keeps them."""
        layout = self.script.recording.layout
        return layout is not None and "digest" in layout.named and not self.has_digests

    def play(self) -> None:
        for stretch in self._sound_stretches():
            self.script.advance(stretch)
            self.ticks += len(stretch.ticks)
            if len(self._digests) < 2:
                self._digests.update(filter(None, stretch.digests))
            self.has_states |= bool(stretch.states)
            for follower in self.followers:
                follower.follow(stretch)
            for port in self.ports:
                if not (port.suspicion or port.stop or self.reference.stop):
                    try:
                        port.suspicion = self._suspect(port, stretch)
                    except AdapterFault as fault:
                        self.named(fault.implementation).break_down(fault, stretch.first)

    def named(self, name: str) -> Follower:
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
        if is_better_by_digest(self.suite, reference.outcome, len(stretch.commands)):
            return None
        found = lockstep.by_states(stretch.first, stretch.last)
        return found and replace(
            sign, aspect="state", step=stretch.last if found.step is None else found.step
        )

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
