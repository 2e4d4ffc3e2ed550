"""One batch of a campaign. Its cases depend on nothing but the pool, the task and the reference."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

from ...comparison.outcomes import broken_invariant, may_hold_odd_numbers, unsound_state
from ...core.cases import Case, Resume
from ...core.report import Failure
from ...core.values import Json
from ...generation.pool import Pool
from ...generation.sampler import Sampler
from ...project.suite import Suite
from ...session.comparator import Comparator
from ...session.tally import Tally
from ...transport.connection import Connection
from ...transport.protocol import REPLY_BYTES, AdapterFault, Reply, Request
from ...triage.investigation import worth_following

ORIGIN = "fuzz"
_ROUNDS_A_BATCH = 4
_SMALLEST_ROUND = 8
_SCOUTS = 2
# A config with large states gets fewer cases, so that it does not take the time of many ordinary ones.
_BYTES_A_CASE = 1500


@dataclass(frozen=True)
class Task:
    suite: str
    seed: int
    index: int
    cases: int
    names: Sequence[str]
    """The reference, then the implementations to compare with it."""
    restorers: Sequence[str]


def play_batch(task: Task, suite: Suite, pool: Pool, connections: Mapping[str, Connection]) -> Tally:
    """Play rounds, each with one config, until the task's cases are used up."""
    comparator = Comparator(suite, {name: connections[name] for name in task.names})
    random = Random(f"{task.seed}/{task.suite}/{task.index}")
    tally = Tally()
    left = task.cases
    while left and suite.reference in comparator.active and len(comparator.active) >= min(2, len(task.names)):
        size = min(left, max(_SMALLEST_ROUND, -(-task.cases // _ROUNDS_A_BATCH)))
        restorers = task.restorers if left == task.cases else ()
        left -= _Round(comparator, Sampler(suite, pool, random), tally).play(size, restorers)
    return replace(tally, faults=comparator.faults, mismatches=worth_following(comparator.mismatches))


class _Round:
    """A few traced scouts show how the config behaves, and shape the many untraced cases that follow."""

    def __init__(self, comparator: Comparator, sampler: Sampler, tally: Tally) -> None:
        self.comparator = comparator
        self.suite = comparator.suite
        self.sampler = sampler
        self.tally = tally
        self.schema_due = True  # For one state a round: it costs as much as dozens of whole cases.

    def play(self, size: int, restorers: Sequence[str]) -> int:
        """Returns the number of cases used, which is at most `size`."""
        opening = [{"seed": self.sampler.seed(), "commands": []}]
        probe = self._ask_reference(opening)
        if probe is None or probe.results[0].get("error") is not None:
            self._compare(opening, trace=False)
            return 1

        states_a_reply = max(2, REPLY_BYTES // len(probe.line))
        scouts = [self.sampler.scout(states_a_reply // _SCOUTS) for _ in range(min(size, _SCOUTS))]
        reply = self._compare(scouts, trace=True)
        self._learn(scouts, reply.results)
        if restorers:
            self._roll_back(scouts[0], reply.results[0], restorers)

        trace = self.suite.settings.trace
        states = sum(len(result.get("states") or ()) for result in reply.results if result)
        state_bytes = max(len(probe.line), len(reply.line) // max(states, 1))
        case_bytes = state_bytes * (self.suite.settings.commands // 2 + 1 if trace else 1)
        fair_share = max(_SMALLEST_ROUND, size * _BYTES_A_CASE // state_bytes)
        count = min(size - len(scouts), fair_share, max(1, REPLY_BYTES // case_bytes))
        if count:
            longest = max(1, REPLY_BYTES // state_bytes) if trace else self.suite.settings.commands * 4
            self._compare(self.sampler.cases(count, longest), trace=trace)
        return len(scouts) + count

    def _ask_reference(self, cases: Sequence[Json]) -> Reply | None:
        """A question that only shapes the cases. If the reference breaks down on it, it will on them."""
        with suppress(AdapterFault):
            return self.comparator.connections[self.suite.reference].ask(
                Request(self.suite.name, self.sampler.config, cases)
            )
        return None

    def _compare(self, cases: Sequence[Json], *, trace: bool) -> Reply:
        request = Request(self.suite.name, self.sampler.config, cases, trace)
        expected, answered = self.comparator.compare_with_reference(request, ORIGIN)
        self.tally.count(request, expected, answered)
        if failure := next(self._unsound_states(request, expected), None):
            self.comparator.mismatches.append(replace(failure, origin=ORIGIN))
        return expected

    def _unsound_states(self, request: Request, reply: Reply) -> Iterator[Failure]:
        """Hold the reference's states to the suite. A port that agrees with them needs no more."""
        suite = self.suite
        numbers = may_hold_odd_numbers(reply.line)
        schema, self.schema_due = self.schema_due, False
        for index, result in enumerate(reply.results):
            if result is None or result.get("error") is not None:
                continue
            states = result["states"]
            if numbers or schema or request.trace or broken_invariant(suite, request.config, states[0]):
                case = request.case(index)
                last = len(case.commands)
                first = last + 1 - len(states)
                if failure := unsound_state(
                    suite, suite.reference, case, states, first, numbers=numbers, schema=False
                ):
                    yield failure
                if schema and (failure := unsound_state(suite, suite.reference, case, states[-1:], last)):
                    yield failure
                schema = False

    def _learn(self, scouts: Sequence[Json], results: Sequence[Json]) -> None:
        effective, life = [], 0
        for scout, result in zip(scouts, results, strict=True):
            if not result or result.get("error") is not None:
                self._thin_out_refused_commands()
                return
            states = [self.suite.comparable(state) for state in result["states"]]
            for step, command in enumerate(scout["commands"], 1):
                if states[step] != states[step - 1]:
                    effective.append(command)
                    life = max(life, step)
        self.sampler.learn(effective, life)

    def _thin_out_refused_commands(self) -> None:
        """One refused command voids a whole case, so keep such commands rare."""
        commands = self.sampler.commands[-100:]
        reply = self._ask_reference(
            [{"seed": self.sampler.seed(), "commands": [command]} for command in commands]
        )
        results = reply.results if reply else ()
        accepted = [
            command for command, result in zip(commands, results, strict=False) if result.get("error") is None
        ]
        self.sampler.commands = accepted * 10 + commands

    def _roll_back(self, scout: Json, result: Json, restorers: Sequence[str]) -> None:
        """Resume a scout from a few of the reference's states, and expect the same ending."""
        if not result or result.get("error") is not None:
            return
        commands, states = scout["commands"], result["states"]
        steps = range(0, len(commands), len(commands) // 4 + 1)[1:]
        played = [{"state": states[step], "commands": commands[step:]} for step in steps]
        request = Request(self.suite.name, self.sampler.config, played)
        expected = [{**result, "states": states[-1:]}] * len(steps)

        def case_of(index: int) -> Case:
            resume = Resume(steps[index], self.suite.reference)
            return Case(self.suite.name, request.config, scout["seed"], commands, resume=resume)

        for name, reply in self.comparator.run(request, ORIGIN, restorers if played else (), case_of).items():
            self.comparator.compare(
                name,
                request,
                expected,
                reply.results,
                origin=ORIGIN,
                against=self.suite.reference,
                case_of=case_of,
            )
