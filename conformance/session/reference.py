"""Chooses a run's reference: the usual one, another implementation, or one at a git revision."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from ..core.account import Omission
from ..core.errors import InputError, within
from ..core.values import fingerprint
from ..project.confinement import confined, may_run_todays_program
from ..project.implementation import Implementation, Role
from ..project.project import PROJECT_FILE, Project, find_project
from ..project.revisions import Revision
from ..project.suite import Suite
from ..transport.launcher import Launcher


@dataclass(frozen=True)
class ChosenReference:
    """A project in which the chosen reference is that of every suite that it has."""

    project: Project
    commit: str | None = None
    notes: tuple[str, ...] = ()
    omissions: tuple[Omission, ...] = ()


def choose_reference(
    project: Project, name: str | None, against: str | None, named_suites: Collection[str], launcher: Launcher
) -> ChosenReference:
    """The reference that `--reference` (`name`) and `--against` ask for, built if it is an old one."""
    if against is not None:
        return _at_revision(project, name, against, named_suites, launcher)
    if name is None or name == project.reference:
        return ChosenReference(project)
    reference = project.implementation(name)
    taken = [suite for suite in project.suites if reference.lists(suite) or suite in named_suites]
    return replace(_choice(project, reference, taken, named_suites), notes=(f"The reference is {name}.",))


def _choice(
    project: Project, reference: Implementation, taken: Collection[str], named_suites: Collection[str]
) -> ChosenReference:
    """Make `reference` lead the `taken` suites. Of the rest, included ones keep theirs and others go."""
    reference.require_fit_for_reference()
    wanted = [project.suite(name) for name in named_suites or project.suites]
    lacking = [suite.name for suite in wanted if suite.name not in taken and not suite.included]
    if lacking and (named_suites or not any(suite.name in taken for suite in wanted)):
        names = ", ".join(lacking)
        raise InputError(f"{reference.name} cannot be the reference of {names}, which it does not have")
    suites = {
        name: replace(suite, reference=reference.name) if name in taken else suite
        for name, suite in project.suites.items()
        if name in taken or suite.included
    }
    implementations = {**project.implementations, reference.name: reference}
    remedy = "Name the other suites with --suite."
    omissions = (
        Omission("suites", name, f"{reference.name} does not have the suite {name}.", remedy, suite=name)
        for name in lacking
    )
    return ChosenReference(
        replace(project, implementations=implementations, suites=suites), omissions=tuple(omissions)
    )


def _at_revision(
    project: Project, name: str | None, against: str, named_suites: Collection[str], launcher: Launcher
) -> ChosenReference:
    if project.builtin:
        raise InputError("the built-in project has no revisions", "Use --against in a checkout.")
    revision = Revision.find(project.root, against)
    folder = project.root.relative_to(revision.repository)
    label = revision.short if revision.commit.startswith(against) else f"{against} ({revision.short})"
    with revision.copied(), within(f"at the revision {label}"):
        if not (revision.tree / folder / PROJECT_FILE).is_file():
            hint = "Choose a revision in which the project and its adapters are committed."
            raise InputError(f"there is no {(folder / PROJECT_FILE).as_posix()}", hint)
        then = find_project(revision.tree / folder)
        old = confined(then.implementation(name or then.reference), revision)
        if old.connect and old.connect.port:
            hint = "Choose another with --reference, or give it a `command` and port 0 in `connect`."
            raise InputError(f"{old.name} is whatever listens at {old.connect} today", hint)
        taken = [
            suite
            for suite in then.own_suites
            if suite in project.own_suites and (old.name == then.reference or old.lists(suite))
        ]
        for suite in taken:
            if not named_suites or suite in named_suites:
                _require_same_schemas(then.suites[suite], project.suites[suite])
        revision.once(fingerprint([str(folder), old.name]), lambda: launcher.build(old))
    reference = replace(
        old, name=f"{old.name}@{revision.short}", role=Role.REVISION, build=(), commit=revision.commit
    )
    note = f"The reference is {old.name} as it was at {label}."
    suites = {
        suite: _knowing(project.suites[suite], reference.name, then.suites[suite], old.name)
        for suite in taken
    }
    project = replace(project, suites={**project.suites, **suites})
    choice = replace(_choice(project, reference, taken, named_suites), commit=revision.commit, notes=(note,))
    if not may_run_todays_program(old, revision):
        return choice
    omission = Omission(
        "implementations",
        reference.name,
        f"The command of {reference.name} names no file of that revision, so it may have started today's "
        "program.",
        "Build it into the repository, and start it from there.",
    )
    return replace(choice, omissions=(*choice.omissions, omission))


def _knowing(suite: Suite, name: str, then: Suite, old_name: str) -> Suite:
    """The suite with an old reference's known differences, under the name that it has in this run."""
    known = {name: paths} if (paths := then.known_differences.get(old_name)) else {}
    return replace(suite, known_differences={**suite.known_differences, **known})


def _require_same_schemas(then: Suite, now: Suite) -> None:
    kinds = ("config", "command", "state", "seed")
    if changed := [kind for kind in kinds if getattr(then, kind).hash != getattr(now, kind).hash]:
        files = " and ".join(f"{kind}.schema.json" for kind in changed)
        hint = (
            "The old reference was not written for today's cases or states. "
            "Choose a later revision, or name the other suites with --suite."
        )
        raise InputError(f"the suite {now.name} had another {files}", hint)
