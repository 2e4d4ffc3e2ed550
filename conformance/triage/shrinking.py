"""A delta debugger for cases. Hypothesis shrinks only what it drew itself, and most failures are not that."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random

from ..comparison.outcomes import agree, same_fault
from ..core.cases import Case
from ..core.report import Failure
from ..core.schemas import Schema
from ..core.values import ABSENT, Json, compact, fingerprint, walk
from ..transport.protocol import REPLY_BYTES, AdapterFault, Request
from ..transport.tracing import cut
from .reproducer import Reproducer
from .simpler import reduced, simpler, spans

# Effort is counted in attempts, not seconds, so that a failure shrinks the same on any machine.
_EFFORT = 3000
_EFFORT_OF_A_SMALL_SEARCH = 15
_EFFORT_OF_A_RESTART = 25
_EFFORT_OF_A_FRESH_RUN = 70
_EFFORT_OF_A_HANG = 120
_SEARCHED_CASES = 1500
_OTHER_SEEDS = (*range(1, 33), *(3**power for power in range(12, 20)))


class _OutOfEffort(Exception):
    pass


Judge = Callable[[Case], Failure | None]


def shrink(
    reproducer: Reproducer, failure: Failure, *, fresh: bool = False, judge: Judge | None = None
) -> Failure:
    """The same fault in the smallest valid case that can be found. `judge` stands in for the reproducer's."""
    judge = judge or partial(reproducer.examine, fresh=fresh, soundness=failure.kind == "invariant")
    shrinker = _Shrinker(reproducer, failure, fresh, judge)
    with suppress(_OutOfEffort):
        shrinker.run()
    return shrinker.best


def size_of(case: Case) -> tuple[int, int, int]:
    return len(case.before), len(case.commands), len(compact(case.to_json()))


