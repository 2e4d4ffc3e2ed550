"""`certify --watch`: a round after every edit, which begins with what failed last."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..core.cases import Case
from ..core.errors import InputError
from ..core.report import Failure, Report
from ..corpus.casefiles import require_sendable
from ..project.edits import Edits
from ..project.hooks import forget_hooks
from ..project.project import Project, unregistered_adapter
from ..session.loop import Progress
from ..session.saving import saved
from ..session.session import Selection, Session, open_session
from ..transport.launcher import Launcher
from .certify import certify
from .replay import judge


class Watch:
    def __init__(self, selection: Selection, edits: Edits, *, deep: bool, jobs: int) -> None:
        self.selection = selection
        self.edits = edits
        self.deep = deep
        self.jobs = jobs
        self._failures: Sequence[Failure] = ()
        self._excuses: object = None
        """The known failures as they were when those were found."""

    def round(self, project: Project, progress: Progress) -> Report:
        """The replay of a failure that is still there or, once none is, a whole certification."""
        adapters = [unregistered_adapter(self.selection.adapter)] if self.selection.adapter else []
        self.edits.follow([*map(project.implementation, project.own_implementations), *adapters])
        forget_hooks()
        excuses = {name: one.known_failures for name, one in project.implementations.items()}
        if excuses == self._excuses and (report := self._still_failing(project, progress)):
            note = "The last failure is still there, so nothing else was checked."
            return replace(report, complete=False, notes=(*report.notes, note))
        try:
            report = certify(
                project,
                self.selection,
                deep=self.deep,
                jobs=self.jobs,
                progress=progress,
                built=self.edits.after_build,
            )
        except InputError:
            self.edits.after_build()  # One that failed may have written files too.
            raise
        self._failures, self._excuses = report.failures, excuses
        return report

    def _still_failing(self, project: Project, progress: Progress) -> Report | None:
        """Bad input is left for the certification to report: it may concern only an outdated failure."""
        with Launcher(self.selection.timeouts) as launcher, suppress(InputError):
            for failure in self._failures:
                if case := failure.case:
                    progress("replaying the last failure")
                    require_sendable(project.suite(case.suite), case, "the last failure")
                    session = self._session(project, launcher, failure.implementation, case)
                    self.edits.after_build()
                    if (report := judge(session, case)).failures:
                        return saved(session, report)
        return None

    def _session(self, project: Project, launcher: Launcher, name: str, case: Case) -> Session:
        selection = replace(self.selection, suites=[case.suite])
        if selection.adapter is None or name in project.implementations:
            selection = replace(selection, implementations=[name], adapter=None)
        return open_session(project, selection, launcher, also=[case.resume.saved_by] if case.resume else [])
