"""The pytest entry: collecting `conformance.toml` gives one item for each implementation and suite.

pytest loads this in every run, so the harness is imported only once there is a project to collect.
"""

import pickle
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .core.errors import InputError

if TYPE_CHECKING:
    from .core.report import Check, Report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Collect each `conformance.toml`."""
    return ProjectFile.from_parent(parent, path=file_path) if file_path.name == "conformance.toml" else None


class ProjectFile(pytest.File):
    """A `conformance.toml` as pytest collects it, which certifies its project once for all its items."""

    def collect(self) -> Iterator[pytest.Item]:
        """An item for each implementation and each suite that it lists."""
        from .project.project import find_project

        try:
            project = find_project(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name in project.own_implementations:
            for suite in filter(project.implementations[name].lists, sorted(project.suites)):
                yield Certification.from_parent(
                    self, name=f"{name}-{suite}", implementation=name, suite=suite
                )

    @cached_property
    def cells(self) -> set[tuple[str, str]]:
        """The implementation and suite of each item that is selected."""
        items = (item for item in self.session.items if isinstance(item, Certification))
        return {(item.implementation, item.suite) for item in items if item.parent is self}

    @cached_property
    def report(self) -> "Report | InputError":
        """One run for all the selected items, so that each implementation is built once.

        Every worker of pytest-xdist knows all the items, so the first to get here runs them for the others.
        """
        from .core.locking import locked
        from .core.values import fingerprint

        if not hasattr(self.config, "workerinput") or not self.config.option.basetemp:
            return self._certify()
        # A worker's temporary folder lies in that of the whole run.
        name = fingerprint([self.config.workerinput["testrunuid"], str(self.path)])
        shared = Path(self.config.option.basetemp).parent / f"conformance-{name}.pickle"
        with locked(shared.with_suffix(".lock")):
            if not shared.exists():
                shared.write_bytes(pickle.dumps(self._certify()))
            report: Report | InputError = pickle.loads(shared.read_bytes())
        return report

    def _certify(self) -> "Report | InputError":
        from .commands.certify import certify
        from .project.project import find_project

        wanted = {implementation for implementation, _ in self.cells}
        try:
            project = find_project(self.path)
            # Naming an implementation or a suite would demand more of it, so the others are left out instead.
            references = {suite.reference for suite in project.suites.values()}
            kept = {
                name: replace(one, suites=tuple(filter(one.lists, project.suites)))
                for name, one in project.implementations.items()
                if name in wanted | references
            }
            suites = {suite: project.suites[suite] for _, suite in self.cells}
            return certify(replace(project, implementations=kept, suites=suites))
        except InputError as error:
            return error


class Certification(pytest.Item):
    """The pytest item for one implementation on one suite."""

    parent: ProjectFile

    def __init__(self, *, implementation: str, suite: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.implementation = implementation
        self.suite = suite

    def runtest(self) -> None:
        """Pass, fail or skip as the project's report says."""
        from .render import terminal

        report = self.parent.report
        if isinstance(report, InputError):
            pytest.fail(str(report), pytrace=False)
        if report.interrupted:
            raise KeyboardInterrupt
        checks = [check for check in report.checks if self._answers_for(check, report)]
        if bad := [check for check in checks if check.outcome in ("failure", "error")]:
            failures = tuple(failure for check in bad for failure in check.failures)
            # With no failure of its own, it was held up by the reference or by a start that failed for all.
            shown = replace(
                report, results=tuple(c.result for c in bad), failures=failures or report.failures
            )
            pytest.fail(terminal.render(shown), pytrace=False)
        [own] = [check for check in checks if _cell(check) == (self.implementation, self.suite)]
        if own.outcome == "skipped":
            (pytest.xfail if own.result.status == "partial" else pytest.skip)(own.result.note)

    def _answers_for(self, check: "Check", report: "Report") -> bool:
        """Whether a check is this item's own, or bears on it and has no item to fail in."""
        implementation, suite = _cell(check)
        if (implementation, suite) in self.parent.cells:
            return (implementation, suite) == (self.implementation, self.suite)
        if suite in report.references:
            return (implementation, suite) == (report.references[self.suite], self.suite)
        return implementation == self.implementation or all(implementation != c[0] for c in self.parent.cells)

    def reportinfo(self) -> tuple[Path, int, str]:
        """Where the item is, and its title."""
        return self.path, 0, f"{self.implementation} on {self.suite}"


def _cell(check: "Check") -> tuple[str, str]:
    return check.result.implementation, check.result.suite
