"""What every command works with: the chosen suites and implementations, and connections to their adapters."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from ..core.account import Account, Omission
from ..core.errors import MissingProgram
from ..core.failure import Failure
from ..core.report import Report, Result
from ..core.totals import add_up
from ..core.where import Where
from ..execution.isolation import failure_of
from ..project.implementation import Implementation
from ..project.project import Project
from ..project.suite import Suite
from ..transport.channels import Channel, channel_to
from ..transport.connection import Connection
from ..transport.launcher import Launcher, Timeouts
from ..transport.protocol import AdapterFault, Hello
from .connector import Connector
from .narrowing import by_option
from .roster import Assignment, Greeting

_UNLISTED = "not checked: its adapter offers this, but its `suites` in conformance.toml do not"
_OFFER_IT = (
    "Add its engine to the adapter, so that the reply to hello names it, "
    "or list only what the adapter has under `suites` in conformance.toml."
)


@dataclass(frozen=True)
class Selection:
    """The options that all commands share. Where no suite or implementation is named, all are run."""

    suites: Sequence[str] = ()
    implementations: Sequence[str] = ()
    adapter: str | None = None
    timeouts: Timeouts = field(default_factory=Timeouts)
    skips: bool = True
    """Whether an optional implementation may be skipped for want of its toolchain."""
    reference: str | None = None
    """The implementation to compare with, in place of the project's reference."""
    against: str | None = None
    """The git revision to take the reference from."""
    builds: bool = True
    """Whether to run the implementations' `build` commands."""
    where: Where = field(default_factory=Where)
    vectors_only: bool = False
    """Whether the subjects are held to the stored vectors alone, so that no reference is built or started."""

    @property
    def is_narrowed(self) -> bool:
        """Whether the run leaves out on purpose some of what it would check of a suite."""
        return self.vectors_only or bool(self.where)


@dataclass(frozen=True)
class Session:
    """The suites and implementations of one run, with the adapters built and greeted. See `open_session`."""

    project: Project
    selection: Selection
    launcher: Launcher
    suites: Sequence[Suite]
    """The suites to run, each with the reference that was chosen for this run."""
    subjects: Sequence[str]
    """The implementations under test. A reference that is not among them is started all the same."""
    implementations: Mapping[str, Implementation]
    greetings: Mapping[str, Greeting]
    roster: Mapping[str, Mapping[str, Assignment]]
    """By suite, the assignment of each subject, and of a reference that cannot do its part."""
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    omissions: tuple[Omission, ...] = ()
    spares: Mapping[str, list[Connection]] = field(default_factory=dict)
    """By implementation, adapters that are started and have played nothing. `connect` takes these first."""

    @property
    def versions(self) -> dict[str, str]:
        """The version of the harness, and each adapter's description of itself."""
        greeted = {
            name: hello.description for name, hello in self.greetings.items() if isinstance(hello, Hello)
        }
        return {"conformance": version("conformance"), **greeted}

    def connect(self, name: str, locale: str | None = None) -> Connection:
        """A new connection to an implementation's adapter."""
        with suppress(LookupError):
            if locale is None:
                return self.spares[name].pop(0)
        return self.connector.connect(self.implementations[name], locale)

    @property
    def connector(self) -> Connector:
        """The maker of this run's connections."""
        return Connector(
            self.launcher, self.suites, {} if self.selection.vectors_only else self.implementations
        )

    def start_ahead(self, name: str) -> None:
        """Start another process of an adapter that has `spares`, so that it is ready when it is needed."""
        if name in self.spares:
            self.spares[name].append(spare := self.connector.connect(self.implementations[name]))
            spare.start()

    def channel(self, name: str) -> Channel:
        """The way in which an implementation's adapter is reached."""
        return channel_to(self.implementations[name], self.launcher)

    @property
    def exclusive(self) -> list[str]:
        """The names of the running adapters that take one connection at a time."""
        running = (name for name, hello in self.greetings.items() if isinstance(hello, Hello))
        return [name for name in running if self.channel(name).exclusive]

    def jobs(self, wanted: int) -> int:
        """How many threads or processes may talk to the adapters at once."""
        return 1 if self.exclusive else wanted

    def offers(self, name: str, suite: Suite) -> bool:
        """Whether an implementation's adapter offers a suite."""
        hello = self.greetings.get(name)
        return isinstance(hello, Hello) and suite.name in hello.suites

    def can(self, name: str, suite: Suite, capability: str) -> bool:
        """Whether an implementation's adapter has a capability for a suite."""
        hello = self.greetings.get(name)
        return isinstance(hello, Hello) and hello.can(suite.name, capability)

    def subjects_of(self, suite: Suite) -> list[str]:
        """The subjects that will run a suite."""
        return [name for name, assignment in self.roster[suite.name].items() if assignment is Assignment.RUNS]

    def participants(self, suite: Suite) -> list[str]:
        """The reference and then the subjects, or nobody without a subject and a working reference."""
        subjects = self.subjects_of(suite)
        if self.selection.vectors_only:
            return subjects
        if not subjects or not self.offers(suite.reference, suite):
            return []
        return list(dict.fromkeys([suite.reference, *subjects]))

    def absences(self, suite: Suite) -> tuple[list[Result], list[Failure]]:
        """The results of the implementations that do not run a suite, and the failures among them."""
        results, failures = [], []
        for name, assignment in self.roster[suite.name].items():
            greeting = self.greetings[name]
            if assignment in (Assignment.EXCUSED, Assignment.UNLISTED):
                note = _UNLISTED if assignment is Assignment.UNLISTED else ""
                results.append(Result(name, suite.name, "not-offered", note=note))
            elif isinstance(greeting, MissingProgram):
                results.append(Result(name, suite.name, "skipped", note=greeting.message))
            elif assignment is not Assignment.RUNS:
                results.append(Result(name, suite.name, "failed"))
                failures.append(
                    failure_of(greeting, name, suite.name)
                    if isinstance(greeting, AdapterFault)
                    else Failure(name, suite.name, "protocol", "does not offer this suite", hint=_OFFER_IT)
                )
        return results, failures

    def report(self, command: str, parts: Iterable[Report]) -> Report:
        """One report from those of the suites, saying what was checked."""
        own = Report(
            command,
            versions=self.versions,
            spec={suite.name: suite.hash for suite in self.suites},
            references={suite.name: suite.reference for suite in self.suites},
            ignored={suite.name: paths for suite in self.suites if (paths := suite.settings.rules.ignore)},
            account=Account({**self.project.excuses, **by_option(self.omissions)}, self.omissions),
            notes=self.notes,
            warnings=self.warnings,
        )
        total, order = add_up([own, *parts]), list(self.implementations)
        failures: list[Failure] = []
        for failure in total.failures:
            # An adapter that cannot start fails every suite alike, which is said once.
            never_started = isinstance(self.greetings.get(failure.implementation), AdapterFault)
            if not (never_started and any(one.implementation == failure.implementation for one in failures)):
                failures.append(failure)
        return replace(
            total,
            results=tuple(sorted(total.results, key=lambda result: order.index(result.implementation))),
            failures=tuple(failures),
            forgiven=tuple(one for one in total.forgiven if one.rule != "digest"),
        )
