"""Turning the points that some games ran into the lines and functions of a report."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

from ..core.coverage import Coverage, FileCoverage, UnreachedFunction, folded_name
from .counter import CountingAdapter, Function, Point

_ANONYMOUS = "(anonymous)"
_CONSTRUCTORS = {"", "init", "constructor"}
"""Functions whose names say nothing of whether another language has them too."""


def files_entered(points: Sequence[Point], ran: Iterable[int]) -> set[str]:
    """The files that hold some of the points which ran."""
    return {points[index].file for index in ran}


def function_names(points: Iterable[Point]) -> set[str]:
    """The names of the points' functions, spelt so that `take_hit` and `Unit.takeHit` are the same."""
    return {folded_name(point.function.name) for point in points if point.function}


def coverage_of(
    adapter: CountingAdapter, ran: Set[int], files: Collection[str], reference_names: Set[str] = frozenset()
) -> Coverage:
    """The coverage of some of an adapter's files. A line has run if any point on it has.

    For a port, `reference_names` are the `function_names` of its reference.
    """
    by_file: dict[str, list[tuple[Point, bool]]] = defaultdict(list)
    for index, point in enumerate(adapter.points):
        if point.file in files:
            by_file[point.file].append((point, index in ran))
    covered = {
        adapter.name_of(file): _file_coverage(points, reference_names, adapter.text_of(file))
        for file, points in by_file.items()
    }
    return dict(sorted(covered.items()))


def _file_coverage(
    points: Sequence[tuple[Point, bool]], reference_names: Set[str], text: str
) -> FileCoverage:
    ran = {point.line for point, has_run in points if has_run}
    lines: Mapping[Function, set[int]] = defaultdict(set)
    for point, _ in points:
        if point.function:
            lines[point.function].add(point.line)
    source = text.split("\n")
    called = {point.function for point, has_run in points if has_run}
    unreached = [
        UnreachedFunction(
            function.name or _ANONYMOUS,
            function.line,
            len(lines[function]),
            port_only=bool(reference_names)
            and folded_name(function.name) not in {*reference_names, *_CONSTRUCTORS},
        )
        for function in lines.keys() - called
        # A compiler may map a function that it has added, as for a decorator, to a line without it.
        if not text or function.name.rpartition(".")[2] in "".join(source[function.line - 1 : function.line])
    ]
    unreached.sort(key=lambda function: (-function.lines, function.line, function.name))
    return FileCoverage(sorted(ran), sorted({point.line for point, _ in points} - ran), unreached, text)
