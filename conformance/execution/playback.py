"""One game on one adapter, read in requests that keep within the protocol's limits however long it is."""

import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from ..core.cases import Case, Outcome
from ..core.states import States
from ..core.values import ABSENT, Json, sorted_line
from ..transport.connection import Connection
from ..transport.protocol import SHORT, AdapterFault, ReplyTooLong, Request, Saved, items_a_reply

Script = Callable[[int, int], Sequence[Json]]
"""Gives the commands that lead from one step to a later one."""

REPLAYED_COMMANDS = 200_000
"""The most that an adapter without `continue` is made to play again, to be asked about many steps."""

_MOST_COMMANDS = 100_000
"""For one request, which keeps its line to a few MiB."""
_FIRST_ITEMS = 1024
"""The states or digests to ask for before their size is known."""
_SPARSE = 8
"""A request costs about as much as this many states, so steps that lie closer are read in one."""

_Reading = Literal["states", "digests", "last"]


def checksum_of(value: Json, keys: Sequence[str]) -> Json:
    """The field of a state that the keys lead to, or `None`, as an adapter gives it."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def thinned(steps: Sequence[int], factor: int) -> Sequence[int]:
    """Evenly spaced steps that end with the last. The stride is odd, so that two players both have turns."""
    return steps[:: -(factor | 1)][::-1]


def even_sample(steps: Sequence[int], affordable: int, origin: int = 0) -> Sequence[int]:
    """The last of some rising steps, and as many others as can each be played to from `origin`."""
    return thinned(steps, 1 + len(steps) * (steps[-1] - origin) // affordable)


class Playback:
    """Reads one game's states and digests from an adapter, in linear time if that offers `continue`.

    A request that is too slow, or whose reply is too long, is made again in smaller parts. So an
    `AdapterFault` that comes out of here is the adapter's own, and it names the implementation.
    """

    def __init__(
        self,
        connection: Connection,
        case: Case,
        *,
        script: Script | None = None,
        saved: Json = ABSENT,
        checksum: Sequence[str] = (),
        game: int = 0,
        lazy: bool = False,
    ) -> None:
        """`script` stands in for the case's commands, and `saved` for all that comes before its `resume`.

        Playbacks that take turns on one connection each need their own number as `game`. If `lazy`, states
        stay text until they are read.
        """
        self.name = connection.implementation.name
        self.refusal: Outcome | None = None
        """Set once the adapter has refused the game. From then on, what was asked for is cut short."""
        self.sampled = False
        """Whether it has given only some of the digests that were asked for."""
        self.bytes_read = 0
        self.state_bytes = 0
        """The size of a state in the last reply that shows it."""
        self._connection = connection
        self._case = case
        self._script = script or (lambda first, last: case.commands[first:last])
        self.opening = {"seed": case.seed}
        """The fields of a request's case that begin the game."""
        if saved is not ABSENT:
            self.opening = {"state": Saved(saved, case, case.resume.step) if case.resume else saved}
        self._origin = case.resume.step if case.resume and saved is not ABSENT else 0
        self._checksum = checksum
        self._game = game
        self._lazy = lazy
        self.reached = self._origin
        """The step at which the last reply ended."""
        self._keeper: object = None
        """The process that holds the game at `reached`."""
        self._replay_seconds = 0.0
        self._stride = _MOST_COMMANDS
        self._careful_until = 0
        self._items: dict[_Reading, int] = dict.fromkeys(("states", "digests", "last"), _FIRST_ITEMS)
        self._last = Outcome()

    def case(self, step: int) -> Case:
        """The game as a case that stops at this step."""
        return replace(self._case, commands=self._script(0, step))

    def go_carefully(self, until: int) -> None:
        """Keep to short requests up to a step, since a long one is known to have timed out before it."""
        self._stride, self._careful_until = SHORT, until

    def outcome(self, step: int) -> Outcome:
        """The state and the digest at one step, untraced."""
        for _ in self._read([step], "last"):
            pass
        return self.refusal or self._last

    def states(self, first: int, last: int) -> Outcome:
        """Every state from one step to another, and the digest of the last."""
        parts = [part.states for part in self._read(range(first, last + 1), "states")]
        states: Sequence[Json]
        if self._lazy:
            states = States([text for part in parts for text in States.of(part).texts])
        else:
            states = [state for part in parts for state in part]
        return self.refusal or replace(self._last, states=states)

    def states_at(self, steps: Sequence[int]) -> dict[int, Json]:
        """The states at some rising steps."""
        if steps and steps[-1] - steps[0] < _SPARSE * len(steps):
            states = self.states(steps[0], steps[-1]).states
            return {step: states[step - steps[0]] for step in steps} if states else {}
        return {step: state for step in steps for state in self.outcome(step).states}

    def digests(self, steps: Sequence[int]) -> tuple[dict[int, str | None], Outcome]:
        """The digests, or the checksum fields, at some rising steps, and the outcome at the last of them.

        An adapter that has to replay the game for each digest is asked for an even sample of them.
        """
        if self.can("digests"):
            values = [value for part in self._read(steps, "digests") for value in part.digests]
        elif self._checksum:
            values = [checksum_of(state, self._checksum) for state in self._each_state(steps)]
        elif self.outcome(steps[0]).digest is None:
            values = [None] * len(steps)
            self.outcome(steps[-1])
        else:
            if not self.can("continue"):
                steps, every = even_sample(steps, REPLAYED_COMMANDS), steps
                self.sampled |= len(steps) < len(every)
            values = [self.outcome(step).digest for step in steps]
        texts = [value if value is None or type(value) is str else sorted_line(value) for value in values]
        last = self.refusal or replace(self._last, states=self._last.states[-1:])
        return dict(zip(steps, texts, strict=False)), last

    def can(self, capability: str) -> bool:
        """Whether the adapter offers a capability for this suite."""
        try:
            return self._connection.hello().can(self._case.suite, capability)
        except AdapterFault as fault:
            fault.implementation = self.name
            raise

    def _each_state(self, steps: Sequence[int]) -> Iterator[Json]:
        done = 0
        while done < len(steps):
            some = steps[done : bisect_left(steps, steps[done] + self._items["states"])]
            yield from self.states_at(some).values()
            done += len(some)

    def _read(self, steps: Sequence[int], reading: _Reading) -> Iterator[Outcome]:
        """The outcomes that cover some rising steps."""
        done = 0
        while done < len(steps) and not self.refusal:
            base = self._base(steps[done])
            furthest = base + self._stride
            some = steps[done : min(done + self._items[reading], bisect_right(steps, furthest))]
            end = some[-1] if some else furthest
            try:
                outcome = self._ask(base, end, some, reading if some else "last")
            except AdapterFault as fault:
                if isinstance(fault, ReplyTooLong) and len(some) > 1:
                    self._items[reading] = 1
                elif fault.kind == "timeout" and end - base > SHORT:
                    self.go_carefully(end)
                else:
                    fault.implementation = self.name
                    raise
            else:
                done += len(some)
                if some and not self.refusal:
                    yield outcome

    def _base(self, step: int) -> int:
        """The step from which the commands of the next request are new work, whose time is not known."""
        if not self.can("continue"):
            return min(self.reached, step)
        if self.reached > step or self._keeper is not self._connection.start():
            self.reached, self._keeper = self._origin, None
        return self.reached

    def _ask(self, base: int, end: int, steps: Sequence[int], reading: _Reading) -> Outcome:
        start = self.reached if self._keeper else self._origin
        case = {**({} if self._keeper else self.opening), "commands": self._script(start, end)}
        if self.can("continue"):
            case["game"] = self._game
        if reading == "digests":
            case["digests"] = [step - start for step in steps] if start else list(steps)
        request = Request(
            self._case.suite,
            self._case.config,
            [case],
            trace=reading == "states",
            first=steps[0] - start if reading == "states" else 0,
            checksum=self._checksum if reading == "digests" else (),
            allowance=2 * self._replay_seconds if base > start else 0,
            lazy=self._lazy,
        )
        began = time.monotonic()
        reply = self._connection.ask(request)
        seconds = time.monotonic() - began

        if end >= self._careful_until:
            self._pace(end - base, seconds - (self._replay_seconds if base > start else 0))
        fitting = items_a_reply(len(reply.line) // (len(steps) or 1))
        self._items[reading] = min(4 * self._items[reading], fitting)
        self.bytes_read += len(reply.line)
        self.reached, self._replay_seconds = end, seconds
        self._keeper = self._connection.start() if "game" in case else None
        [self._last] = reply.outcomes
        if self._last.error is not None:
            self.refusal = self._last
        elif reading != "digests":
            self.state_bytes = len(reply.line) // len(self._last.states)
        return self._last

    def _pace(self, commands: int, seconds: float) -> None:
        """Plan the next request for a quarter of the timeout, since games get slower as they grow."""
        if commands >= SHORT:
            fitting = commands * self._connection.timeout / 4 / max(seconds, 1e-6)
            self._stride = max(SHORT, int(min(fitting, 2 * self._stride, _MOST_COMMANDS)))
