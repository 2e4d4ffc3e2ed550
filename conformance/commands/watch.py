"""`certify --watch`: a round after every edit, which begins with what failed last."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..core.errors import InputError
from ..core.report import Failure, Report
from ..project.edits import Edits
from ..project.hooks import forget_hooks
from ..project.project import Project, unregistered_adapter
from ..session.loop import Progress
from ..session.saving import saved
from ..session.session import Selection, open_session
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

    def round(self, project: Project, progress: Progress) -> Report:
        """The replay of a failure that is still there or, once none is, a whole certification."""
        adapters = [unregistered_adapter(self.selection.adapter)] if self.selection.adapter else []
        self.edits.follow([*map(project.implementation, project.own_implementations), *adapters])
        forget_hooks()
        for failure in self._failures:
            progress("replaying the last failure")
            if (report := self._replayed(project, failure)) and report.failures:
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
        self._failures = report.failures
        return report

    def _replayed(self, project: Project, failure: Failure) -> Report | None:
        """`None` where only certifying can tell: the case may have become invalid or a known failure."""
        case, name = failure.case, failure.implementation
        if case is None:
            return None
        selection = replace(self.selection, suites=[case.suite])
        if selection.adapter is None:
            selection = replace(selection, implementations=[name])
        elif name in project.implementations:
            selection = replace(selection, implementations=[name], adapter=None)
        savers = [case.resume.saved_by] if case.resume else []
        with Launcher(selection.timeouts) as launcher, suppress(InputError):
            suite = project.suite(case.suite)
            excused = name in project.implementations and project.implementations[name].known_failures
            if (
                not excused
                and suite.config.admits(case.config)
                and all(map(suite.command.admits, case.commands))
            ):
                session = open_session(project, selection, launcher, also=savers)
                self.edits.after_build()
                return saved(session, judge(session, case))
        return None
