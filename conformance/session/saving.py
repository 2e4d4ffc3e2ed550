"""Saves each failure as a case file, and writes the command that shows it again."""

import json
import math
import os
import shlex
import subprocess
from contextlib import suppress
from dataclasses import replace
from itertools import starmap
from pathlib import Path

from ..core.errors import InputError
from ..core.failure import Baseline, Failure
from ..core.files import shown, write_atomically
from ..core.report import Report
from ..core.values import fingerprint
from ..project.implementation import Role
from ..project.project import project_root
from ..transport.launcher import Timeouts
from .session import Session


def saved(session: Session, report: Report) -> Report:
    """The report with each of its failures saved."""
    return replace(report, failures=tuple(saved_failure(session, failure) for failure in report.failures))


def saved_failure(session: Session, failure: Failure) -> Failure:
    """The failure with its case in a file, and with the command that shows it."""
    file = ""
    if failure.case:
        fields = failure.case.to_json()
        path = session.project.scratch / "failures" / f"{failure.suite}-{fingerprint(fields)[:6]}.json"
        try:
            write_atomically(path, json.dumps(fields, ensure_ascii=False, indent=1) + "\n")
            file = shown(path)
        except InputError as error:  # A read-only folder must not cost the finding itself.
            failure = replace(failure, hint=f"{failure.hint} {error.message}".strip())
    if failure.origin == "sensitivity" and failure.kind == "invariant":
        words = ["sensitivity", "--suite", failure.suite]
    elif file and failure.against is not Baseline.VECTOR:
        words = ["replay", file]
    else:
        words = ["certify", *(["--suite", failure.suite] if failure.suite in session.project.suites else [])]
        words += ["--vectors-only"] * session.selection.vectors_only
        words += [word for one in session.selection.where.conditions for word in ("--where", one)]
    return replace(failure, file=file, reproduce=command_line(session, failure.implementation, words))


def command_line(session: Session, name: str, words: list[str]) -> str:
    """A command for the user's shell that runs `words` on one implementation of the same project."""
    project, selection = session.project, session.selection
    words = ["conformance", *words]
    if session.implementations[name].role is Role.UNREGISTERED:
        words += ["--adapter", selection.adapter or ""]
    else:
        words += ["--impl", name]
    if selection.reference:
        words += ["--reference", selection.reference]
    if selection.against:
        words += ["--against", selection.against[:12]]
    if project.builtin:
        words.append("--builtin")
    elif not _is_found_from_here(project.root):
        words += ["--project", shown(project.root)]
    if selection.timeouts.reply != Timeouts.reply:
        words += ["--timeout", _seconds(selection.timeouts.reply)]
    if selection.timeouts.startup != Timeouts.startup:
        words += ["--startup-timeout", _seconds(selection.timeouts.startup)]
    return _shell_line(words)


def _is_found_from_here(root: Path) -> bool:
    with suppress(InputError):
        return project_root(None) == root
    return False


def replayed_from(report: Report, file: str) -> Report:
    """The report with commands that replay its failures from `file`, so that they work elsewhere."""

    def travelling(number: int, failure: Failure) -> Failure:
        local = _shell_line(["conformance", "replay", failure.file]) + " "
        if not failure.reproduce.startswith(local):
            return failure
        which = ["--case", str(number)] if len(report.failures) > 1 else []
        start = _shell_line(["conformance", "replay", f"./{file}" if file.startswith("-") else file, *which])
        return replace(failure, reproduce=f"{start} {failure.reproduce.removeprefix(local)}")

    return replace(report, failures=tuple(starmap(travelling, enumerate(report.failures, 1))))


def _shell_line(words: list[str]) -> str:
    """Words as one line for this system's shell."""
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _seconds(limit: float) -> str:
    return "0" if limit == math.inf else f"{limit:g}"
