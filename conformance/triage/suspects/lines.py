"""The suspect lines: those that failing steps run, and passing steps seldom do."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache

from ...core.coverage import SuspectLine, folded_name
from ...coverage.counter import CountingAdapter, Point
from .evidence import Steps
from .ranking import spreads
from .steps import Step

_MOST_FAILING = 0.6
"""Some of the failing steps may be another fault's, so a line need not be run by all."""
_MOST_PASSING = 0.8
"""A line that more of the passing steps run is one that runs whatever happens."""
_MOST_TIES = 30
"""Where more lines than this are run by the very same steps, only one that names the field stands out."""
_WORTH_OF_NAMING_THE_FIELD = 1.02
"""Little more than breaks a tie, or code that only stores a wrong value comes before that which made it."""
_NEARBY = 3
"""Whoever opens a line sees so many on each side too, so those are not listed."""
_LONGEST_TEXT = 200  # A minified file is one endless line.


def suspect_lines(
    adapter: CountingAdapter, steps: Steps, ran: Callable[[Step], Iterable[int]], fields: Collection[str]
) -> dict[SuspectLine, float]:
    """One side's suspect lines with their scores, the best first. `fields` name the fields that differ."""
    found = [
        (adapter.points[index], spread)
        for index, spread in spreads(steps, ran).items()
        if adapter.points[index].value is None
        and spread.failing >= _MOST_FAILING
        and max(spread.passing) <= _MOST_PASSING
    ]
    ties = Counter(spread for spread, *_ in {(spread, point.file, point.line) for point, spread in found})
    source, spellings = cache(lambda file: adapter.text_of(file).split("\n")), set(map(folded_name, fields))

    def text(point: Point) -> str:
        return "".join(source(point.file)[point.line - 1 : point.line]).strip()[:_LONGEST_TEXT]

    scored = []
    for point, spread in found:
        if not spellings.isdisjoint(map(folded_name, re.findall(r"\w+", text(point)))):
            scored.append((point, spread.score * _WORTH_OF_NAMING_THE_FIELD))
        elif ties[spread] <= _MOST_TIES:
            scored.append((point, spread.score))
    # Among equals, a comparison of two equal numbers is the likeliest: `<` has been written for `<=`.
    scored.sort(key=lambda one: (-one[1], one[0].kind != "boundary", one[0].file, one[0].line))
    listed: list[tuple[Point, float]] = []
    for point, score in scored:
        if all(other.file != point.file or abs(other.line - point.line) > _NEARBY for other, _ in listed):
            listed.append((point, score))
    name = adapter.connection.implementation.name
    return {
        SuspectLine(name, adapter.name_of(point.file), point.line, text(point)): score
        for point, score in listed
    }
