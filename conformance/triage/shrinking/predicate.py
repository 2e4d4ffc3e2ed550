"""Asking real adapters whether a case shows the same fault, and counting what that costs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, groupby, pairwise, takewhile
from operator import is_

from ...comparison.outcomes import agree, divergence, same_fault
from ...core.cases import Case, Outcome
from ...core.failure import Failure
from ...core.schemas import Schema
from ...core.values import Json, decoded, encoded, lookup, number_problem
from ...execution.playback import Playback
from ...execution.tracing import cut
from ...session.loop import RunLoop
from ...transport.protocol import AdapterFault, Request, Saved, items_a_reply
from ..reproducer import Reproducer

Judge = Callable[[Case], Failure | None]

# The unit of effort is reading one state of this size. The rest are in rough proportion to their times.
_STATE_BYTES = 1000
_REPLAYED_COMMANDS_A_STATE = 25
_VALIDATED_BYTES_A_STATE = 40
_EFFORT_OF_A_REQUEST = 2
_EFFORT_OF_A_LOOK = 25
_EFFORT_OF_A_RESTART = 750
_EFFORT_OF_A_FRESH_RUN = 2000
_EFFORT_OF_A_HANG = 3600

_COMMANDS_A_REQUEST = 20_000
"""Even a slow engine plays these within the timeout."""
_FEWEST_COMMANDS_TO_SPARE = 2
"""Restoring a state costs more than playing fewer."""
_MOST_SAVED_BYTES = 32 * 2**20
"""The memory that the best case's states may take."""


class OutOfEffort(Exception):
    """The effort or the time for a stage of shrinking is spent."""


