"""Measuring how much of each implementation's code the games of a run have reached."""

from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from ..core.cases import Case
from ..core.coverage import Coverage, share_of
from ..core.report import Detail, Report, Result
from ..core.thrown import exception_in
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
        """That of some suites' files: those that their games entered, or all if the adapter has no other."""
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
    """One of the games is also restored from its last state, as the check of rollback does."""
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


def _shortcomings(measurement: Measurement) -> Iterator[str]:
    """Notes on what could not be counted, and why."""
    adapter, fault = measurement.adapter, measurement.fault
    own = adapter.connection.implementation
    files = " ".join({point.file for point in adapter.points}).replace("\\", "/")
    unknown = [
        name
        for name in own.sources
        if not (own.folder / name).exists()
        and f"/{name.replace('.', '/')}" not in files
        and f"/{name}/" not in files
    ]
    start = f"The code of {own.name} was not counted, since"
    if fault:
        thrown = exception_in(fault.stderr)
        yield f"{start} its counting process {fault.message}{f': {thrown}' if thrown else '.'}"
    elif unknown:
        yield f"`sources` of {own.name} has {unknown[0]}, which is no path and no package that it loads."
    elif own.sources and not files:
        yield f"{start} it loads no file under its `sources`. Compiled code needs a source map."
    elif not files:
        yield Detail(f"{start} its runtime did not load the counter.")
