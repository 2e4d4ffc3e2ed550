"""Adds a binding in another language to a project."""

import json
import os
import re
import tomllib
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from ..core.files import read_text, shown, write_together
from ..project.project import BUILTIN_REFERENCE, PROJECT_FILE, read_settings
from ..scaffold.binding import SUITES, Binding
from ..scaffold.hosts import fit_into_host
from ..scaffold.repository import with_line_ends_of
from ..scaffold.template import visible_entries
from ..scaffold.workflow import with_toolchains, workflow_path


def add_binding(root: Path, language: str, folder: Path, name: str) -> list[str]:
    """Write a binding and register it in the project at `root`, or do neither. Returns notes for its user."""
    settings = read_settings(root)
    binding = Binding.standalone(language, folder.resolve(), root)
    fit_into_host(binding)
    _require_room(binding)
    _check_name(name, settings.get("implementations", ()))
    _require_suites(root, settings)
    write_together(binding.files | _registration(binding, name, settings) | _workflow_change(binding))
    return binding.notes


def _require_room(binding: Binding) -> None:
    for path in (*binding.files, *visible_entries(binding.folder)):
        if os.path.lexists(path):
            inside = shown(binding.folder / "adapter")
            hint = f"Name a new or empty folder. It may lie inside your own code, as {inside} does."
            raise InputError(f"{shown(path)} already exists", hint)


def _check_name(name: str, taken: Collection[str]) -> None:
    hint = "Choose another with --name."
    if name in (*taken, BUILTIN_REFERENCE):
        raise InputError(f"the implementation name {name!r} is taken", hint)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name):
        raise InputError(f"the name {name!r} must be ASCII letters and digits, then also _ . or -", hint)


def _require_suites(root: Path, settings: Mapping[str, Any]) -> None:
    included = settings.get("include", ())
    if missing := [one for one in SUITES if one not in included and not (root / "spec" / one).is_dir()]:
        raise InputError(
            f"a new binding starts on suites that this project lacks: {', '.join(missing)}",
            f"Put include = {json.dumps(missing)} above the first table of {PROJECT_FILE}, or add them to "
            "the list there. Give `suites` to each implementation that does not offer them.",
        )


def _registration(binding: Binding, name: str, settings: Mapping[str, Any]) -> dict[Path, str]:
    """The project file with a table added, keeping its comments, layout and line ends."""
    project_file = (binding.project_root / PROJECT_FILE).resolve()
    text = f"{read_text(project_file).rstrip()}\n\n{binding.table(name)}"
    if not settings.get("implementations") and "reference" not in settings:
        text = f"reference = {json.dumps(name)}\n{text}"
        binding.notes.append("As the project's first implementation, it is the reference.")
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = "Write each implementation as a table of its own: [implementations.NAME]."
        raise InputError(f"{shown(project_file)}: a table cannot be added to it: {error}", hint) from None
    return {project_file: with_line_ends_of(project_file, text)}


def _workflow_change(binding: Binding) -> dict[Path, str]:
    path = workflow_path(binding.project_root)
    if not path.is_file():
        return {}
    before = read_text(path)
    after = with_toolchains(before, binding.settings)
    if after is None:
        binding.notes.append(f"Add a step that sets up its toolchain to {shown(path)}.")
    elif after != before:
        binding.notes.append(f"{shown(path)} now sets up its toolchain.")
        return {path: with_line_ends_of(path, after)}
    return {}