class SameFault:
    """The shrinker's predicate: whether a case is valid and fails as the original did.

    Many cases are screened by their last states, in one request and from saved states. Only a close look,
    which plays a case from its seed, makes one the `best`. Any method may raise `OutOfEffort`.
    """

    def __init__(
        self,
        reproducer: Reproducer,
        failure: Failure,
        judge: Judge,
        loop: RunLoop,
        improved: Callable[[Failure], None],
        *,
        quick: bool,
        fresh: bool,
    ) -> None:
        """Unless `quick`, only `judge` can tell anything about a case. If `fresh`, it starts processes."""
        self.suite = suite = reproducer.suite
        self.best = self._original = failure
        self.effort = 0.0
        """The effort that is left for the present stage."""
        self._reproducer = reproducer
        self._judge = judge
        self._loop = loop
        self._improved = improved
        self._quick = quick
        self._fresh = fresh
        self._admits = lru_cache(maxsize=2**14)(self._check)
        self._valid_commands: set[int] = set()
        self._saved_case: Case | None = None
        self._saved_states: Sequence[Json] = ()
        names = (suite.reference, reproducer.name)
        self.resumes = (
            quick
            and suite.may_restore(*names)
            and all(reproducer.session.can(one, suite, "restore") for one in names)
        )
        """Whether cases are screened from saved states."""

    @property
    def screens(self) -> bool:
        """Whether a last state can show this failure, which is not so for a crash or a leak."""
        case = self.best.case
        assert case
        return self._quick and self.best.kind == "divergence" and not (case.resume or case.before)

    def cost_of(self, commands: float) -> float:
        """The effort of playing some commands and reading the last state."""
        return max(1, self._reproducer.state_bytes / _STATE_BYTES / 2) + commands / _REPLAYED_COMMANDS_A_STATE

    def failing(self, case: Case) -> Case | None:
        """The case up to its failing step, if a close look finds the same fault."""
        self._spend(0)
        found = self.best if case is self.best.case else self._valid(case) and self._examined(case)
        if not found or not self._keep(found):
            return None
        if found.step is not None and found.step < len(case.commands):
            shorter = self._examined(cut(case, found.step))
            if shorter and self._keep(shorter):
                return cut(case, found.step)
        return case

    def suspects(self, cases: Sequence[Case]) -> Iterator[Case]:
        """The valid cases whose last states differ. A difference that heals before the end is missed."""
        if not self.screens:
            yield from cases
            return
        for _, sharing in groupby(filter(self._valid, cases), key=lambda case: id(case.config)):
            try:
                some = list(sharing)
                yield from (
                    case for case, pair in zip(some, self.both(some), strict=True) if not self.agree(*pair)
                )
            except AdapterFault:
                self._spend(_EFFORT_OF_A_HANG)

    def both(self, cases: Sequence[Case], saves: Sequence[Saved] = ()) -> Iterator[tuple[Outcome, Outcome]]:
        """The reference's and the subject's last outcome of cases that share a config.

        `saves` has a state for each to go on from. Otherwise it goes on from where it leaves the best case.
        Where only flags differ, the subject is spared the cases in which the reference sets them otherwise.
        """
        self._save_states()
        flags = self.best.differences
        if self.best.aspect != "state" or any(type(one.expected) is not bool for one in flags):
            yield from self._side_by_side(cases, saves)
            return
        outcomes = [*self.last_outcomes(cases, saves)]
        asked = [
            any(lookup(state, one.path) is one.expected for state in outcome.states for one in flags)
            for outcome in outcomes
        ]
        pairs = self._side_by_side([*compress(cases, asked)], [*compress(saves, asked)])
        for outcome, is_asked in zip(outcomes, asked, strict=True):
            yield next(pairs) if is_asked else (outcome, outcome)

    def agree(self, expected: Outcome, actual: Outcome) -> bool:
        """Whether the subject's outcome is right. Two replies with the same bytes share their outcomes."""
        return expected is actual or agree(self.suite, expected, actual, self._reproducer.name)

    def looks_the_same(self, case: Case, expected: Outcome, actual: Outcome) -> bool:
        """Whether two last outcomes that do not agree differ as the original's did."""
        seen = divergence(self.suite, self._reproducer.name, case, expected, actual, len(case.commands))
        return same_fault(self._original, seen)

    def last_outcomes(
        self, cases: Sequence[Case], saves: Sequence[Saved] = (), *, moves: bool = False
    ) -> Iterator[Outcome]:
        """The last outcome of each case on the reference alone. `saves` are as for `both`."""
        for request in self._requests(cases, saves):
            yield from self._reproducer.reference.ask(replace(request, moves=moves)).outcomes

    def moves_at(self, saves: Sequence[Saved]) -> list[list[Json] | None]:
        """The legal moves at the ends of some cases, or `None` for each where the reference lists none."""
        if not self._lists_moves:
            return [None] * len(saves)
        return [one.moves for one in self.last_outcomes([saved.case for saved in saves], saves, moves=True)]

    def legal_moves(self, case: Case, step: int) -> Sequence[Json]:
        """The legal moves after `step` commands, or none if they are not known."""
        try:
            outcomes = self.last_outcomes([cut(case, step)], moves=True) if self._lists_moves else ()
            return [move for outcome in outcomes for move in outcome.moves or ()]
        except AdapterFault:
            return ()

    def states(self, case: Case) -> Sequence[Json]:
        """The reference's states before each command, or none if they cannot be had."""
        outcomes = self._reproducer.outcomes(cut(case, len(case.commands) - 1)) if self.screens else None
        self._spend(len(case.commands) * self.cost_of(0) if outcomes else 0)
        return outcomes[0].states if outcomes and case.commands else ()

    def idle_steps(self, case: Case) -> list[int]:
        """The indices of the commands that change nothing that is compared."""
        states = map(self.suite.comparable, self.states(case))
        return [index for index, (before, after) in enumerate(pairwise(states)) if before == after]

    @property
    def _lists_moves(self) -> bool:
        return self._reproducer.reference.hello().can(self.suite.name, "moves")

    def _spend(self, effort: float) -> None:
        self.effort -= effort
        if self.effort <= 0 or self._loop.late:
            raise OutOfEffort

    def _requests(self, cases: Sequence[Case], saves: Sequence[Saved] = ()) -> Iterator[Request]:
        """The requests that play some cases. The effort of each is spent as it is given out."""
        entries: list[dict[str, Json]] = [
            {"state": saved, "commands": case.commands[saved.step :]}
            if saved and self.resumes
            else {"seed": case.seed, "commands": case.commands}
            for case, saved in zip(cases, saves or map(self._last_shared, cases), strict=True)
        ]
        longest = max((len(entry["commands"]) for entry in entries), default=0)
        size = min(items_a_reply(self._reproducer.state_bytes), _COMMANDS_A_REQUEST // (longest + 1) + 1)
        for start in range(0, len(entries), size):
            some = entries[start : start + size]
            self._spend(_EFFORT_OF_A_REQUEST + sum(self.cost_of(len(entry["commands"])) for entry in some))
            yield Request(
                self.suite.name, cases[0].config, some, moves=self.best.aspect == "moves", lazy=True
            )

    def _last_shared(self, case: Case) -> Saved | None:
        """The last saved state that a case comes to. Passes copy no command, so `is` finds what is shared."""
        known, states = self._saved_case, self._saved_states
        if not (known and case.config is known.config and case.seed is known.seed):
            return None
        shared = min(sum(takewhile(bool, map(is_, case.commands, known.commands))), len(states) - 1)
        return Saved(states[shared], case, shared) if shared >= _FEWEST_COMMANDS_TO_SPARE else None

    def _save_states(self) -> None:
        """Read the best case's states, once. A fault that a restored port does not show needs its history."""
        case = self.best.case
        if not self.resumes or case is self._saved_case or not case:
            return
        self._saved_case, self._saved_states = case, ()
        last = min(len(case.commands), self.best.step or 0) - 1
        if last < _FEWEST_COMMANDS_TO_SPARE:
            return
        try:
            if last * self._reproducer.state_bytes < _MOST_SAVED_BYTES:
                self._saved_states = (
                    Playback(self._reproducer.reference, case, lazy=True).states(0, last).states
                )
            [pair] = self._side_by_side([cut(case, last + 1)], ())
            self.resumes = not self.agree(*pair)
        except AdapterFault:
            self.resumes = False

    def _side_by_side(
        self, cases: Sequence[Case], saves: Sequence[Saved]
    ) -> Iterator[tuple[Outcome, Outcome]]:
        for request in self._requests(cases, saves):
            yield from zip(*self._reproducer.side_by_side(request), strict=True)

    def _keep(self, found: Failure) -> bool:
        if kept := same_fault(self._original, found):
            assert found.case
            self.best, self._valid_commands = found, {*map(id, found.case.commands)}
            self._improved(found)
        return kept

    def _examined(self, case: Case) -> Failure | None:
        found = self._judge(case)
        self.effort -= _EFFORT_OF_A_LOOK + self._reproducer.bytes_read / _STATE_BYTES
        if found and found.kind in ("timeout", "crash", "protocol"):
            self.effort -= _EFFORT_OF_A_HANG if found.kind == "timeout" else _EFFORT_OF_A_RESTART
        if self._fresh or (case.resume and case.resume.saved_by != self.suite.reference):
            self.effort -= _EFFORT_OF_A_FRESH_RUN
        return found

    def _valid(self, case: Case) -> bool:
        """Whether a case file may hold the case. Only what differs from the best case is checked."""
        best, suite = self.best.case, self.suite
        assert best
        parts = [(suite.command, one) for one in case.commands if id(one) not in self._valid_commands]
        parts += [(suite.config, case.config)] * (case.config is not best.config)
        parts += [(suite.seed, case.seed)] * (case.seed is not best.seed)
        return all(self._admits(schema, encoded(value)) for schema, value in parts)

    def _check(self, schema: Schema, text: bytes) -> bool:
        self._spend(1 + len(text) / _VALIDATED_BYTES_A_STATE)
        value, doubles = decoded(text), self.suite.settings.fractions
        return schema.admits(value) and not number_problem(value, fractions=True, doubles=doubles)
