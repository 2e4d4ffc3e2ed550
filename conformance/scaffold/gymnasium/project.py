"""Fills in the project's template from what the probe says of an environment."""

import json
import os
import re
import subprocess
import sys
from importlib.machinery import PathFinder
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

from ...core.errors import InputError
from ...core.files import read_text
from ...project.project import PROJECT_FILE, builtin_project
from ..repository import path_from
from ..template import template_files

_FIRST_CHECK = re.compile(r"^( *)- run: conformance ", re.MULTILINE)


def gymnasium_files(environment_id: str, folder: Path) -> dict[Path, str]:
    """The text of each file, by where it would be written."""
    templates = template_files("gymnasium", folder)
    try:
        versions = {package: version(package) for package in ("gymnasium", "numpy")}
    except PackageNotFoundError:
        hint = "Install the extra `gymnasium`, or `pip install gymnasium`."
        raise InputError("--gymnasium needs Gymnasium", hint) from None
    home = _module_folder(environment_id, folder)
    environment = _probed(environment_id, home)
    suite = _suite_name(environment["name"])
    values = {"id": environment["id"], "suite": suite, **versions}
    spec = folder / "spec"
    texts = {
        spec / suite / path.name if path.parent.parent == spec else path: Template(text).safe_substitute(
            values
        )
        for path, text in templates.items()
    }
    for name in ("command", "state"):
        text = json.dumps(environment[name], ensure_ascii=False, indent=2)
        texts[spec / suite / f"{name}.schema.json"] = f"{text}\n"
    if home:
        path = json.dumps(path_from(folder, home), ensure_ascii=False)  # A JSON string is also TOML.
        texts[folder / PROJECT_FILE] += f"env = {{ PYTHONPATH = {path} }}\n"
    return texts


def with_requirements(workflow: str) -> str:
    """A new workflow, with the step that installs what the reference needs."""
    step = r"\1- run: python -m pip install -r reference/requirements.txt"
    return _FIRST_CHECK.sub(rf"{step}\n\g<0>", workflow, count=1)


def _module_folder(environment_id: str, folder: Path) -> Path | None:
    """The project's folder or the current one, if it holds the module that the id names."""
    package = environment_id.rpartition(":")[0].partition(".")[0]
    places = (folder, Path.cwd())
    return next((place for place in places if package and PathFinder.find_spec(package, [str(place)])), None)


def _probed(environment_id: str, home: Path | None) -> dict[str, Any]:
    """The probe's answer. It can import just what the adapter will be able to."""
    with TemporaryDirectory(prefix="conformance-") as scratch:
        file = Path(scratch) / "answer.json"
        done = subprocess.run(
            [sys.executable, "-P", "-m", f"{__package__}.probe", environment_id, file],
            env=os.environ | ({"PYTHONPATH": str(home)} if home else {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if not file.exists():
            message = f"Python ended with status {done.returncode} while it made {environment_id!r}"
            raise InputError(message, done.stderr.strip())
        answer: dict[str, Any] = json.loads(read_text(file))
    if "error" in answer:
        raise InputError(answer["error"], answer["hint"])
    return answer


def _suite_name(environment_name: str) -> str:
    """The suite's name, such as `frozen-lake` for `FrozenLake`. A built-in suite's name gets `-env` added."""
    words = re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", environment_name).lower())
    name = "-".join(words) or "env"
    return f"{name}-env" if name in builtin_project().suites else name
