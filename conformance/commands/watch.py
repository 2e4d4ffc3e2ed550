"""`certify --watch`: a round after every edit, which begins with what answers soonest."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from ..core.cases import Case
from ..core.errors import InputError
from ..core.failure import Failure
from ..core.report import Report
from ..corpus.casefiles import require_sendable
from ..project.edits import Edits
from ..project.hooks import forget_hooks
from ..project.implementation import unregistered_adapter
from ..project.project import Project
from ..render.board import agreement, boards
from ..session.loop import Progress
from ..session.opening import open_session
from ..session.saving import saved
from ..session.session import Selection, Session
from ..triage.sightings import Found
from .certify import Plan, certify
from .replay import judge


class Watch:
    """Runs the rounds of `certify --watch`, and remembers the last failures between them."""

    def __init__(
        self, selection: Selection, plan: Plan, edits: Edits, *, announce: Callable[[str], None], found: Found
    ) -> None:
        self.selection = selection
        self.plan = plan
        self.edits = edits
        self._announce = announce
        self._found = found
        self._failures: Sequence[Failure] = ()
        self._excuses: object = None
        """The known failures as they were when those were found."""

    def round(self, project: Project, progress: Progress) -> Report:
        """Check the vectors, the last failures and then everything, stopping at the first that fails."""
        adapters = [unregistered_adapter(self.selection.adapter)] if self.selection.adapter else []
        self.edits.follow([*map(project.implementation, project.own_implementations), *adapters])
        forget_hooks()
        if self._begins_with_a_board(project):
            first = self._certify(project, replace(self.selection, vectors_only=True), progress)
            if not first.ok:
                return first
            self._announce("\n\n".join(boards(first)) or agreement(first))
        excuses = {name: one.known_failures for name, one in project.implementations.items()}
        if excuses == self._excuses and (report := self._still_failing(project, progress)):
            note = "The last failure is still there, so no other game was played."
            return replace(report, complete=False, notes=(*report.notes, note))
        report = self._certify(project, self.selection, progress)
        self._failures, self._excuses = report.failures, excuses
        return report

    def _begins_with_a_board(self, project: Project) -> bool:
        """Whether to run the ports on the vectors first: not without a port, or beside another reference."""
        selection = self.selection
        ports = {*(selection.implementations or project.own_implementations)} - {project.reference}
        otherwise = selection.vectors_only or selection.reference or selection.against
        return bool(ports or selection.adapter) and not otherwise

    def _certify(self, project: Project, selection: Selection, progress: Progress) -> Report:
        try:
            return certify(
                project,
                selection,
                self.plan,
                progress=progress,
                found=self._found,
                built=self.edits.after_build,
            )
        except InputError:
            self.edits.after_build()  # One that failed may have written files too.
            raise

    def _still_failing(self, project: Project, progress: Progress) -> Report | None:
        """The report of the first old failure that still shows. Bad input is left for `certify` to report."""
        with suppress(InputError):
            for failure in self._failures:
                if case := failure.case:
                    progress("replaying the last failure")
                    require_sendable(project.suite(case.suite), case, "the last failure")
                    with self._session(project, failure.implementation, case) as session:
                        self.edits.after_build()
                        if (report := judge(session, case)).failures:
                            return saved(session, report)
        return None

    def _session(self, project: Project, name: str, case: Case) -> AbstractContextManager[Session]:
        selection = replace(self.selection, suites=[case.suite])
        if selection.adapter is None or name in project.implementations:
            selection = replace(selection, implementations=[name], adapter=None)
        return open_session(project, selection, also=case.savers)
