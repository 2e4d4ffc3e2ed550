"""Adds a binding in another language to a project."""

import json
import os
import re
import tomllib
from pathlib import Path

from ..core.errors import InputError, unknown_name
from ..core.files import read_text, read_toml, shown, write_together
from ..project.project import BUILTIN_REFERENCE, PROJECT_FILE, Project
from ..scaffold.template import TEMPLATES, new_files

_REGISTRATIONS = read_toml(TEMPLATES / "languages.toml")
LANGUAGES = tuple(_REGISTRATIONS["languages"])
SUITES = tuple(_REGISTRATIONS["suites"])


def add_binding(project: Project, language: str, folder: Path) -> str:
    """Write a binding and register it, or do neither. Returns its name, which is the folder's."""
    if language not in LANGUAGES:
        raise unknown_name("language", language, LANGUAGES)
    folder = folder.resolve()
    texts = new_files(language, folder)
    _check_name(project, folder.name)
    if missing := [suite for suite in SUITES if suite not in project.suites]:
        raise InputError(
            f"a new binding starts on suites that this project lacks: {', '.join(missing)}",
            f"Put include = {json.dumps(missing)} above the first table of {PROJECT_FILE}, or add them to "
            "the list there. Give `suites` to each implementation that does not offer them.",
        )
    project_file = (project.root / PROJECT_FILE).resolve()
    table = _table(language, folder.name, _path_from(project.root, folder))
    write_together(texts | {project_file: _appended(project_file, table)})
    return folder.name


def _check_name(project: Project, name: str) -> None:
    hint = "A binding is registered under its folder's name: choose another folder."
    if name in (*project.implementations, BUILTIN_REFERENCE):
        raise InputError(f"the implementation name {name!r} is taken", hint)
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]*", name):
        raise InputError(f"the name {name!r} must be ASCII letters and digits, then also _ . or -", hint)


def _path_from(root: Path, folder: Path) -> str:
    if folder.anchor != root.anchor:  # Another Windows drive has no relative path.
        return folder.as_posix()
    path = Path(os.path.relpath(folder, root)).as_posix()
    return f"./{path}" if path.startswith("-") else path


def _table(language: str, name: str, path: str) -> str:
    fields = _REGISTRATIONS["languages"][language] | {"suites": SUITES, "sources": ["{folder}"]}
    # These JSON values are also TOML.
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in fields.items())
    key = json.dumps(name) if "." in name else name
    return f"[implementations.{key}]\n" + lines.replace(
        "{folder}", json.dumps(path, ensure_ascii=False)[1:-1]
    )


def _appended(project_file: Path, table: str) -> str:
    """The file's text with a table added, keeping its comments, layout and line ends."""
    text = f"{read_text(project_file).rstrip()}\n\n{table}"
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = "Write each implementation as a table of its own: [implementations.NAME]."
        raise InputError(f"{shown(project_file)}: a table cannot be added to it: {error}", hint) from None
    return text.replace("\n", "\r\n") if b"\r" in project_file.read_bytes() else text
