"""The GitHub Actions workflow of a project, which sets up the toolchains that its implementations need."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from importlib.metadata import distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from ..core.files import read_text, read_toml
from .repository import path_from, repository_root
from .template import TEMPLATES

_TOOLCHAINS = read_toml(TEMPLATES / "toolchains.toml")
_PLACE_FOR_STEPS = re.compile(r"^( *)# `conformance new` adds", re.MULTILINE)


def workflow_path(project_root: Path) -> Path:
    """Where a project's workflow goes: at the top of its repository, which may hold several projects."""
    top = repository_root(project_root) or project_root
    first = top / ".github/workflows/conformance.yml"
    if top == project_root:
        return first
    second = first.with_stem("-".join(("conformance", *project_root.relative_to(top).parts)))
    taken = first.is_file() and _working_directory(project_root) not in read_text(first)
    return second if taken or second.exists() else first


def new_workflow(project_root: Path, implementations: Iterable[Mapping[str, Any]]) -> str:
    """The text of a project's workflow, with the toolchains of these implementations."""
    text = read_text(TEMPLATES / "workflow.yml").replace(
        'working-directory: "."', _working_directory(project_root)
    )
    text = text.replace('CONFORMANCE_SOURCE: ""', f"CONFORMANCE_SOURCE: {json.dumps(_own_source())}")
    for settings in implementations:
        text = with_toolchains(text, settings) or text
    return text


def with_toolchains(workflow: str, settings: Mapping[str, Any]) -> str | None:
    """A workflow with the steps that an implementation needs, or `None` if it has no place for them."""
    programs = {
        *settings.get("build", ())[:1],
        *settings.get("command", ())[:1],
        *settings.get("requires", ()),
    }
    needed = [one for one in _TOOLCHAINS.values() if programs.intersection(one["programs"])]
    steps = "".join(one["step"] for one in needed if one["sign"] not in workflow)
    if not steps:
        return workflow
    if not (place := _PLACE_FOR_STEPS.search(workflow)):
        return None
    return workflow[: place.start()] + textwrap.indent(steps, place[1]) + workflow[place.start() :]


def _own_source() -> str:
    """The git URL and commit that this harness was installed from, or nothing if only this machine has it."""
    records = (one.read_text("direct_url.json") for one in distributions(name="conformance"))
    origin = json.loads(next(records, None) or "{}")
    url = urlsplit(origin.get("url", ""))
    if origin.get("vcs_info", {}).get("vcs") != "git" or url.scheme == "file":
        return ""
    if url.username != "git" or url.password:  # Any other name may be a token.
        url = url._replace(netloc=url.netloc.rpartition("@")[2])
    return f"git+{url.geturl()}@{origin['vcs_info']['commit_id']}"


def _working_directory(project_root: Path) -> str:
    path = path_from(repository_root(project_root) or project_root, project_root)
    return f"working-directory: {json.dumps(path, ensure_ascii=False)}"  # A JSON string is also YAML.
