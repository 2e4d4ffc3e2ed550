"""The options that commands share."""

import math
import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..commands.replay.reported import Reported, reported_cases
from ..core.cases import Case
from ..core.errors import InputError
from ..core.files import require_rereadable, shown
from ..core.where import Where
from ..corpus.casefiles import read_case, require_sendable
from ..corpus.reports import read_report
from ..project.project import Project, builtin_project, find_project
from ..session.session import Selection
from ..session.workers import Shard
from ..transport.launcher import Timeouts

_MOST_JOBS_ON_WINDOWS = 61
"""`ProcessPoolExecutor` refuses more there."""


def whole_number(text: str, least: int = 0) -> int:
    """The value of an option that takes a whole number from `least` up."""
    if not text.replace("_", "").isdecimal() or int(text) < least:
        raise ArgumentTypeError(f"expected a whole number from {least} up, not {text!r}")
    if int(text) > sys.maxsize:
        raise ArgumentTypeError(f"{text} is too large")
    return int(text)


def positive_integer(text: str) -> int:
    """The value of an option that takes a whole number from 1 up."""
    return whole_number(text, 1)


def checked_number(text: str, accepts: Callable[[float], bool], expected: str) -> float:
    """The value of an option that takes a finite number. `expected` says in words what it `accepts`."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)) and accepts(number):
            return number
    raise ArgumentTypeError(f"expected {expected}, not {text!r}")


def positive_seconds(text: str) -> float:
    """The value of an option that takes a time above 0."""
    return checked_number(text, lambda seconds: seconds > 0, "a number of seconds above 0")


def _time_limit(text: str) -> float:
    """The value of an option that takes a time, where 0 means no limit."""
    return checked_number(text, lambda seconds: seconds >= 0, "a number of seconds from 0 up") or math.inf


def add_repeatable(
    parser: _ActionsContainer, option: str, metavar: str, effect: str, kind: Callable[[str], object] = str
) -> None:
    """Add an option that can be given many times, and whose values make a list."""
    parser.add_argument(
        option, type=kind, action="append", default=[], metavar=metavar, help=f"{effect} (repeatable)"
    )


def add_selection(
    parser: ArgumentParser, *, implementations: bool = True, timeout: float = Timeouts.reply
) -> None:
    """Add the options that choose the project, the suites and the implementations."""
    group = parser.add_argument_group("what to run")
    where = group.add_mutually_exclusive_group()
    where.add_argument("--project", type=Path, metavar="DIR", help="the folder that holds conformance.toml")
    where.add_argument("--builtin", action="store_true", help="use the project that comes with the harness")
    add_repeatable(group, "--suite", "NAME", "only this suite")
    if implementations:
        add_repeatable(group, "--impl", "NAME", "only this implementation")
        group.add_argument(
            "--adapter", metavar="COMMAND", help="test this adapter in place of the registered ones"
        )
        group.add_argument(
            "--no-skips",
            action="store_true",
            help="do not skip an optional implementation that lacks its toolchain",
        )
        group.add_argument(
            "--reference",
            metavar="NAME",
            help="compare with this implementation, not the project's reference",
        )
        group.add_argument(
            "--against", metavar="REV", help="compare with the reference as it was at this git revision"
        )
    else:
        parser.set_defaults(impl=[], adapter=None, no_skips=False, reference=None, against=None)
    parser.set_defaults(where=[], vectors_only=False)
    group.add_argument("--no-build", action="store_true", help="do not run the `build` commands")
    group.add_argument(
        "--timeout",
        type=_time_limit,
        default=timeout,
        metavar="SECONDS",
        help=f"the wait for one reply (default: {timeout}); 0 is no limit, as for a breakpoint",
    )
    group.add_argument(
        "--startup-timeout",
        type=_time_limit,
        metavar="SECONDS",
        help=f"the wait for an adapter to start (default: {Timeouts.startup}, or no limit with --timeout 0)",
    )


def add_where(parser: ArgumentParser) -> None:
    """Add `--where`, which narrows a run to some configs."""
    add_repeatable(parser, "--where", "POINTER=VALUE", "only configs with this value, as /env=empty")


def add_case(parser: ArgumentParser) -> None:
    """Add the arguments that name one case: its file, and `--case`."""
    parser.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a case file, a JSON or HTML report, or a file of vectors or cases",
    )
    parser.add_argument(
        "--case", metavar="ID", help="which case of several: its id, or its number in a report"
    )


def add_jobs(parser: ArgumentParser) -> None:
    """Add `--jobs`, the number of worker processes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    parser.add_argument(
        "--jobs", type=_jobs, default=str(cores), metavar="J", help="workers (default: one a core)"
    )


def _jobs(text: str) -> int:
    jobs = positive_integer(text)
    return min(jobs, _MOST_JOBS_ON_WINDOWS) if sys.platform == "win32" else jobs


def add_shard(parser: ArgumentParser) -> None:
    """Add `--shard`, which runs one part of the work."""
    parser.add_argument("--shard", type=_shard, metavar="I/N", help="run only part I of N, counted from 1")


def _shard(text: str) -> Shard:
    numbers = re.fullmatch(r"([0-9]+)/([0-9]+)", text)
    if not numbers or not 1 <= int(numbers[1]) <= int(numbers[2]):
        raise ArgumentTypeError(f"expected I/N with I from 1 to N, such as 1/4, not {text!r}")
    return Shard(int(numbers[1]), int(numbers[2]))


def add_keep(parser: ArgumentParser) -> None:
    """Add `--keep`, which makes vectors of failures."""
    parser.add_argument(
        "--keep", action="store_true", help="make each shrunk failure a permanent regression vector"
    )


def project_of(arguments: Namespace) -> Project:
    """The project that the options name."""
    return builtin_project() if arguments.builtin else find_project(arguments.project)


def selection_of(arguments: Namespace) -> Selection:
    """The suites, implementations and limits that the options name."""
    usual_startup = math.inf if arguments.timeout == math.inf else Timeouts.startup
    timeouts = Timeouts(arguments.timeout, arguments.startup_timeout or usual_startup)
    return Selection(
        arguments.suite,
        arguments.impl,
        arguments.adapter,
        timeouts,
        skips=not arguments.no_skips,
        reference=arguments.reference,
        against=arguments.against,
        builds=not arguments.no_build,
        where=Where(tuple(arguments.where)),
        vectors_only=arguments.vectors_only,
    )


def cases_of(arguments: Namespace) -> tuple[Project, Reported]:
    """The case that was named or, in a report, those of its failures, each with its own selection."""
    project, selection, source = project_of(arguments), selection_of(arguments), shown(arguments.file)
    suites = {project.suite(name).name for name in selection.suites}
    require_rereadable(arguments.file)
    if report := read_report(arguments.file):
        named = reported_cases(project, selection, report, source, arguments.case)
    else:
        case = read_case(project, arguments.file, arguments.case)
        if suites - {case.suite}:
            raise InputError(f"{source} is a case of {case.suite}, not of the suite named")
        named = Reported([(replace(selection, suites=[case.suite]), case)])
    for _, case in named.cases:
        require_sendable(project.suite(case.suite), case, source)
    return project, named


def case_of(arguments: Namespace) -> tuple[Project, Selection, Case]:
    """The one case that the arguments name. A report of several failures needs `--case`."""
    project, named = cases_of(arguments)
    if len(named.cases) > 1:
        hint = "Choose one by its number, with --case."
        raise InputError(f"{shown(arguments.file)}: holds {len(named.cases)} failures", hint)
    return project, *named.cases[0]
