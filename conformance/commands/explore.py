"""`explore`: breadth first from step 0, every transition on every implementation.

A state is reached by replaying the commands that first led to it, so that no adapter needs `restore` and a
port's hidden state is as it would be in play.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice
from queue import SimpleQueue

import orjson

from ..comparison.outcomes import may_hold_odd_numbers, unsound_state
from ..core.cases import Case
from ..core.errors import InputError
from ..core.report import Report
from ..core.values import Json, encoded, normalised
from ..generation.enumeration import every_command
from ..project.hooks import blame_hooks
from ..project.suite import Suite
from ..session.comparator import Comparator
from ..session.session import Progress, Session
from ..session.tally import Tally
from ..session.verdict import final_report, suite_report
from ..transport.protocol import REPLY_BYTES, Reply, Request
from ..triage.investigation import grouped, investigate

ORIGIN = "explore"
DEFAULT_STATES = 5_000_000
_TRANSITIONS_A_REQUEST = 1000

Path = Sequence[Json]
Played = tuple[Request, Reply, dict[str, int]]


@dataclass(frozen=True)
class Bounds:
    depth: int | None = None
    states: int = DEFAULT_STATES
    seconds: float | None = None


def explore(session: Session, case: Case, bounds: Bounds, jobs: int, progress: Progress) -> Report:
    """Explore from a case's config and seed. Its commands are not used."""
    [suite] = session.suites
    names = session.participants(suite)
    if not names:
        return final_report(session, "explore", [suite_report(session, suite, Tally(), ())])
    search = _Search(suite, case, bounds, progress)
    interrupted = False
    try:
        search.run([Comparator(suite, {name: session.connect(name) for name in names}) for _ in range(jobs)])
        failures = investigate(session, suite, search.tally.mismatches)
    except KeyboardInterrupt:
        interrupted = True
        failures = grouped(search.tally.mismatches)

    states, transitions = len(search.seen), max(search.tally.cases - 1, 0)
    counts = f"{states:,} states and {transitions:,} transitions"
    if search.exhausted:
        note = f"Exhaustive: {counts}, none more than {search.depth} commands from the start."
    else:
        note = f"Stopped short: {counts}. Every transition up to step {search.depth} was checked."
    report = final_report(
        session, "explore", [suite_report(session, suite, search.tally, failures, interrupted=interrupted)]
    )
    extra = {
        "states": states,
        "transitions": transitions,
        "depth": search.depth,
        "exhaustive": search.exhausted,
    }
    return replace(report, complete=search.exhausted, notes=(note,), extra=extra)


class _Search:
    def __init__(self, suite: Suite, case: Case, bounds: Bounds, progress: Progress) -> None:
        self.suite = suite
        self.case = case
        self.bounds = bounds
        self.progress = progress
        self.moves = _moves(suite, case.config)
        self.tally = Tally()
        self.seen: set[bytes] = set()
        self.depth = 0
        """Every transition up to this step has been checked."""
        self.exhausted = False
        self._deadline = None if bounds.seconds is None else time.monotonic() + bounds.seconds
        self._state_bytes = REPLY_BYTES

    def run(self, comparators: Sequence[Comparator]) -> None:
        idle: SimpleQueue[Comparator] = SimpleQueue()
        for comparator in comparators:
            comparator.mismatches, comparator.faults = self.tally.mismatches, self.tally.faults
            idle.put(comparator)
        threads = ThreadPoolExecutor(len(comparators))
        try:
            self._search(lambda paths: threads.submit(self._play, idle, paths), width=2 * len(comparators))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _search(self, submit: Callable[[list[Path]], Future[Played]], width: int) -> None:
        paths: Iterator[Path] = iter([()])
        for step in range(DEFAULT_STATES if self.bounds.depth is None else self.bounds.depth + 1):
            frontier: list[tuple[Path, Sequence[Json]]] = []
            flying: deque[Future[Played]] = deque()
            while True:
                size = min(_TRANSITIONS_A_REQUEST, max(1, REPLY_BYTES // self._state_bytes))
                while len(flying) < width and (some := list(islice(paths, size))):
                    flying.append(submit(some))
                if not flying:
                    break
                if self._must_stop():
                    return
                frontier += self._take(*flying.popleft().result())
                self.progress(f"exploring step {step}: {len(self.seen):,} states")
            if self.tally.mismatches:
                return
            if not frontier:
                self.exhausted = True
                return
            self.depth = step
            paths = ((*path, command) for path, commands in frontier for command in commands)

    def _must_stop(self) -> bool:
        late = self._deadline is not None and time.monotonic() > self._deadline
        return bool(self.tally.cases) and (
            late or bool(self.tally.mismatches) or len(self.seen) > self.bounds.states
        )

    def _play(self, idle: SimpleQueue[Comparator], paths: list[Path]) -> Played:
        comparator = idle.get()
        try:
            cases = [{"seed": self.case.seed, "commands": path} for path in paths]
            request = Request(self.suite.name, self.case.config, cases)
            return request, *comparator.compare_with_reference(request, ORIGIN)
        finally:
            idle.put(comparator)

    def _take(
        self, request: Request, reply: Reply, answered: dict[str, int]
    ) -> Iterator[tuple[Path, Sequence[Json]]]:
        """Count a reply's transitions, and yield each new state's path and moves."""
        suite, tally = self.suite, self.tally
        tally.count(request, reply, answered)
        self._state_bytes = len(reply.line) // len(reply.results) + 1
        numbers, schema = may_hold_odd_numbers(reply.line), True
        for index, (case, result) in enumerate(zip(request.cases, reply.results, strict=True)):
            if result is None or result.get("error") is not None:
                continue
            path, [state] = case["commands"], result["states"]
            identity = suite.comparable(normalised(state) if numbers else state)
            key = blake2b(encoded(identity, sort=True), digest_size=16).digest()
            if key in self.seen:
                continue
            self.seen.add(key)
            failure = unsound_state(
                suite,
                suite.reference,
                request.case(index),
                [state],
                len(path),
                numbers=numbers,
                schema=schema,
            )
            if failure:
                tally.mismatches.append(replace(failure, origin=ORIGIN))
                return
            schema = False  # Once a request: it costs as much as several transitions.
            yield path, self.moves(state)


def _moves(suite: Suite, config: Json) -> Callable[[Json], Sequence[Json]]:
    hook = suite.hook("moves", "moves")
    if hook is None:
        commands = every_command(suite.command)
        return lambda state: commands
    valid: dict[bytes, Sequence[Json]] = {}  # Also lets states with the same moves share one list.

    def moves(state: Json) -> Sequence[Json]:
        with blame_hooks(suite.folder):
            commands = list(hook(config, state) or ())
        if (key := orjson.dumps(commands)) not in valid:
            for command in commands:
                if problem := suite.command.problem(command):
                    raise InputError(f"moves.py of {suite.name} gave an invalid command: {problem[1]}")
            valid[key] = commands
        return valid[key]

    return moves
