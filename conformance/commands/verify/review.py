"""The results of one suite's files, collected from the workers and summed up as a report."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from ...core.account import Omission
from ...core.cases import Outcome
from ...core.errors import InputError
from ...core.failure import Failure
from ...core.files import shown
from ...core.report import Report
from ...corpus.casefiles import require_sendable
from ...corpus.recordings import open_recording
from ...execution.comparator import MAX_FAULTS
from ...execution.playback import Playback
from ...execution.tally import Tally
from ...project.suite import Suite
from ...render.wording import counted
from ...session.omissions import missing_locale, sampled_digests
from ...session.session import Session
from ...session.verdict import suite_report
from ...triage.reproducer import Reproducer
from .files import File, left_out
from .workers import Checked, Task

_SAMPLED = "only a sample of its digests was checked, since its adapter does not offer `digests`"
_POINTERS = "Say where the files keep their digests and states, under [recordings] in suite.toml."
_KEPT_ENDINGS = 20
"""Enough to show whether the suite's states hold any value, and little to keep."""


@dataclass
class Review:
    """Hands out one suite's files, and collects what came of each."""

    session: Session
    suite: Suite
    files: Sequence[File]
    tally: Tally = field(default_factory=Tally)
    failures: list[Failure] = field(default_factory=list)
    damaged: dict[Path, InputError] = field(default_factory=dict)
    done: int = 0
    unchecked: int = 0
    """Files that one implementation played alone, with no digest or state to hold it to."""
    inputs_only: list[Path] = field(default_factory=list)
    """Recordings of nothing but inputs, on which implementations were compared with each other."""
    has_clients: bool = False
    """Whether its one file needs no digests, since the clients' logs have them."""
    all_states: bool = False
    """Whether to compare every state of a match, however much they come to."""
    by_digest: int = 0
    """The matches whose states were too large for that."""
    endings: list[Outcome] = field(default_factory=list)
    """How the first few case files end, of those that the reference accepts."""
    _omissions: list[Omission] = field(default_factory=list)

    @property
    def active(self) -> list[str]:
        """The implementations that are still asked. There are none once the reference is given up on."""
        names = [
            name for name in self.session.participants(self.suite) if self.tally.faults[name] < MAX_FAULTS
        ]
        return names if self.suite.reference in names else []

    def tasks(self) -> Iterator[Task]:
        """A task for each recording, with the implementations that have not been given up on by then."""
        recordings = (file for file in self.files if not file.is_case)
        return (
            Task(file.path, self.suite.name, self.active, self.all_states)
            for file in recordings
            if self.active
        )

    def case_files(self) -> Iterator[Checked]:
        """Check each case file as `replay` does, since it may need earlier cases, a locale or a save."""
        with ExitStack() as stack:
            reproducers: dict[str, Reproducer] = {}
            for file in (file for file in self.files if file.is_case and self.active):
                for name in (names := self.active[1:] or self.active):
                    if name not in reproducers:
                        reproducers[name] = stack.enter_context(Reproducer(self.session, self.suite, name))
                try:
                    yield self._check_case(file.path, [reproducers[name] for name in names])
                except InputError as error:
                    yield Checked(file.path, damage=error)
            for reproducer in reproducers.values():
                self.tally.forgiven.take(reproducer.forgiven)
                self._omissions += [sampled_digests(self.suite, reproducer.name)] * reproducer.sampled

    def take(self, checked: Checked) -> None:
        """Add what came of one file."""
        self.done += 1
        self.by_digest += checked.went_by_digest
        self.failures += checked.failures
        if checked.tally.ran and not self.has_clients:
            self._weigh_evidence(checked)
        self._omissions += checked.samples
        if checked.damage:
            self.damaged[checked.path] = checked.damage
        # Breakdowns count only in a row: one that a few matches cause must not leave the rest unchecked.
        active = self.active
        broken = {
            one.implementation for one in checked.failures if one.kind in ("crash", "timeout", "protocol")
        }
        self.tally += checked.tally
        for name in checked.tally.ran.keys() & active:
            self.tally.faults[name] = self.tally.faults[name] + 1 if name in broken else 0

    def _weigh_evidence(self, checked: Checked) -> None:
        path, project, source = checked.path, self.session.project, shown(checked.path)
        if len(checked.tally.ran) == 1 and not checked.has_evidence:
            self.unchecked += 1
            problem = (
                f"{source} {checked.shortfall or 'has no digest and no state'}, and only the reference ran."
            )
            remedy = f"{_POINTERS} Or add a second implementation."
            self._omissions.append(left_out(project, path, problem, remedy, self.suite.name))
        elif checked.shortfall:
            problem = f"{source} {checked.shortfall}."
            self._omissions.append(
                Omission("ticks", project.name_of(path), problem, _POINTERS, self.suite.name)
            )
        elif not (checked.has_evidence or checked.is_case or checked.damage):
            self.inputs_only.append(path)

    def report(self, *, interrupted: bool) -> Report:
        """The suite's part of the report."""
        unfinished = interrupted and self.done < len(self.files)
        partial = {one.implementation: _SAMPLED for one in self._omissions if one.kind == "sampled-digests"}
        report = suite_report(
            self.session, self.suite, self.tally, self.failures, interrupted=unfinished, partial=partial
        )
        if self.inputs_only:
            count, first = counted(len(self.inputs_only), "recording"), shown(self.inputs_only[0])
            warning = (
                f"{self.suite.name}: there is nothing but input in {count}, such as {first}. There the "
                "implementations were compared only with each other."
            )
            report = replace(report, warnings=(*report.warnings, warning))
        if self.by_digest:
            note = (
                f"{self.suite.name}: the states of {counted(self.by_digest, 'recording')} are large, and "
                "were compared at checkpoints, with the digest at every tick. --all-states compares them all."
            )
            report = replace(report, notes=(*report.notes, note))
        return report.leaving_out(*self._omissions)

    def _check_case(self, path: Path, reproducers: Sequence[Reproducer]) -> Checked:
        recording = open_recording(path, [self.suite])
        case, unread = recording.start, recording.unread_field()
        require_sendable(self.suite, case, shown(path))
        able = [
            one for one in reproducers if not case.resume or self.session.can(one.name, self.suite, "restore")
        ]
        if not able:
            raise InputError(f"{shown(path)}: resumes from a saved state, and no adapter offers `restore`")
        for name in (one.name for one in reproducers if one not in able):
            problem = f"{shown(path)} resumes from a saved state, and {name} does not offer `restore`."
            omission = left_out(self.session.project, path, problem, suite=self.suite.name)
            self._omissions.append(replace(omission, implementation=name))
        seen = (one.examine(case, in_full=True) for one in able)
        found = {failure.implementation: failure for failure in seen if failure}
        failures = [replace(one, origin=shown(path), tick=one.step, frames=()) for one in found.values()]
        ending = None if failures else Playback(able[0].reference, case).outcome(len(case.commands))
        refused = ending and ending.error
        if ending and not refused and len(self.endings) < _KEPT_ENDINGS:
            self.endings.append(ending)
        self._omissions += missing_locale(case)
        tally = Tally(
            cases=1,
            refused=int(bool(refused)),
            commands=0 if refused else len(case.commands),
            ran=Counter({self.suite.reference, *(one.name for one in able)}),
        )
        shortfall = unread and f"has no digest and no state, and its field {unread} was not read"
        return Checked(path, tally, failures, shortfall=shortfall, is_case=True)
