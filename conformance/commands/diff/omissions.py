"""What a comparison of logs left out, and the option that would excuse each thing."""

import shlex
from collections.abc import Iterator, Sequence

from ...core.account import Omission
from ...core.differences import differences
from ...core.values import Difference
from ...render.wording import counted, first_few
from .comparing import Comparison
from .judging import EntryComparer
from .log import Log

_SHOWN_RANGES = 8
"""As many as fit on a line."""


def omissions_of(comparison: Comparison) -> Iterator[Omission]:
    """All that a finished comparison did not compare."""
    yield from _headers(comparison)
    for column, (one, other) in comparison.ambiguous.items():
        yield Omission(
            "commas",
            column,
            f"In the column {column}, {one} and {other} are one number only if the comma is a decimal point.",
            f"If it is, give --decimal-comma {shlex.quote(column)}. If not, they differ: give --format text.",
        )
    for log, result in comparison.results.items():
        if missing := result.missing:
            count = counted(missing.count_of_steps, "tick")
            ticks = first_few(spans(missing), _SHOWN_RANGES)
            yield _gap(log, f"{log.name} lacks {count} that another log has: {ticks}.")
    yield from _endings(comparison)


def spans(ranges: Sequence[list[int]]) -> list[str]:
    """Runs of ticks in words, such as "0 to 9" and "11"."""
    return [str(first) if first == last else f"{first} to {last}" for first, last in ranges]


def differing_headers(comparison: Comparison) -> Iterator[tuple[Log, Log, Sequence[Difference]]]:
    """Each log whose header differs from the first log's, with that log and the differences.

    A title that only one log has belongs to its format. Any other record before the first tick is data.
    """
    as_typed = next(iter(comparison.results)).grouper.rules  # Not shortened for steps.
    comparer = EntryComparer(as_typed, "all")
    headers = {log: log.grouper.header for log in comparison.results}
    if all(record.header for header in headers.values() for record in header):
        headers = {log: header for log, header in headers.items() if header}
    states = [(log, [record.state for record in header]) for log, header in headers.items()]
    for log, actual in states[1:]:
        base, expected = states[0]
        if len(expected) == len(actual) == 1:
            places = differences(expected[0], actual[0], comparer.rules)
        else:
            places = differences(expected, actual, comparer.rules_of_several)
        if places:
            yield base, log, places


def _headers(comparison: Comparison) -> Iterator[Omission]:
    for base, log, places in differing_headers(comparison):
        paths = ", ".join(place.path for place in places[:_SHOWN_RANGES] if place.path)
        yield Omission(
            "headers",
            log.name,
            f"The headers of {base.name} and {log.name} differ{f' in {paths}' if paths else ''}.",
            "If that means nothing, give --ignore for each such field, or --ignore-headers.",
        )


def _gap(log: Log, problem: str) -> Omission:
    return Omission(
        "gaps", log.name, problem, f"If it is meant to, give --allow-gaps {shlex.quote(log.name)}."
    )


def _endings(comparison: Comparison) -> Iterator[Omission]:
    stopped = not comparison.everything and any(result.divergence for result in comparison.results.values())
    for log, result in comparison.results.items():
        last = f"nothing after {comparison.unit} {result.last_compared} was compared"
        if stopped and not result.ended_early:
            continue  # Its end was only seen by looking ahead.
        if log.lines.cut:
            yield _gap(log, f"The last line of {log.name} is cut off, so {last}.")
        elif result.ended_early:
            yield _gap(log, f"{log.name} ends early, so {last}.")
    if comparison.damage:
        yield Omission("logs", "", f"The comparison stopped at an error. {comparison.damage.message}")