class _Shrinker:
    def __init__(self, reproducer: Reproducer, failure: Failure, fresh: bool, judge: Judge) -> None:
        assert failure.case
        self.reproducer = reproducer
        self.suite = reproducer.suite
        self.original = self.best = failure
        self.case = failure.case
        self.fresh = fresh
        self.judge = judge
        self.effort = _EFFORT
        self.tried: set[str] = set()
        self.random = Random(0)
        self.seen_commands = list(
            {compact(command): command for command in self.case.commands[:1000]}.values()
        )

    def run(self) -> None:
        self._cut_at_failure()
        previous = None
        while previous is not self.case:
            previous = self.case
            self._exhaust(self._fewer_earlier_cases)
            self._exhaust(self._fewer_commands)
            self._search()
            self._simplify_values()
            if previous is self.case and self._batch_size():
                any(map(self._search_around, self._reduced_cases()))

    def _attempt(self, case: Case) -> bool:
        if (key := fingerprint(case.to_json())) in self.tried:
            return False
        self.tried.add(key)
        found = self.judge(case)
        effort = 1 + self.reproducer.bytes_read // 30_000
        if found and found.kind in ("timeout", "crash", "protocol"):
            effort += _EFFORT_OF_A_HANG if found.kind == "timeout" else _EFFORT_OF_A_RESTART
        if self.fresh or (case.resume and case.resume.saved_by != self.suite.reference):
            effort += _EFFORT_OF_A_FRESH_RUN
        kept = found is not None and same_fault(self.original, found)
        if found and kept:
            self.best, self.case = found, case
        self._spend(effort)
        if kept:
            self._cut_at_failure()
        return kept

    def _spend(self, effort: int) -> None:
        self.effort -= effort
        if self.effort <= 0:
            raise _OutOfEffort

    def _cut_at_failure(self) -> None:
        if self.best.step is not None and self.best.step < len(self.case.commands):
            self._attempt(cut(self.case, self.best.step))

    def _exhaust(self, candidates: Callable[[], Iterator[Case]]) -> None:
        while any(map(self._attempt, candidates())):
            pass

    def _fewer_earlier_cases(self) -> Iterator[Case]:
        before = self.case.before
        for start, end in spans(len(before)):
            if end - start < len(before):
                yield replace(self.case, before=before[:start] + before[end:])
        if before:
            yield cut(self.case, 0)
        if len(before) == 1:
            commands = list(before[0].commands)
            for start, end in spans(len(commands)):
                yield replace(
                    self.case, before=(replace(before[0], commands=commands[:start] + commands[end:]),)
                )

    def _fewer_commands(self) -> Iterator[Case]:
        count = len(self.case.commands)
        for start, end in spans(count):
            yield _without_commands(self.case, start, end)
        if count <= 8 and not self.fresh:
            for first, second in combinations(range(count), 2):
                yield _without_commands(_without_commands(self.case, second, second + 1), first, first + 1)

    def _search(self) -> None:
        """Try many shorter cases at once, on other seeds: deleting alone is stuck with the first deal."""
        case, count = self.case, len(self.case.commands)
        if count < 2 or not self._batch_size():
            return
        seeds = self._seeds()
        candidates = []
        for _ in range(self._batch_size()):
            length = self.random.randint(1, min(count - 1, self.random.choice((2, 4, 100))))
            commands = [case.commands[index] for index in sorted(self.random.sample(range(count), length))]
            if self.random.random() < 0.5:
                commands[self.random.randrange(length)] = self.random.choice(self.seen_commands)
            candidates.append(replace(case, seed=self.random.choice(seeds), commands=commands))
        self._spend(100)
        self._attempt_together(sorted(candidates, key=lambda candidate: len(candidate.commands)))

    def _reduced_cases(self) -> Iterator[Case]:
        case = self.case
        for config in self._valid(self.suite.config, reduced(case.config)):
            yield replace(case, config=config)
        for index, command in enumerate(case.commands[:10]):
            for smaller in self._valid(self.suite.command, reduced(command)):
                yield _with_command(index, case, smaller)

    def _valid(self, schema: Schema, values: Iterable[Json]) -> Iterator[Json]:
        for value in values:
            self._spend(_EFFORT_OF_A_SMALL_SEARCH + len(compact(value)) // 100)
            if schema.admits(value):
                yield value

    def _search_around(self, case: Case) -> bool:
        """A smaller value may fail only with fewer commands, as a lower limit does, or on another deal."""
        shorter = [_without_commands(case, start, end) for start, end in spans(len(case.commands))]
        reseeded = [replace(case, seed=seed) for seed in self._seeds()[1:]]
        return self._attempt_together([*shorter, *reseeded][: self._batch_size()])

    def _seeds(self) -> list[Json]:
        return [self.case.seed, *filter(self.suite.seed.admits, _OTHER_SEEDS)]

    def _batch_size(self) -> int:
        """How many cases to try in one request: none, for a failure that must have a process to itself."""
        case = self.case
        if self.best.kind != "divergence" or self.fresh or case.resume or len(case.commands) > 100:
            return 0
        return min(
            _SEARCHED_CASES, self.suite.settings.cases // 4, REPLY_BYTES // self.reproducer.state_bytes
        )

    def _attempt_together(self, cases: Sequence[Case]) -> bool:
        """Run cases that share a config in one request, and attempt the first few that diverge."""
        if not cases:
            return False
        try:
            pairs = zip(cases, *self.reproducer.side_by_side(Request.of(cases)), strict=True)
        except AdapterFault:
            return False
        failing = [
            case
            for case, ours, theirs in pairs
            if not agree(self.suite, ours, theirs, self.original.implementation)
        ]
        return any(map(self._attempt, failing[:10]))

    def _simplify_values(self) -> None:
        if self.suite.only_seed is ABSENT and type(self.case.seed) is int:
            seeds = (seed for seed in range(1, 3 if self.fresh else 12) if seed < self.case.seed)
            any(
                self._attempt(replace(self.case, seed=seed)) for seed in seeds if self.suite.seed.admits(seed)
            )
        self._simplify(self.suite.config, lambda case: case.config, _with_config)
        for index in reversed(range(min(len(self.case.commands), 30))):
            self._simplify_command(index)

    def _simplify_command(self, index: int) -> None:
        def command_of(case: Case) -> Json:
            return case.commands[index] if index < len(case.commands) else None

        self._simplify(self.suite.command, command_of, partial(_with_command, index))

    def _simplify(
        self, schema: Schema, value_of: Callable[[Case], Json], with_value: Callable[[Case, Json], Case]
    ) -> None:
        """Simplify each part of one value in turn, shallow parts first, as far as the schema allows."""
        position = 0
        while position < len(
            parts := sorted(walk(whole := value_of(self.case)), key=lambda part: len(part[0]))
        ):
            cost = len(compact(whole)) // 1000
            for candidate in simpler(whole, *parts[position]):
                self._spend(cost)
                if schema.admits(candidate) and self._attempt(with_value(self.case, candidate)):
                    break
            else:
                position += 1


def _with_command(index: int, case: Case, command: Json) -> Case:
    return replace(case, commands=[*case.commands[:index], command, *case.commands[index + 1 :]])


def _with_config(case: Case, config: Json) -> Case:
    before = (
        replace(other, config=config) if other.config == case.config else other for other in case.before
    )
    return replace(case, config=config, before=tuple(before))


def _without_commands(case: Case, start: int, end: int) -> Case:
    resume = case.resume
    if resume and start < resume.step:
        resume = replace(resume, step=max(start, resume.step - (end - start)))
    return replace(case, commands=[*case.commands[:start], *case.commands[end:]], resume=resume)
