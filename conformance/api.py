"""The public functions. They take plain values, so that the classes behind them stay free to change."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from .commands import certify as certification
from .commands import fuzz as fuzzer
from .core.errors import InputError
from .core.report import Report
from .project.project import Project, find_project
from .session.session import Selection
from .transport.launcher import Timeouts


def certify(
    project: str | PathLike[str] | None = None,
    *,
    suites: Sequence[str] = (),
    implementations: Sequence[str] = (),
    adapter: str | None = None,
    timeout: float = Timeouts.reply,
    deep: bool = False,
) -> Report:
    """What `conformance certify` does. `project` is the folder that holds `conformance.toml`."""
    selection = _selection(suites, implementations, adapter, timeout)
    return _unless_interrupted(certification.certify(_project(project), selection, deep=deep))


def fuzz(
    project: str | PathLike[str] | None = None,
    *,
    suites: Sequence[str] = (),
    implementations: Sequence[str] = (),
    adapter: str | None = None,
    timeout: float = Timeouts.reply,
    cases: int | None = None,
    seed: int | None = None,
) -> Report:
    """What `conformance fuzz --jobs 1` does."""
    if cases is not None and cases < 1:
        raise InputError(f"cases must be 1 or more, not {cases}")
    selection = _selection(suites, implementations, adapter, timeout)
    return _unless_interrupted(fuzzer.fuzz(_project(project), selection, cases=cases, seed=seed))


def _project(folder: str | PathLike[str] | None) -> Project:
    return find_project(None if folder is None else Path(folder))


def _selection(
    suites: Sequence[str], implementations: Sequence[str], adapter: str | None, timeout: float
) -> Selection:
    for argument, names in (("suites", suites), ("implementations", implementations)):
        if isinstance(names, str):
            raise InputError(f"{argument} must be a list of names, such as [{names!r}]")
    if not timeout > 0:
        raise InputError(f"timeout must be above 0 seconds, not {timeout}")
    return Selection(suites, implementations, adapter, Timeouts(reply=timeout))


def _unless_interrupted(report: Report) -> Report:
    if report.interrupted:
        raise KeyboardInterrupt
    return report
