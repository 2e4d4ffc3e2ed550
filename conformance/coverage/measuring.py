"""Measuring how much of each implementation's code the games of a run have reached."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..core.cases import Case
from ..core.coverage import Coverage, share_of
from ..core.report import Detail, Report, Result
from ..core.thrown import exception_in
from ..project.implementation import Implementation
from ..project.suite import Suite
from ..session.session import Session
from ..transport.protocol import AdapterFault, Hello, Request, Saved
from .counter import CountingAdapter
from .lines import coverage_of, files_entered, function_names


@dataclass
class Measurement:
    """The points that one implementation ran in each suite's games, or the fault that ended the counting."""

    adapter: CountingAdapter
    offered: Collection[str] = ()
    """All the suites of its adapter."""
    by_suite: dict[str, set[int]] = field(default_factory=dict)
    fault: AdapterFault | None = None

    def coverage(self, suites: Collection[str], reference_names: Set[str] = frozenset()) -> Coverage:
        """The coverage of the files that some suites' games entered, or of all if it has no other suite."""
        points, own = self.adapter.points, set().union(*(self.by_suite[suite] for suite in suites))
        files = files_entered(points, own if set(self.offered) - set(suites) else range(len(points)))
        return coverage_of(
            self.adapter, self.adapter.at_start.union(*self.by_suite.values()), files, reference_names
        )


def measure(session: Session, name: str, games: Mapping[Suite, Sequence[Case]]) -> Measurement:
    """Play each suite's games on a counting process of one implementation."""
    with CountingAdapter.of(session, next(iter(games)), name) as adapter:
        try:
            hello = adapter.connection.hello()
            ran = {suite.name: set(_points_run(adapter, hello, suite, games[suite])) for suite in games}
        except AdapterFault as fault:
            return Measurement(adapter, fault=fault)
    return Measurement(adapter, hello.suites, ran)


def _points_run(adapter: CountingAdapter, hello: Hello, suite: Suite, cases: Sequence[Case]) -> Iterator[int]:
    """The points that some games run. One is also restored from its last state, as a rollback is."""
    restores = hello.can(suite.name, "restore")
    for case in cases:
        request = replace(Request.of([case]), moves=hello.can(suite.name, "moves"))
        [run] = adapter.play(request)
        yield from run.rest
        if restores and run.outcome.states:
            saved, restores = Saved(run.outcome.states[-1], case, len(case.commands)), False
            [run] = adapter.play(request.with_cases([{"state": saved, "commands": []}]))
            yield from run.rest


def with_coverage(report: Report, measurements: Mapping[str, Measurement]) -> Report:
    """A report with what was measured, by implementation. One that counted nothing is left as it was."""
    counted = {name: one for name, one in measurements.items() if one.adapter.points and not one.fault}
    references = {name: counted[name] for name in report.references.values() if name in counted}
    names = function_names(point for one in references.values() for point in one.adapter.points)

    def with_share(result: Result) -> Result:
        own = counted.get(result.implementation)
        coverage = own.coverage([result.suite]) if own and result.suite in own.by_suite else None
        return replace(result, code=share_of(coverage)) if coverage else result

    notes = [note for one in measurements.values() for note in _shortcomings(one)]
    return replace(
        report,
        coverage={
            name: one.coverage(one.by_suite, set() if name in references else names)
            for name, one in counted.items()
        },
        results=tuple(map(with_share, report.results)),
        notes=(*report.notes, *notes),
    )


def unknown_sources(implementation: Implementation, loaded: Collection[Path]) -> list[str]:
    """The entries of `sources` that are no path, and name no package or module among the `loaded` files."""
    modules = [f".{'.'.join(path.with_suffix('').parts)}." for path in loaded]
    return [
        name
        for name in implementation.sources
        if not (implementation.folder / name).exists()
        and not any(f".{name.replace('/', '.')}." in module for module in modules)
    ]


def _shortcomings(measurement: Measurement) -> Iterator[str]:
    """Notes on what could not be counted, and why."""
    adapter, fault = measurement.adapter, measurement.fault
    own = adapter.connection.implementation
    files = {adapter.path_of(file) for file in {point.file for point in adapter.points}}
    start = f"The code of {own.name} was not counted, since"
    if fault:
        thrown = exception_in(fault.stderr)
        yield f"{start} its counting process {fault.message}{f': {thrown}' if thrown else '.'}"
    elif unknown := unknown_sources(own, files):
        yield f"`sources` of {own.name} has {unknown[0]}, which is no path and no package that it loads."
    elif own.sources and not files:
        yield f"{start} it loads no file under its `sources`. Compiled code needs a source map."
    elif not files:
        yield Detail(f"{start} its runtime did not load the counter.")
