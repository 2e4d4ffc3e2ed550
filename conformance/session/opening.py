"""Opens a session: checks the options, builds and greets the adapters, and decides who runs which suite."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import combinations

from ..core.account import Omission
from ..core.errors import InputError, MissingProgram
from ..project.implementation import Implementation, Role, unregistered_adapter
from ..project.project import Project
from ..project.strays import require_no_strays
from ..project.suite import Suite
from ..transport.channels import channel_to
from ..transport.connection import Connection
from ..transport.launcher import Launcher
from ..transport.protocol import AdapterFault, Hello
from .chance import chance_warnings
from .connector import Connector
from .narrowing import left_out, narrowed
from .reference import choose_reference
from .roster import Assigner, Assignment, Greeting
from .session import Selection, Session


@contextmanager
def open_session(
    project: Project,
    selection: Selection,
    *,
    references_only: bool = False,
    also: Sequence[str] = (),
    needed: Sequence[str] = (),
    keep_started: bool = False,
) -> Iterator[Session]:
    """A session with the subjects, the references and those in `also`. Leaving it ends all of its processes.

    `needed` narrows the run to the suites that a command has input for. Unlike a suite that the user named,
    one of these is not demanded of an implementation whose `suites` leave it out. With `keep_started`,
    the adapters that were greeted are used again, for a command so short that starting is much of it.
    """
    if selection.adapter is not None and selection.implementations:
        raise InputError("--adapter replaces the registered implementations, so it cannot go with --impl")
    if selection.vectors_only and (selection.reference or selection.against):
        raise InputError("--vectors-only starts no reference, so it cannot go with --reference or --against")
    with Launcher(selection.timeouts) as launcher:
        yield _session(project, selection, launcher, references_only, also, needed, keep_started)


def _session(
    project: Project,
    selection: Selection,
    launcher: Launcher,
    references_only: bool,
    also: Sequence[str],
    needed: Sequence[str],
    keep_started: bool,
) -> Session:
    named_suites, selection = selection.suites, replace(selection, suites=needed or selection.suites)
    choice = choose_reference(project, selection.reference, selection.against, selection.suites, launcher)
    # A branch may move, and other machines and later commands must mean the same revision.
    project, selection = choice.project, replace(selection, against=choice.commit)
    selected = _selected_suites(project, selection)
    suites = narrowed(selected, selection.where)
    dropped = sorted({suite.name for suite in selected if not suite.included} - {one.name for one in suites})
    references = {suite.reference: project.implementation(suite.reference) for suite in suites}
    subjects = references if references_only else _subjects(project, selection)
    called = {} if selection.vectors_only else references
    required = {*selection.implementations, *called, *also}

    # The included suites' reference waits until it is known whether anybody takes one of them.
    started = {name: one for name, one in called.items() if one.role is not Role.INCLUDED} | subjects
    started |= {name: project.implementation(name) for name in also if name not in started}
    spares: dict[str, list[Connection]] = {}
    greet = partial(
        _greet,
        connector=Connector(launcher, suites, called),
        builds=selection.builds,
        spares=spares if keep_started else None,
    )
    greetings = greet(started, required if selection.skips else started)
    assigner = Assigner(started | references, greetings, named_suites, selection.implementations)
    roster = {
        suite.name: assigner.assignments(suite, [suite.reference] if references_only else list(subjects))
        for suite in suites
    }
    suites = [suite for suite in suites if _is_wanted(suite, roster[suite.name], selection)]
    led = [suite for suite in suites if suite.reference in called]
    late = {suite.reference: called[suite.reference] for suite in led if suite.reference not in started}
    greetings |= greet(late, late)
    for suite in led:
        [assignment] = assigner.assignments(suite, [suite.reference]).values()
        if assignment is not Assignment.RUNS and Assignment.RUNS in roster[suite.name].values():
            roster[suite.name][suite.reference] = assignment  # Not a subject, but its failure stops theirs.
    left_undone = [] if selection.vectors_only else _checks_left_out(started | late, greetings, launcher)
    implementations = started | late | {suite.reference: references[suite.reference] for suite in suites}
    return Session(
        project,
        selection,
        launcher,
        suites,
        list(subjects),
        implementations,
        greetings,
        roster,
        choice.notes,
        (*left_undone, *chance_warnings(project, roster, greetings)),
        (
            *choice.omissions,
            *_twins(suites, roster, implementations),
            *left_out(selection.where, dropped, vectors_only=selection.vectors_only),
        ),
        spares,
    )


def _twins(
    suites: Iterable[Suite],
    roster: Mapping[str, Mapping[str, Assignment]],
    implementations: Mapping[str, Implementation],
) -> Iterator[Omission]:
    """An omission for each implementation with the same command as another, whose own code never runs."""
    for suite in suites:
        running = (name for name, assignment in roster[suite.name].items() if assignment is Assignment.RUNS)
        group = [implementations[name] for name in dict.fromkeys([suite.reference, *running])]
        for original, copy in combinations(group, 2):
            if copy.role is Role.REGISTERED and copy.starts_as(original):
                yield Omission(
                    "implementations",
                    copy.name,
                    f"{copy.name} is started exactly as {original.name} is, so its own program never ran.",
                    "Mend its `command` in conformance.toml.",
                    implementation=copy.name,
                )


def _checks_left_out(
    implementations: Mapping[str, Implementation], greetings: Mapping[str, Greeting], launcher: Launcher
) -> list[str]:
    return [
        f"{name} cannot be restarted, so these checks were left out for it: the same result in a fresh "
        "process, a saved game restored in a fresh process, and another locale."
        for name, implementation in implementations.items()
        if isinstance(greetings[name], Hello) and not channel_to(implementation, launcher).restartable
    ]


def _selected_suites(project: Project, selection: Selection) -> list[Suite]:
    suites = [project.suite(name) for name in dict.fromkeys(selection.suites or sorted(project.suites))]
    if not suites:
        hint = "A suite is a folder under spec/ with three schemas, or a name in `include`."
        raise InputError(f"the project in {project.root} has no suite", hint)
    for suite in suites:
        _ = suite.hash  # Reads the schemas, so that a broken one is reported before anything is built.
        require_no_strays(suite.folder)
    return suites


def _subjects(project: Project, selection: Selection) -> dict[str, Implementation]:
    if selection.adapter is None:
        spared = project.reference if selection.vectors_only else None
        names = selection.implementations or [name for name in project.own_implementations if name != spared]
        if not names:
            hint = "Register one in conformance.toml, or name one with --adapter."
            raise InputError("the project has no port to run on the vectors", hint)
        return {name: project.implementation(name) for name in names}
    adapter = unregistered_adapter(selection.adapter)
    while adapter.name in project.implementations:
        adapter = replace(adapter, name=f"{adapter.name}+")
    return {adapter.name: adapter}


def _is_wanted(suite: Suite, assignments: Mapping[str, Assignment], selection: Selection) -> bool:
    """Whether to run a suite. An included one is run only if an implementation of the project takes it."""
    if (
        not suite.included
        or selection.adapter is not None
        or set(assignments.values()) - {Assignment.EXCUSED}
    ):
        return True
    if suite.name in selection.suites:
        hint = "Add it to an implementation's `suites`, or start a binding on it with `conformance new`."
        raise InputError(f"none of the implementations takes the included suite {suite.name}", hint)
    return False


def _greet(
    implementations: Mapping[str, Implementation],
    required: Collection[str],
    connector: Connector,
    builds: bool,
    spares: dict[str, list[Connection]] | None,
) -> dict[str, Greeting]:
    """Build and start each one. Only an optional one that is not `required` may lack its toolchain.

    With `spares`, an adapter is left running and put there, if it can run beside others of its kind.
    """

    def greet(implementation: Implementation) -> Greeting:
        try:
            connector.launcher.build(implementation, skip=not builds)
            connection = connector.connect(implementation)
            hello, channel = connection.hello(), connection.channel
            if spares is not None and channel.restartable and not channel.exclusive:
                spares[implementation.name] = [connection]
            else:
                connection.close(politely=True)
            return hello
        except AdapterFault as fault:
            return fault
        except MissingProgram as missing:
            if implementation.optional and implementation.name not in required:
                return missing
            raise

    pool = ThreadPoolExecutor(max_workers=4)
    try:
        return dict(zip(implementations, pool.map(greet, implementations.values()), strict=True))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
