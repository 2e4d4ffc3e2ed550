"""`explore`: tries every command in every reachable state, breadth first, on every implementation.

A state is reached by replaying the commands that first led to it, so that no adapter needs `restore` and a
port's hidden state is as it would be in play.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from hashlib import blake2b
from itertools import count, islice
from queue import SimpleQueue
from random import Random
from typing import NamedTuple

from ..comparison.outcomes import agree, may_hold_odd_numbers, unsound_state
from ..core.cases import Case, Outcome
from ..core.errors import InputError
from ..core.reach import Reach
from ..core.report import Report
from ..core.values import Json, compact, encoded, normalised
from ..execution.comparator import Comparator
from ..execution.mismatch import Mismatch
from ..execution.tally import Tally
from ..generation.enumeration import every_command
from ..generation.kinds import Kinds
from ..project.suite import Suite
from ..session.loop import Progress, RunLoop
from ..session.session import Session
from ..session.vacuity import refuse_vacuous_pass_without_vectors
from ..session.verdict import final_report, suite_report
from ..transport.protocol import REPLY_BYTES, Answers, Request, items_a_reply
from ..triage.grouping import unconfirmed
from ..triage.investigation import investigate

Commands = Sequence[Json]

ORIGIN = "explore"
DEFAULT_STATES = 5_000_000  # Their hashes alone take about half a gigabyte.
_TRANSITIONS_A_REQUEST = 1000  # Few enough that a slow engine answers well within the timeout.
_DEEPEST_CASES = 200  # Enough games to show that seeds and commands matter.
_TRIALS = 500  # The most trials for hidden state, which then cost as much as one request of the search.


@dataclass(frozen=True)
class Bounds:
    """Where to stop if states are still left: at a depth, a number of states, or a time."""

    depth: int | None = None
    states: int = DEFAULT_STATES
    seconds: float | None = None


class _Node(NamedTuple):
    """A state that was found, known by the commands that first led to it."""

    path: Commands
    effective: int
    """How many of those commands changed the state."""
    look: bytes
    """The hash of the state without its ignored paths."""
    moves: Commands


_Transition = tuple[_Node | None, Commands]
"""The state that a command is tried in, or `None` for the start, and the commands up to and with that one."""


def explore(
    session: Session, case: Case, start: int, bounds: Bounds, jobs: int, progress: Progress
) -> Report:
    """Explore from step `start` of a case."""
    [suite] = session.suites
    if start > len(case.commands):
        raise InputError(f"--from-step is {start}, and the case has only {len(case.commands)} commands")
    names = session.participants(suite)
    if not names:
        return final_report(session, "explore", [suite_report(session, suite, Tally(), ())])
    loop = RunLoop(progress)
    listed = session.can(suite.reference, suite, "moves")
    search = _Search(suite, replace(case, commands=case.commands[:start]), bounds, loop, lists_moves=listed)
    failures = None
    with loop.stage("exploring"):
        with loop.limited_to(bounds.seconds):
            connections = ({name: session.connect(name) for name in names} for _ in range(session.jobs(jobs)))
            search.run([Comparator(suite, own) for own in connections])
        failures = investigate(session, suite, search.tally.mismatches)
        if not failures:
            refuse_vacuous_pass_without_vectors(session, suite, search.deepest)
    failures = unconfirmed(search.tally.mismatches) if failures is None else failures

    states, transitions = len(search.seen), max(search.tally.cases - 1, 0)
    counts = f"{states:,} states and {transitions:,} transitions"
    if search.hidden:
        first, other, command = (compact(part)[:200] for part in search.hidden)
        note = (
            f"Not exhaustive: {counts}. The state does not hold the whole game: the commands {first} and "
            f"{other} lead to equal states, in which {command} has different results."
        )
    elif search.exhausted:
        origin = f"step {start}" if start else "the start"
        extent = " over the listed moves" if listed else ""
        extent += ", which are only a sample" if listed and not suite.settings.whole_moves else ""
        note = f"Exhaustive{extent}: {counts}, none more than {search.depth} commands from {origin}."
    else:
        each = "listed move" if listed else "transition"
        note = f"Stopped short: {counts}. Every {each} up to step {start + search.depth} was checked."
    part = suite_report(session, suite, search.tally, failures, interrupted=loop.interrupted)
    part = replace(part, reach={suite.name: search.tally.reach})
    # A kind of command may well work only before the first step or past a bound, and the user chose those.
    whole_game = search.exhausted and not start
    report = final_report(session, "explore", [part], whole=whole_game)
    idle = () if whole_game or failures else _idle_within_bounds(suite, search.tally.reach)
    extra = {
        "states": states,
        "transitions": transitions,
        "depth": search.depth,
        "exhaustive": search.exhausted,
        "over": "moves" if listed else "schema",
    }
    return replace(
        report,
        complete=report.complete and search.exhausted,
        notes=(*report.notes, note),
        warnings=(*report.warnings, *idle),
        extra=extra,
    )


def _idle_within_bounds(suite: Suite, reach: Reach) -> Iterator[str]:
    if kinds := ", ".join(f"`{kind}`" for kind, _, effective in reach.idle_kinds() if not effective):
        yield f"{suite.name}: these kinds of command never worked in the part that was explored: {kinds}."


class _Search:
    """The breadth-first search, and what it has found."""

    def __init__(self, suite: Suite, case: Case, bounds: Bounds, loop: RunLoop, *, lists_moves: bool) -> None:
        self.suite = suite
        self.case = case
        self.bounds = bounds
        self.loop = loop
        self.tally = Tally()
        self.seen: set[bytes] = set()
        self.depth = 0
        """Every transition up to this many commands from the start has been checked."""
        self.exhausted = False
        self.hidden: tuple[Commands, Commands, Json] | None = None
        """Two paths to equal states, and a command that shows them to be different positions."""
        self._early: dict[bytes, _Node] = {}  # The first states found, which are tried for hidden state.
        self._other_paths: dict[bytes, Commands] = {}
        self.deepest: deque[Case] = deque(maxlen=_DEEPEST_CASES)
        """The ways to the states that were found last."""
        self._lists_moves = lists_moves
        self._every_command = [] if lists_moves else every_command(suite.command)
        self._valid_moves: dict[bytes, Commands] = {}  # Also lets states share one list.
        self._kinds = Kinds(None)
        self._state_bytes = REPLY_BYTES
        self._idle: SimpleQueue[Comparator] = SimpleQueue()

    def run(self, comparators: Sequence[Comparator]) -> None:
        for comparator in comparators:
            self._idle.put(comparator)
        threads = ThreadPoolExecutor(len(comparators))
        try:
            self._search(threads, width=2 * len(comparators))
            if not self.tally.mismatches:
                self._look_for_hidden_state()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _search(self, threads: ThreadPoolExecutor, width: int) -> None:
        transitions: Iterator[_Transition] = iter([(None, self.case.commands)])
        for step in count() if self.bounds.depth is None else range(self.bounds.depth + 1):
            frontier: list[_Node] = []
            requests = iter(partial(self._next_request, transitions), [])
            replies = self.loop.in_order(lambda some: threads.submit(self._play, some), requests, width)
            with closing(replies):
                for played, reply, tally in replies:
                    self.tally += tally
                    if len(self.seen) > self.bounds.states or (step > 1 and self.loop.late):
                        return
                    frontier += self._take(played, reply)
                    self.loop.progress(f"exploring step {step}: {len(self.seen):,} states")
                    if self.tally.mismatches:
                        return
            if self.loop.stop:
                return
            if not any(node.moves for node in frontier):
                self.depth, self.exhausted = step if frontier else self.depth, True
                return
            self.depth = step
            transitions = ((node, (*node.path, command)) for node in frontier for command in node.moves)

    def _look_for_hidden_state(self) -> None:
        """Try whether the reference goes on alike from a state that was reached by two paths."""
        twice = [(self._early[key], path) for key, path in self._other_paths.items()]
        random, reference = Random(0), self.suite.reference
        trials = [
            (node.path, other, move)
            for node, other in twice
            for move in random.sample(node.moves, min(len(node.moves), _TRIALS // len(twice)))
        ]
        size = items_a_reply(2 * self._state_bytes)
        comparator = self._idle.get()
        comparator.tally = self.tally
        for some in (trials[start : start + size] for start in range(0, len(trials), size)):
            cases = [replace(self.case, commands=(*path, move)) for *paths, move in some for path in paths]
            reply = comparator.run(Request.of(cases), ORIGIN, [reference]).get(reference)
            ends = [one and replace(one, digest=None) for one in reply.outcomes] if reply else []
            for trial, a, b in zip(some, ends[::2], ends[1::2], strict=False):
                if a and b and not agree(self.suite, a, b):
                    self.hidden, self.exhausted = trial, False
                    return

    def _next_request(self, transitions: Iterator[_Transition]) -> list[_Transition]:
        return list(islice(transitions, min(_TRANSITIONS_A_REQUEST, items_a_reply(self._state_bytes))))

    def _play(self, transitions: list[_Transition]) -> tuple[list[_Transition], Answers, Tally]:
        comparator = self._idle.get()
        try:
            cases = [{"seed": self.case.seed, "commands": path} for _, path in transitions]
            request = Request(self.suite.name, self.case.config, cases, moves=self._lists_moves)
            comparator.tally = Tally()
            return transitions, comparator.compare_with_reference(request, ORIGIN), comparator.tally
        finally:
            self._idle.put(comparator)

    def _take(self, transitions: list[_Transition], reply: Answers) -> Iterator[_Node]:
        """Count what a reply's transitions reached, and yield each new state."""
        suite, tally = self.suite, self.tally
        self._state_bytes = len(reply.line) // len(reply.outcomes) or self._state_bytes
        numbers, schema = may_hold_odd_numbers(reply.line, fractions=False), True
        for (parent, path), outcome in zip(transitions, reply.outcomes, strict=True):
            if outcome is None or outcome.error is not None:
                if parent:
                    tally.reach.count(self._kinds(path[-1]), effective=False)
                continue
            [state] = outcome.states
            spelt = normalised(state) if numbers else state
            # States that differ only in an ignored field are told apart, since their futures may differ.
            key = _hash(spelt)
            look = _hash(suite.comparable(spelt)) if suite.settings.rules.ignore else key
            effective = parent.effective + (look != parent.look) if parent else 0
            if parent:
                kind = self._kinds(path[-1])
                tally.reach.count(kind, effective=look != parent.look, length=effective)
                if self._lists_moves:
                    tally.reach.listed.add(kind)
            if key in self._early:
                self._other_paths[key] = path
            if key in self.seen:
                continue
            self.seen.add(key)
            case = Case(suite.name, self.case.config, self.case.seed, path)
            if failure := unsound_state(
                suite, suite.reference, case, [state], len(path), numbers=numbers, schema=schema
            ):
                tally.mismatches.append(Mismatch(failure, ORIGIN))
                return
            schema = False  # Once a request: it costs as much as several transitions.
            self.deepest.append(case)
            moves = self._moves(outcome)
            if parent is None:
                self._kinds = Kinds.of(suite.command, moves)
            node = _Node(path, effective, look, moves)
            if moves and len(self._early) < _TRIALS:
                self._early[key] = node
            yield node

    def _moves(self, outcome: Outcome) -> Commands:
        if (listed := outcome.moves) is None:
            return self._every_command
        if (key := encoded(listed)) not in self._valid_moves:
            for command in listed:
                self.suite.require_valid_move(command)
            self._valid_moves[key] = listed
        return self._valid_moves[key]


def _hash(state: Json) -> bytes:
    return blake2b(encoded(state, sort=True), digest_size=16).digest()
