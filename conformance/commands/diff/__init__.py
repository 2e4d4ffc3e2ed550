"""Finds where recorded logs part, in bounded memory.

A log is read in stages: `lines`, then records in one of the `formats`, then entries by their `ticks`.
`comparing` walks through the logs' entries side by side, and `findings` puts what it saw into words.
"""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from pathlib import Path

from ...core.account import Excuses
from ...core.equality import Rules
from ...core.errors import InputError
from ...core.report import Report
from ...render.wording import counted
from ...session.loop import Progress, RunLoop
from .comparing import Comparison
from .episodes import rules_of_a_step
from .findings import report_of
from .judging import EntryComparer
from .log import Log
from .omissions import differing_headers
from .reading import ReadOptions

__all__ = ["ReadOptions", "compare_logs"]


def compare_logs(
    paths: Sequence[Path],
    reading: ReadOptions,
    rules: Rules,
    *,
    excuses: Excuses | None = None,
    encodings: Sequence[str] = (),
    everything: bool = False,
    histories: bool = False,
    progress: Progress = lambda _: None,
) -> Report:
    """Compare up to each log's first difference, or `everything`.

    `encodings` has one for all or for each. `histories` keeps as many steps as a page can show.
    """
    if len(encodings) not in (0, 1, len(paths)):
        raise InputError("give --encoding once for all the logs, or once for each")
    for one, other in combinations(filter(Path.exists, paths), 2):
        if one.samefile(other):
            raise InputError(f"{one} and {other} are one file, which is sure to agree with itself")
    logs = [
        Log(path, reading, rules, encodings[index % len(encodings)] if encodings else None)
        for index, path in enumerate(paths)
    ]
    episodes = (log.grouper.steps for log in logs if log.grouper.steps)
    comparer = EntryComparer(reduce(rules_of_a_step, episodes, rules), reading.repeats)
    comparison = Comparison(logs, comparer, reading.tick, everything=everything, histories=histories)
    loop = RunLoop(progress)
    comparison.run(loop)
    if loop.interrupted:
        return report_of(comparison, reading, excuses or {}, interrupted=True)
    for log, result in comparison.results.items():
        if not result.compared:
            problem = "holds no whole state" if log.lines.cut else "has no tick in common with another log"
            raise InputError(f"{log.name}: {problem}", "Nothing of it was compared.")
    report = report_of(comparison, reading, excuses or {})
    if not report.failures:
        _refuse_vacuous_pass(comparison)
    return report


def _refuse_vacuous_pass(comparison: Comparison) -> None:
    """Refuse logs that agree if nothing, or only the lesser part of them, was compared."""
    if not comparison.saw_a_field:
        if comparison.comparer.rules.ignore:
            raise InputError("--ignore leaves nothing to compare", "Ignore fewer fields.")
        if comparison.tick:
            raise InputError("the logs hold nothing but their ticks", "Leave out --tick to compare those.")
        hint = "Check that the game writes its fields, and that the groups of any --match find them."
        raise InputError("every state is empty, so nothing was compared", hint)
    for base, log, _ in differing_headers(comparison):
        if (size := min(len(base.grouper.header), len(log.grouper.header))) > comparison.compared:
            raise InputError(
                f"{base.name} and {log.name} differ in their first {size:,} records, which were taken for a "
                f"header, and have only {counted(comparison.compared, 'state')} after them",
                "To compare them, give --format text without --tick. To leave them out, give --skip.",
            )
