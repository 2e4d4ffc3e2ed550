"""Reads a project: `conformance.toml`, and the suites beside it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..core.account import Excuses
from ..core.errors import InputError, unknown_name, within
from ..core.files import read_toml, shown
from ..core.schemas import builtin_root, format_schema
from ..core.values import Json
from .addresses import LOOPBACK, Address
from .implementation import Implementation, Role
from .suite import SCHEMA_FILES, Suite

PROJECT_FILE = "conformance.toml"
BUILTIN_REFERENCE = "builtin"
_DESCRIBED = "docs/project.md describes this file."


@dataclass(frozen=True)
class Project:
    """The implementations and suites that one `conformance.toml` describes."""

    root: Path
    reference: str
    implementations: Mapping[str, Implementation]
    suites: Mapping[str, Suite]
    builtin: bool = False
    excuses: Excuses = field(default_factory=dict)

    @property
    def scratch(self) -> Path:
        """Where failures and caches are kept: never inside the installed package."""
        return (Path.cwd() if self.builtin else self.root) / ".conformance"

    @property
    def own_suites(self) -> list[str]:
        """The names of the suites under the project's `spec/`, without the included ones."""
        return sorted(name for name, suite in self.suites.items() if not suite.included)

    @property
    def own_implementations(self) -> list[str]:
        """The names of the implementations in its `conformance.toml`."""
        return [name for name, one in self.implementations.items() if one.role is Role.REGISTERED]

    def name_of(self, file: Path) -> str:
        """What an excuse calls a file: its path from the project's folder, wherever the command is run."""
        path = Path(os.path.realpath(file.parent), file.name)
        return (path.relative_to(self.root) if path.is_relative_to(self.root) else path).as_posix()

    def suite(self, name: str) -> Suite:
        """The suite of this name. An unknown name raises `InputError`."""
        if name not in self.suites:
            raise unknown_name("suite", name, self.suites)
        return self.suites[name]

    def implementation(self, name: str) -> Implementation:
        """The implementation of this name. An unknown name raises `InputError`."""
        if name not in self.implementations:
            raise unknown_name("implementation", name, self.implementations)
        return self.implementations[name]


def find_project(folder: Path | None = None) -> Project:
    """The project in `folder` or, without one, in the current folder or the nearest parent."""
    return _load(project_root(folder))


def project_root(folder: Path | None) -> Path:
    """The folder of the project that `find_project` would read."""
    if folder is not None and folder.name == PROJECT_FILE:
        folder = folder.parent
    start = (folder or Path.cwd()).resolve()
    for candidate in (start,) if folder else (start, *start.parents):
        if (candidate / PROJECT_FILE).is_file():
            return candidate
    raise InputError(
        f"there is no {PROJECT_FILE} in {start}" + ("" if folder else " or any folder above it"),
        "Start a project with `conformance init DIR`, name one with --project DIR, "
        "or use the built-in one with --builtin.",
    )


def builtin_project() -> Project:
    """The installed copy of this repository's project."""
    project = _load(builtin_root())
    return replace(
        project,
        builtin=True,
        implementations={name: replace(one, read_only=True) for name, one in project.implementations.items()},
        suites={name: replace(suite, read_only=True) for name, suite in project.suites.items()},
    )


def read_settings(root: Path) -> dict[str, Json]:
    """The project file's contents. They fit its schema, but may not yet make a project that can be run."""
    fields = read_toml(root / PROJECT_FILE)
    format_schema("project").require(fields, shown(root / PROJECT_FILE), _DESCRIBED)
    return fields


def _load(root: Path) -> Project:
    fields, folders = read_settings(root), _suite_folders(root)
    with within(shown(root / PROJECT_FILE)):
        return _project(root, fields, folders)


def _project(root: Path, fields: dict[str, Json], folders: list[Path]) -> Project:
    tables, reference = fields.get("implementations"), fields.get("reference", "")
    if not tables:
        raise InputError("has no implementations", "Add one with `conformance new LANGUAGE DIR`.")
    implementations = {name: _implementation(name, table, root) for name, table in tables.items()}
    _require_own_addresses(implementations)
    suites = {folder.name: Suite(folder, root / "vectors" / folder.name, reference) for folder in folders}
    project = Project(root, reference, implementations, suites, excuses=fields.get("excused", {}))
    if "reference" in fields:
        project.implementation(reference).require_fit_for_reference()
    elif suites:
        raise InputError("no reference is named", 'Add reference = "NAME" above the first table.')
    if included := tuple(fields.get("include", ())):
        project = _including(project, included)
    for implementation in implementations.values():
        for name in implementation.suites or ():
            project.suite(name)
    known = _known_differences(project, tables)
    replayers = frozenset(name for name, one in project.implementations.items() if one.replays_chance)
    suites = {
        name: replace(suite, known_differences=known[name], replayers=replayers)
        for name, suite in project.suites.items()
    }
    return replace(project, suites=suites)


