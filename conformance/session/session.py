"""Who is checked on what: the selection, built and greeted, that every command starts from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from importlib.metadata import PackageNotFoundError, version

from ..core.errors import InputError, MissingProgram
from ..core.report import Failure, Report, Result
from ..project.project import BUILTIN_REFERENCE, Implementation, Project, unregistered_adapter
from ..project.suite import Suite
from ..transport.connection import Connection
from ..transport.launcher import Launcher, Timeouts
from ..transport.protocol import AdapterFault, Hello
from .isolation import failure_of

Progress = Callable[[str], None]
"""Told, in a few words, what a long run is doing."""

_UNLISTED = "not checked: its adapter offers this, but its `suites` in conformance.toml do not"


@dataclass(frozen=True)
class Selection:
    """The options that all commands share. No names means all of them."""

    suites: Sequence[str] = ()
    implementations: Sequence[str] = ()
    adapter: str | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)
    skips: bool = True
    """Whether an optional implementation may be skipped for want of its toolchain."""


@dataclass(frozen=True)
class Session:
    project: Project
    selection: Selection
    launcher: Launcher
    suites: Sequence[Suite]
    subjects: Sequence[str]
    """The implementations under test. A reference that is not among them is started all the same."""
    implementations: Mapping[str, Implementation]
    greetings: Mapping[str, Hello | AdapterFault | MissingProgram]

    @property
    def versions(self) -> dict[str, str]:
        greeted = {
            name: hello.description for name, hello in self.greetings.items() if isinstance(hello, Hello)
        }
        return {"conformance": harness_version(), **greeted}

    def connect(self, name: str, locale: str | None = None) -> Connection:
        return Connection(self.launcher, self.implementations[name], locale)

    def offers(self, name: str, suite: Suite) -> bool:
        hello = self.greetings.get(name)
        return isinstance(hello, Hello) and suite.name in hello.suites

    def can(self, name: str, suite: Suite, capability: str) -> bool:
        hello = self.greetings.get(name)
        return isinstance(hello, Hello) and hello.can(suite.name, capability)

    def expects(self, name: str, suite: Suite) -> bool:
        """Whether it is a failure for this implementation not to offer this suite."""
        implementation = self.implementations[name]
        named = suite.name in self.selection.suites
        if not implementation.registered:
            return named
        if implementation.lists(suite.name) or name == suite.reference:
            return True
        if not named or name in self.selection.implementations:
            return named
        # Naming a suite must not come to checking its reference alone because of a stale list.
        return name != BUILTIN_REFERENCE and (self.offers(name, suite) or not self._has_a_port(suite))

    def _has_a_port(self, suite: Suite) -> bool:
        """An included suite needs none: it is there for the bindings that want it."""
        others = (name for name in self.subjects if name not in (suite.reference, BUILTIN_REFERENCE))
        return suite.reference == BUILTIN_REFERENCE or any(
            self.implementations[name].lists(suite.name) or self.offers(name, suite) for name in others
        )

    def subjects_of(self, suite: Suite) -> list[str]:
        """The subjects that will run a suite."""
        return [
            name
            for name in self.subjects
            if self.offers(name, suite)
            and (self.expects(name, suite) or not self.implementations[name].registered)
        ]

    def participants(self, suite: Suite) -> list[str]:
        """The reference and then the subjects, or nobody without a subject and a working reference."""
        subjects = self.subjects_of(suite)
        if not subjects or not self.offers(suite.reference, suite):
            return []
        return list(dict.fromkeys([suite.reference, *subjects]))

    def absences(self, suite: Suite) -> tuple[list[Result], list[Failure]]:
        """The results of those who cannot run a suite, and the failures among them."""
        results, failures = [], []
        subjects = self.subjects_of(suite)
        needed = [suite.reference] if subjects and not self.offers(suite.reference, suite) else []
        for name in dict.fromkeys([*self.subjects, *needed]):
            if name in subjects:
                continue
            greeting = self.greetings[name]
            expected = self.expects(name, suite) or name in needed
            if isinstance(greeting, AdapterFault) and (expected or not self.implementations[name].registered):
                failures.append(failure_of(greeting, name, suite.name))
                results.append(Result(name, suite.name, "failed"))
            elif not expected:
                unlisted = self.offers(name, suite) and name != BUILTIN_REFERENCE
                note = _UNLISTED if unlisted else ""
                results.append(Result(name, suite.name, "not-offered", note=note))
            elif isinstance(greeting, MissingProgram):
                results.append(Result(name, suite.name, "skipped", note=greeting.message))
            else:
                hint = "Add it to the adapter's reply to hello, or list what the port has under `suites`."
                failures.append(Failure(name, suite.name, "protocol", "does not offer this suite", hint=hint))
                results.append(Result(name, suite.name, "failed"))
        return results, failures

    def report(self, command: str, parts: Iterable[Report]) -> Report:
        """One report from those of the suites, saying what was checked."""
        parts = list(parts)
        order = list(self.implementations)
        results = (result for part in parts for result in part.results)
        failures: list[Failure] = []
        for failure in (failure for part in parts for failure in part.failures):
            # An adapter that cannot start fails every suite alike, which is said once.
            stillborn = isinstance(self.greetings.get(failure.implementation), AdapterFault)
            if not (stillborn and any(seen.implementation == failure.implementation for seen in failures)):
                failures.append(failure)
        return Report(
            command,
            complete=all(part.complete for part in parts),
            interrupted=any(part.interrupted for part in parts),
            cases=sum(part.cases for part in parts),
            refused=sum(part.refused for part in parts),
            commands=sum(part.commands for part in parts),
            results=tuple(sorted(results, key=lambda result: order.index(result.implementation))),
            failures=tuple(failures),
            versions=self.versions,
            spec={suite.name: suite.hash for suite in self.suites},
            notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            warnings=tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
        )


def harness_version() -> str:
    try:
        return version("conformance")
    except PackageNotFoundError:
        return "unknown"


def open_session(
    project: Project,
    selection: Selection,
    launcher: Launcher,
    *,
    references_only: bool = False,
    also: Sequence[str] = (),
) -> Session:
    """Check the names and schemas, then build and greet the subjects, the references and those in `also`."""
    suites = [project.suite(name) for name in dict.fromkeys(selection.suites or sorted(project.suites))]
    if not suites:
        hint = "A suite is a folder under spec/ with three schemas, or a name in `include`."
        raise InputError(f"the project in {project.root} has no suite", hint)
    for suite in suites:
        _ = suite.hash  # Reads the schemas, so that a broken one is reported before anything is built.
    if selection.adapter is not None and selection.implementations:
        raise InputError("--adapter replaces the registered implementations, so it cannot go with --impl")

    references = {suite.reference: project.implementation(suite.reference) for suite in suites}
    if references_only:
        subjects = references
    elif selection.adapter is not None:
        adapter = unregistered_adapter(selection.adapter)
        while adapter.name in project.implementations:
            adapter = replace(adapter, name=f"{adapter.name}+")
        subjects = {adapter.name: adapter}
    else:
        names = selection.implementations or project.implementations
        subjects = {name: project.implementation(name) for name in names}
    needed = references | subjects
    needed |= {name: project.implementation(name) for name in also if name not in needed}

    def greet(implementation: Implementation) -> Hello | AdapterFault | MissingProgram:
        try:
            launcher.build(implementation)
            with Connection(launcher, implementation) as connection:
                return connection.hello()
        except AdapterFault as fault:
            return fault
        except MissingProgram as missing:
            required = implementation.name in (*selection.implementations, *references, *also)
            if implementation.optional and selection.skips and not required:
                return missing
            raise

    pool = ThreadPoolExecutor(max_workers=4)
    try:
        greetings = dict(zip(needed, pool.map(greet, needed.values()), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return Session(project, selection, launcher, suites, list(subjects), needed, greetings)
