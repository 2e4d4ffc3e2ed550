"""Runs the checks of `certify` on one suite, and makes that suite's part of the report."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial

from ...core.board import Board
from ...core.errors import InputError
from ...core.failure import Baseline, Failure
from ...core.report import Report, Result, Stage, StageName
from ...corpus.handwritten import current_vectors
from ...corpus.last_results import LastResults
from ...corpus.memory import cases_to_certify, current_memory
from ...corpus.store import Vector
from ...execution.comparator import MAX_FAULTS, Comparator
from ...execution.marking import MarkSheet
from ...execution.mismatch import Mismatch
from ...execution.tally import Tally
from ...execution.tracing import cut
from ...execution.vectors import check_long_line, check_rollback, check_untraced
from ...generation.pool import FIXED_SEED, Pool
from ...project.implementation import Role
from ...project.known_differences import unseen_differences
from ...project.known_failures import excuses, stale_entries
from ...project.suite import Suite
from ...render.wording import counted
from ...search.reach import reach_of
from ...session.locales import in_another_locale
from ...session.loop import Progress
from ...session.session import Session
from ...session.verdict import suite_report
from ...triage.grouping import unconfirmed
from ...triage.investigation import investigate
from ...triage.sightings import FailureAnnouncer, Found
from ...triage.suspects import with_suspects
from ..fuzz.campaign import Campaign
from ..fuzz.starts import pool_within
from ..vectors.recording import recorded_again
from .plan import DEEP_FACTOR, Plan

_GROUPS_IN_FULL = 3
"""The largest groups of failed vectors that each give a failure. The board lists the others anyway."""


class SuiteCheck:
    """The checks of one suite, and their results so far, so that an interruption loses nothing.

    The caller runs `check_vectors`, then the `campaign` if there is one, then `investigate`.
    """

    def __init__(self, session: Session, suite: Suite, plan: Plan, progress: Progress, found: Found) -> None:
        self.session = session
        self.suite = suite
        self.plan = plan
        self.progress = progress
        self.sightings = FailureAnnouncer(session, found)
        self.tally = Tally()
        self.sheet = MarkSheet()
        self.changes: dict[str, tuple[list[str], list[str]]] = {}
        """By implementation, the vectors that were mended and those that were broken."""
        self.stopped: dict[str, str] = {}
        """The ports that did so badly on the vectors that they are checked no further, and why."""
        self.campaign: Campaign | None = None
        self.pool: Pool | None = None
        self.stale: list[Failure] = []
        self.partial: dict[str, str] = {}
        self.skipped_vectors = False
        self.stages: list[Stage] = []
        self.notes: list[str] = []
        self.failures: list[Failure] | None = None

    def check_vectors(self) -> None:
        """Check the vectors, repeatability and rollback, and then prepare the campaign."""
        if not (names := self.session.participants(self.suite)):
            return
        self.progress(f"checking {self.suite.name}")
        stored = current_vectors(self.suite)
        self.sheet.vectors = vectors = self._chosen(stored)
        with self._comparator(names) as comparator:
            self._mark(comparator)
            self.stages += self._stage("vectors", len(vectors), names)
            self._settle_known_failures(comparator.active, stored)
            self._recall_last_run(stored)
            if self.session.selection.vectors_only:
                self._require_a_change()
                return
            going = self._going_on(comparator)
            if self.stopped and set(going.active) <= {self.suite.reference}:
                return
            self._check_repeatability(going)
        self.sightings.note(self._mismatches())
        self.pool = pool_within(self.session, self.suite, FIXED_SEED, vectors)
        self.tally.reach += reach_of(self.suite, self.pool, vectors)
        self._prepare_campaign(going)

    def investigate(self) -> None:
        """Turn the mismatches of the vectors and of the campaign into failures."""
        if self.session.selection.vectors_only:
            self.failures = [*map(_up_to_its_step, self._examples(1, self.sheet.marks))]
            return
        if self._mismatches():
            self.progress(f"shrinking failures of {self.suite.name}")
        self.failures = investigate(self.session, self.suite, self._mismatches())
        self.failures = with_suspects(self.session, self.suite, self.failures, self.sheet.vectors)

    def report(self) -> Report:
        """Report on this suite, however far its checks have come."""
        # The campaign began with the breakdowns so far, so they are counted there.
        total = replace(self.tally, faults=Counter()) + self.campaign.tally if self.campaign else self.tally
        interrupted = self.failures is None
        failures = [
            *(unconfirmed(self._mismatches()) if self.failures is None else self.failures),
            *self.stale,
        ]
        whole = self.campaign and not (interrupted or self.session.selection.is_narrowed)
        unseen = self._unseen_differences(total, failures) if whole else []
        warnings = [
            f"{one.implementation} {one.message}. Only `certify --deep` can tell that it is gone."
            for one in unseen
            if self.skipped_vectors
        ]
        failures += [] if self.skipped_vectors else unseen
        report = suite_report(
            self.session, self.suite, total, failures, interrupted=interrupted, partial=self.partial
        )
        played = self.campaign.tally if self.campaign else Tally()
        stages = [
            *self.stages,
            *self._stage("fuzz", played.cases, +played.ran),
            *self._stage("invariants", played.cases if self.suite.invariants else 0, +played.ran),
        ]
        return replace(
            report,
            complete=report.complete and not self.stopped,
            results=tuple(map(self._with_board, report.results)),
            stages=tuple(stages),
            notes=(*report.notes, *self.notes),
            warnings=(*report.warnings, *warnings),
        )

    def _with_board(self, result: Result) -> Result:
        name = result.implementation
        if name in self.stopped:
            result = replace(result.unfinished(), note=f"{self.stopped[name]}, so nothing else was checked")
        return replace(result, board=self._board(name)) if name in self.sheet.marks else result

    def _board(self, name: str) -> Board:
        mended, broken = self.changes.get(name, ((), ()))
        return replace(self.sheet.board(name, self.plan.by), mended=mended, broken=broken)

    def _stage(self, check: StageName, cases: int, names: Collection[str]) -> list[Stage]:
        """The record of a check, if it ran."""
        return [Stage(self.suite.name, check, cases, sorted(names))] if cases and names else []

    def _unseen_differences(self, total: Tally, failures: Sequence[Failure]) -> list[Failure]:
        """A failure for each known difference that is gone, which only the project's own reference shows."""
        if self.suite.reference != self.session.project.suite(self.suite.name).reference:
            return []
        cut_short = {failure.implementation for failure in failures} | self.partial.keys()
        return [
            failure
            for name in self.session.subjects_of(self.suite)
            if cut_short.isdisjoint((name, self.suite.reference))
            for failure in unseen_differences(self.suite, name, total.forgiven.entries)
        ]

    def _mismatches(self) -> list[Mismatch]:
        """The mismatches to follow up. A port that was stopped gives examples of its largest groups."""
        seen = [*self.tally.mismatches, *(self.campaign.tally.mismatches if self.campaign else ())]
        return [
            *(one for one in seen if one.implementation not in self.stopped),
            *self._examples(2, self.stopped),
        ]

    def _examples(self, each: int, names: Iterable[str]) -> list[Mismatch]:
        return [one for name in names for one in self.sheet.examples(name, _GROUPS_IN_FULL, each)]

    @property
    def _is_old(self) -> bool:
        """Whether the reference is that of an earlier revision."""
        return self.session.implementations[self.suite.reference].role is Role.REVISION

    @contextmanager
    def _comparator(self, names: Sequence[str]) -> Iterator[Comparator]:
        with ExitStack() as stack:
            connections = {name: stack.enter_context(self.session.connect(name)) for name in names}
            # Stored vectors do not have the known differences of a reference chosen with --reference.
            suite = self.suite if self._is_old else self.suite.led_by(Baseline.VECTOR.value)
            yield Comparator(suite, connections, self.tally)

    def _chosen(self, stored: Sequence[Vector]) -> list[Vector]:
        wanted = [vector for vector in stored if self.session.selection.where.holds(vector.case.config)]
        vectors = [vector for vector in wanted if self.plan.deep or not vector.deep]
        self.skipped_vectors = len(vectors) < len(wanted)
        if not vectors and self.session.selection.is_narrowed:
            raise InputError(f"the chosen vectors of {self.suite.name} are all deep", "Add --deep.")
        if self._is_old:
            # The stored outcomes are today's, and the question is whether they are still the old ones.
            vectors, breakdowns = recorded_again(self.session, self.suite, vectors)
            self.tally.mismatches += [Mismatch(failure, failure.origin) for failure in breakdowns]
        return vectors

    def _mark(self, comparator: Comparator) -> None:
        for number, vector in enumerate(self.sheet.vectors, 1):
            self.progress(f"checking {self.suite.name}: vector {number:,} of {len(self.sheet.vectors):,}")
            seen = len(comparator.mismatches)
            self.sheet.mark(comparator, vector, partial(self._is_known, vector.id))
            if not self.session.selection.vectors_only:
                self.sightings.note(comparator.mismatches[seen:])

    def _is_known(self, vector_id: str, name: str) -> bool:
        return excuses(self.session.implementations[name], self.suite.name, vector_id)

    def _recall_last_run(self, stored: Sequence[Vector]) -> None:
        if self._is_old:
            return  # These are not the stored outcomes.
        standings = LastResults(self.session.project.scratch / "boards" / f"{self.suite.name}.json", stored)
        for name, marks in self.sheet.marks.items():
            unregistered = self.session.implementations[name].role is Role.UNREGISTERED
            key = f"--adapter {self.session.selection.adapter}" if unregistered else name
            self.changes[name] = standings.update(key, {one: mark.passed for one, mark in marks.items()})
        standings.save()

    def _require_a_change(self) -> None:
        """Refuse vectors in which no command does anything, since a port that ignores all would pass."""
        played = any(any(vector.changes) for vector in self.sheet.vectors)
        if not (played or self.suite.settings.setup_only or self.tally.mismatches):
            raise InputError(
                f"no command changes a state in the chosen vectors of {self.suite.name}, so its rules were "
                "not checked",
                "Choose other configs, or add a hand-written case.",
            )

    def _going_on(self, comparator: Comparator) -> Comparator:
        """Stop the ports on which more checks would only cost time, and compare the rest."""
        for name in comparator.connections:
            failed = [mismatch.symptom for mismatch in self.sheet.failed(name)]
            breakdowns = [one for one in failed if one.kind != "divergence"]
            if name == self.suite.reference:
                comparator.faults[name] = max(comparator.faults[name], len(breakdowns))
            elif 2 * len(failed) > len(self.sheet.vectors):
                self.stopped[name] = "fails most vectors"  # So common a fault hides most others.
            elif len(breakdowns) >= MAX_FAULTS or any(one.hung for one in breakdowns):
                self.stopped[name] = f"breaks down on {counted(len(breakdowns), 'vector')}"
        going = {name: one for name, one in comparator.connections.items() if name not in self.stopped}
        return Comparator(comparator.suite, going, self.tally)

    def _settle_known_failures(self, names: Sequence[str], stored: Sequence[Vector]) -> None:
        """Find stale known failures, and who passes only in part. A vector not run counts as failed."""
        passed = {vector.id: self.sheet.passers(vector) for vector in self.sheet.vectors}
        wanted = {vector.id for vector in stored if self.session.selection.where.holds(vector.case.config)}
        for name in names:
            implementation = self.session.implementations[name]
            failed = {vector.id for vector in stored if name not in passed.get(vector.id, ())}
            self.stale += stale_entries(implementation, self.suite.name, [v.id for v in stored], failed)
            known = {vector_id for vector_id in failed & wanted if self._is_known(vector_id, name)}
            if not known:
                continue
            if all(vector.id in known for vector in stored if vector.id in passed and not vector.error):
                self.partial[name] = "every vector that reaches a state is a known failure"
                self.tally.ran[name] = 0
            else:
                self.partial[name] = f"{len(known)} known failures, so not fuzzed"
                self.tally.ran[name] -= len(known & passed.keys())

    def _check_repeatability(self, comparator: Comparator) -> None:
        quick, saves = [vector for vector in self.sheet.vectors if not vector.deep], self.sheet.saves
        passed = {vector.id: self.sheet.passers(vector) - self.stopped.keys() for vector in quick}
        if quick:
            easiest = min(quick, key=lambda vector: (-len(passed[vector.id]), len(vector.case.commands)))
            check_long_line(comparator, easiest, passed[easiest.id])
        able = {name for name in comparator.connections if self.session.can(name, self.suite, "restore")}

        def check(fresh: Comparator) -> None:
            # Resuming comes first, before the fresh process has played the case and could remember it.
            for vector in reversed(quick):
                check_rollback(fresh, vector, saves[vector.id], sorted(passed[vector.id] & able))
                check_untraced(fresh, vector, passed[vector.id], prefixes=False)

        self.notes += in_another_locale(self.session, comparator, check)
        repeated = [vector for vector in quick if passed[vector.id]]
        names = {name for vector in repeated for name in passed[vector.id]}
        self.stages += self._stage("repeatability", len(repeated), names)
        self.stages += self._stage(
            "rollback", sum(bool(saves[vector.id]) for vector in repeated), names & able
        )

    def _prepare_campaign(self, comparator: Comparator) -> None:
        reference = self.suite.reference
        names = [name for name in comparator.active if name not in self.partial]
        if reference not in names or any(one.implementation == reference for one in comparator.mismatches):
            return  # A reference that fails its own vectors would only put the blame on the others.
        if names == [reference] and (self.stopped or reference not in self.session.subjects):
            return
        usual = cases_to_certify(self.suite, current_memory(self.suite))
        cases = usual * (DEEP_FACTOR if self.plan.deep else 1)
        self.campaign = Campaign(self.suite, names, FIXED_SEED, cases, usual)
        self.campaign.tally.faults = comparator.faults.copy()


def _up_to_its_step(mismatch: Mismatch) -> Failure:
    failure = mismatch.unconfirmed()
    case, step = failure.case, failure.step
    return failure if case is None or step is None else replace(failure, case=cut(case, step))