def _implementation(name: str, table: Json, root: Path) -> Implementation:
    address = Address.parse(str(table["connect"])) if "connect" in table else None
    if not table.keys() & {"command", "connect", "browser"}:
        raise InputError(f"{name} needs a `command`, `connect` or `browser`", _DESCRIBED)
    if address and "browser" in table:
        raise InputError(f"{name} cannot have both `connect` and `browser`", _DESCRIBED)
    if "command" not in table and address and address.port == 0:
        hint = "Give the port that it listens on, or a `command` that the harness can start on any free port."
        raise InputError(f"{name} cannot be reached at port 0", hint)
    return Implementation(
        name,
        tuple(table.get("command", ())),
        root,
        build=tuple(table.get("build", ())),
        cwd=table.get("cwd", "."),
        env={variable: str(value) for variable, value in table.get("env", {}).items()},
        connect=address,
        browser=table.get("browser", ""),
        module=table.get("module", ""),
        suites=tuple(table["suites"]) if "suites" in table else None,
        optional=table.get("optional", False),
        requires=tuple(table.get("requires", ())),
        sources=tuple(table.get("sources", ())),
        known_failures=table.get("known-failures", {}),
        replays_chance=table.get("chance") == "replay",
    )


def _require_own_addresses(implementations: Mapping[str, Implementation]) -> None:
    """Refuse two names for one listening program, which would always agree."""
    owners: dict[Address, str] = {}
    for name, one in implementations.items():
        if one.connect and one.connect.port:
            address = one.connect._replace(host=one.connect.host.replace("localhost", LOOPBACK))
            if (owner := owners.setdefault(address, name)) != name:
                hint = "Give each a port of its own, or port 0 if the harness starts it."
                raise InputError(f"{owner} and {name} are both at {address}", hint)


def _known_differences(project: Project, tables: Json) -> dict[str, dict[str, dict[str, str]]]:
    """By suite, implementation and path, the reason for each."""
    known: dict[str, dict[str, dict[str, str]]] = {suite: {} for suite in project.suites}
    for name, table in tables.items():
        for entry, reason in table.get("known-differences", {}).items():
            suite, slash, path = entry.partition("/")
            if name == project.suite(suite).reference:
                hint = (
                    "Give them to the implementations that differ from it, or ignore the path in suite.toml."
                )
                raise InputError(f"the reference, {name}, cannot have known differences", hint)
            if not project.implementation(name).lists(suite):
                raise InputError(f"{name} has a known difference, {entry!r}, in a suite that it does not run")
            known[suite].setdefault(name, {})[slash + path] = reason
    return known


def _suite_folders(root: Path) -> list[Path]:
    folders = sorted({path.parent for name in SCHEMA_FILES for path in root.glob(f"spec/*/{name}")})
    for folder in folders:
        # Passing over a suite with a misnamed file would leave it unchecked in a green run.
        if missing := [name for name in SCHEMA_FILES if not (folder / name).is_file()]:
            hint = f"A suite needs {', '.join(SCHEMA_FILES)}."
            raise InputError(f"{shown(folder)} has no {' or '.join(missing)}", hint)
    return folders


def _including(project: Project, names: tuple[str, ...]) -> Project:
    builtin = builtin_project()
    if clashes := project.suites.keys() & names:
        raise InputError(f"the suite {min(clashes)!r} is both included and under spec/", "Keep one of them.")
    if BUILTIN_REFERENCE in project.implementations:
        raise InputError(
            f"the name {BUILTIN_REFERENCE!r} is the included suites' reference", "Choose another."
        )
    reference = replace(
        builtin.implementation(builtin.reference), name=BUILTIN_REFERENCE, suites=names, role=Role.INCLUDED
    )
    included = {
        name: replace(builtin.suite(name), reference=BUILTIN_REFERENCE, included=True) for name in names
    }
    return replace(
        project,
        implementations={**project.implementations, BUILTIN_REFERENCE: reference},
        suites={**project.suites, **included},
    )
