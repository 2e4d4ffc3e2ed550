"""Starts a project, in a new folder or in a repository that is already there."""

import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import InputError
from ..core.files import read_text, shown, write_together
from ..project.project import PROJECT_FILE, find_project, read_settings
from ..scaffold.gymnasium.project import gymnasium_files, with_requirements
from ..scaffold.template import template_files, visible_entries
from ..scaffold.workflow import new_workflow, workflow_path
from .vectors import regenerate

_DISPENSABLE = (".gitignore", "README.md")
"""A new project works without its own copies of these."""


@dataclass(frozen=True)
class StartedProject:
    """What starting a project did."""

    sample: bool
    written: list[Path]
    kept: list[Path]
    """Files that would have been written, had they not been there."""


def start_project(folder: Path, *, sample: bool | None = None) -> StartedProject:
    """Write whichever of a project's files are missing, or none of them.

    Unless told otherwise, a folder gets the sample game only if it is not in use.
    """
    folder = folder.resolve()
    if sample is None:
        sample = not visible_entries(folder)
    texts = _with_vectors(folder) if sample else template_files("bare", folder)
    return _write_missing(texts | {workflow_path(folder): _workflow(folder, texts)}, sample=sample)


def start_gymnasium_project(folder: Path, environment_id: str) -> StartedProject:
    """Write a project whose reference is a Gymnasium environment, or nothing."""
    folder = folder.resolve()
    texts = gymnasium_files(environment_id, folder)
    if taken := _first_taken(texts):
        hint = f"Name a folder other than {shown(folder)}. It may lie inside your repository."
        raise InputError(f"{shown(taken)} already exists, and the new project needs its own", hint)
    texts[workflow_path(folder)] = with_requirements(_workflow(folder, texts))
    return _write_missing(texts, sample=False)


def _workflow(folder: Path, texts: dict[Path, str]) -> str:
    project_file = folder / PROJECT_FILE
    settings = read_settings(folder) if project_file.exists() else tomllib.loads(texts[project_file])
    return new_workflow(folder, settings.get("implementations", {}).values())


def _write_missing(texts: dict[Path, str], *, sample: bool) -> StartedProject:
    kept = [path for path in texts if os.path.lexists(path)]
    missing = {path: text for path, text in texts.items() if path not in kept}
    write_together(missing)
    return StartedProject(sample, list(missing), kept)


def _with_vectors(folder: Path) -> dict[Path, str]:
    """The sample's files. Its vectors are recorded and not shipped, so that they are in today's format."""
    texts = template_files("project", folder)
    recorded = {folder / "vectors" / path.parent.name for path in texts if path.match("spec/*/*")}
    if taken := _first_taken([*texts, *recorded]):
        hint = f"Leave it out with --no-sample, or give it a folder other than {shown(folder)}."
        raise InputError(f"{shown(taken)} already exists, and the sample game needs its own", hint)
    with TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch)
        write_together(template_files("project", draft))
        if failures := regenerate(find_project(draft)).failures:
            message = f"no project was started, because its reference {failures[0].message}"
            raise InputError(message, failures[0].stderr or failures[0].hint)
        vectors = {folder / path.relative_to(draft): read_text(path) for path in draft.glob("vectors/*/*")}
    return texts | vectors


def _first_taken(paths: Iterable[Path]) -> Path | None:
    return next((path for path in paths if os.path.lexists(path) and path.name not in _DISPENSABLE), None)
