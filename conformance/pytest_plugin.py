"""The pytest entry: collecting `conformance.toml` gives one item for each implementation and suite.

pytest loads this in every run, so the harness is imported only once there is a project to collect.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from .core.errors import InputError

if TYPE_CHECKING:
    from .core.report import Report


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return ProjectFile.from_parent(parent, path=file_path) if file_path.name == "conformance.toml" else None


class ProjectFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from .project.project import find_project

        try:
            project = find_project(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for name, implementation in project.implementations.items():
            for suite in filter(implementation.lists, sorted(project.suites)):
                yield Certification.from_parent(
                    self, name=f"{name}-{suite}", implementation=name, suite=suite
                )

    @cached_property
    def report(self) -> "Report | InputError":
        """One run for all the selected items, so that each implementation is built once."""
        from .commands.certify import certify
        from .project.project import find_project

        items = [
            item for item in self.session.items if isinstance(item, Certification) and item.parent is self
        ]
        wanted = {item.implementation for item in items}
        try:
            project = find_project(self.path)
            # Naming an implementation or a suite would demand more of it, so the others are left out instead.
            references = {suite.reference for suite in project.suites.values()}
            kept = {
                name: replace(one, suites=tuple(filter(one.lists, project.suites)))
                for name, one in project.implementations.items()
                if name in wanted | references
            }
            suites = {item.suite: project.suites[item.suite] for item in items}
            return certify(replace(project, implementations=kept, suites=suites))
        except InputError as error:
            return error


class Certification(pytest.Item):
    parent: ProjectFile

    def __init__(self, *, implementation: str, suite: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.implementation = implementation
        self.suite = suite

    def runtest(self) -> None:
        from .render import terminal

        report = self.parent.report
        if isinstance(report, InputError):
            pytest.fail(str(report), pytrace=False)
        if report.interrupted:
            raise KeyboardInterrupt
        [result] = [
            r for r in report.results if (r.implementation, r.suite) == (self.implementation, self.suite)
        ]
        checked = {r.suite for r in report.results if r.implementation == self.implementation}
        own = [f for f in report.failures if f.implementation == self.implementation]
        failures = [f for f in own if f.suite == self.suite or f.suite not in checked]
        if failures or result.status in ("failed", "incomplete"):
            # With no failure of its own, it was held up by the reference or by a start that failed for all.
            shown = replace(report, results=(result,), failures=tuple(failures or report.failures))
            pytest.fail(terminal.render(shown), pytrace=False)
        if result.status == "skipped":
            pytest.skip(result.note)
        if result.status == "partial":
            pytest.xfail(result.note)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.implementation} on {self.suite}"
