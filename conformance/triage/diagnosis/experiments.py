"""Experiments: running cases near a failing one, within a budget."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product
from typing import Self

from ...comparison.outcomes import agree
from ...core.cases import Case, Outcome
from ...core.values import ABSENT, Json, lookup, number_problem
from .evidence import Evidence
from .inputs import NumericInput, numeric_inputs

# Effort is counted in runs of a small case, not in seconds, so that any machine names the same cause.
_EFFORT = 2500
_EFFORT_OF_A_BREAKDOWN = 900
"""A crash or a hang costs a new process, so three of them end an experiment."""
_BYTES_A_RUN = 10_000
"""So many bytes of states count as one more run, so that large games get fewer."""
_MAX_INPUTS = 24  # Each costs several runs in every experiment.
_TAILS = ("2345678912345678", "7320508075688772", "2360679774997896")  # Digits that no rounding keeps.


@dataclass(frozen=True)
class Sample:
    """The last states of one case on both sides. A side that refused the case has `ABSENT`."""

    expected: Json
    actual: Json
    agrees: bool

    def at(self, path: str) -> tuple[Json, Json]:
        """The expected and the actual value at a JSON Pointer."""
        return lookup(self.expected, path), lookup(self.actual, path)


@dataclass(frozen=True)
class Step(Sample):
    """The states after one step of a case, and the reference's `before` it."""

    case: Case
    number: int
    before: Json


class Experiments:
    """Runs cases near a failing one on both sides, within a budget.

    `case` is the failing case up to its first difference, without any locale, save or earlier cases.
    """

    def __init__(self, evidence: Evidence, whole: Case) -> None:
        self.suite = evidence.suite
        self.failure = evidence.failure
        self.whole = whole
        self.case = Case(whole.suite, whole.config, whole.seed, whole.commands[: self.failure.step])
        self._run = evidence.run
        self._state_bytes = max((len(str(frame.expected)) for frame in self.failure.frames[-2:]), default=0)
        self._effort = _EFFORT

    def renewed(self) -> Self:
        """Restore the budget, so that one fruitless experiment does not starve the next."""
        self._effort = _EFFORT
        return self

    @cached_property
    def variables(self) -> list[NumericInput]:
        """The numbers of the case that an experiment may change."""
        return list(islice(numeric_inputs(self.case), _MAX_INPUTS))

    def outcomes(self, case: Case) -> tuple[Outcome, Outcome] | None:
        """Both traces, unless the case is invalid, a side breaks down or the budget is spent."""
        self._effort -= 1 + (len(case.commands) + 1) * self._state_bytes // _BYTES_A_RUN
        if self._effort < 0 or not self._admits(case):
            return None
        outcomes = self._run(case)
        if outcomes is None:
            self._effort -= _EFFORT_OF_A_BREAKDOWN
        return outcomes

    def sample(self, case: Case) -> Sample | None:
        """Both sides' last states, or `None` if the reference refuses the case or it cannot be run."""
        outcomes = self.outcomes(case)
        if outcomes is None or outcomes[0].error is not None:
            return None
        expected, actual = (replace(outcome, states=outcome.states[-1:]) for outcome in outcomes)
        return Sample(
            self.suite.comparable(expected.states[0]),
            self.suite.comparable(actual.states[0]) if actual.error is None else ABSENT,
            agree(self.suite, expected, actual, self.failure.implementation),
        )

    def steps(self, case: Case, *, throughout: bool = False) -> list[Step]:
        """A case's steps up to the first that differs, or `throughout`. None if either side refuses it."""
        outcomes = self.outcomes(case)
        if outcomes is None or any(outcome.error is not None for outcome in outcomes):
            return []
        rules = self.suite.rules_for(self.failure.implementation)
        steps: list[Step] = []
        for number, pair in enumerate(zip(outcomes[0].states, outcomes[1].states, strict=False)):
            expected, actual = map(rules.comparable, pair)
            before = steps[-1].expected if steps else ABSENT
            steps.append(Step(expected, actual, rules.equal(*pair), case, number, before))
            if not throughout and not steps[-1].agrees:
                break
        return steps

    def departure(self, case: Case) -> Step | None:
        """The first step of a case that differs, which shows the fault and not its consequences."""
        return next((step for step in self.steps(case) if not step.agrees), None)

    def sample_with(self, variable: NumericInput, value: int) -> Sample | None:
        """The sample of the failing case with one number changed."""
        return self.sample(variable.with_value(self.case, value))

    def agrees(self, case: Case) -> bool:
        """Whether the case runs, and both sides end alike."""
        return (sample := self.sample(case)) is not None and sample.agrees

    def diverges(self, case: Case) -> bool:
        """Whether the case runs, and the sides end differently."""
        return (sample := self.sample(case)) is not None and not sample.agrees

    def with_other_seeds(self, count: int) -> Iterator[Case]:
        """The failing case with other seeds, if its seed is an integer."""
        if type(self.case.seed) is int:
            seeds = (1 + index * 104_729_347 % 2_147_483_646 for index in range(1, count + 1))
            yield from (replace(self.case, seed=seed) for seed in seeds)

    def reseeded(self, count: int) -> Iterator[Sample]:
        """The samples of `with_other_seeds`."""
        return filter(None, map(self.sample, self.with_other_seeds(count)))

    def nearby_cases(self) -> Iterator[Case]:
        """The failing case with other seeds, and with each number changed in turn."""
        yield from self.with_other_seeds(8)
        for variable in self.variables:
            now = variable.value
            values = {now - 1, now + 1, now + 7, now // 3, now * 10 + 3} - {now}
            yield from (variable.with_value(self.case, value) for value in sorted(values))

    def with_long_fractions(self) -> Iterator[Case]:
        """The failing case with 16 more digits on each number in turn, since short ones lose none."""
        for variable, tail in product(self.variables, _TAILS):
            longer = replace(variable, places=variable.places + len(tail))
            yield longer.with_value(self.case, int(f"{variable.value}{tail}"))

    def neighbours(self) -> Iterator[Sample]:
        """The samples of `nearby_cases`."""
        return filter(None, map(self.sample, self.nearby_cases()))

    def _admits(self, case: Case) -> bool:
        suite, known = self.suite, {id(command) for command in self.whole.commands}
        commands = [command for command in case.commands if id(command) not in known]
        return (
            (case.config is self.whole.config or suite.config.admits(case.config))
            and (case.seed is self.whole.seed or suite.seed.admits(case.seed))
            and all(map(suite.command.admits, commands))
            and not number_problem([case.config, case.seed, commands], fractions=True)
        )
