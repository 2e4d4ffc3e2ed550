"""Adds up reports: those of a run's suites, of a campaign's shards, or of several replays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import TypeVar

from .account import Account
from .coverage import Coverage, FileCoverage
from .forgiveness import ForgivenCounts
from .reach import Reach
from .report import Report, Result, Status

K = TypeVar("K")
V = TypeVar("V")

_WORST_FIRST: tuple[Status, ...] = ("failed", "incomplete", "partial", "passed", "skipped", "not-offered")


def add_up(reports: Sequence[Report]) -> Report:
    """One report with the counts and findings of all. Its command, seed and excuses are the first one's."""
    first = reports[0]
    cells = ({(one.implementation, one.suite): one} for report in reports for one in report.results)
    return Report(
        first.command,
        seed=first.seed,
        account=Account(first.account.excuses),
        complete=all(one.complete for one in reports),
        interrupted=any(one.interrupted for one in reports),
        cases=sum(one.cases for one in reports),
        refused=sum(one.refused for one in reports),
        commands=sum(one.commands for one in reports),
        results=tuple(_by_key(cells, _one_result).values()),
        failures=tuple(chain(*(one.failures for one in reports))),
        stages=tuple(chain(*(one.stages for one in reports))),
        versions=_by_key((one.versions for one in reports), _first),
        spec=_by_key((one.spec for one in reports), _first),
        references=_by_key((one.references for one in reports), _first),
        ignored=_by_key((one.ignored for one in reports), _first),
        reach=_by_key((one.reach for one in reports), lambda parts: sum(parts, Reach())),
        coverage=_by_key((one.coverage for one in reports), _one_coverage),
        forgiven=ForgivenCounts(chain(*(one.forgiven for one in reports))).entries,
        notes=tuple(dict.fromkeys(chain(*(one.notes for one in reports)))),
        warnings=tuple(dict.fromkeys(chain(*(one.warnings for one in reports)))),
    ).leaving_out(*chain(*(one.account.omissions for one in reports)))


def _by_key(tables: Iterable[Mapping[K, V]], join: Callable[[list[V]], V]) -> dict[K, V]:
    parts: dict[K, list[V]] = {}
    for table in tables:
        for key, value in table.items():
            parts.setdefault(key, []).append(value)
    return {key: join(values) for key, values in parts.items()}


def _first(values: list[V]) -> V:
    return values[0]


def _one_result(parts: list[Result]) -> Result:
    """The worst of one cell's results. A cell passes only if it ran in every part."""
    worst = min(parts, key=lambda part: _WORST_FIRST.index(part.status))
    ran = sum(part.status in ("passed", "partial") for part in parts)
    if worst.status in ("passed", "partial") and ran < len(parts):
        worst = replace(worst, status="incomplete", note=f"ran in only {ran} of the {len(parts)} parts")
    # Shares do not say which lines they count, so the largest is all that is sure.
    code = max((part.code for part in parts if part.code), default=None)
    return replace(worst, cases=sum(part.cases for part in parts), code=code)


def _one_coverage(parts: list[Coverage]) -> Coverage:
    return _by_key(parts, _one_file)


def _one_file(parts: list[FileCoverage]) -> FileCoverage:
    """One file's coverage, in which a line or function has run if it did in any part."""
    ran = {line for part in parts for line in part.ran}
    return replace(
        parts[0],
        ran=tuple(sorted(ran)),
        missed=tuple(sorted({line for part in parts for line in part.missed} - ran)),
        unreached=tuple(one for one in parts[0].unreached if all(one in part.unreached for part in parts)),
    )
