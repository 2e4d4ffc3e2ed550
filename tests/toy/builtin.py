"""The fixture `short_builtin`: the built-in suites with few games, for tests that certify many ports."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = """\
reference = "python"

[implementations.python]
command = ["{python}", "-m", "impl_python", "serve"]
"""


def copy_suite(name, project, games):
    """Copy a built-in suite and all its vectors into a project, where `certify` plays this many games."""
    for top in ("spec", "vectors"):
        shutil.copytree(ROOT / top / name, project / top / name)
    settings = project / "spec" / name / "suite.toml"
    text, count = re.subn(r"(?m)^cases = \d+", f"cases = {games}", settings.read_text("utf-8"))
    assert count == 1
    settings.write_text(text, "utf-8")


def _make(folder):
    for settings in ROOT.glob("spec/*/suite.toml"):
        copy_suite(settings.parent.name, folder, games=16)
    (folder / "conformance.toml").write_text(PROJECT, "utf-8")


@pytest.fixture
def short_builtin(made_once):
    """The project's folder. Tests share it, and so its drawn pools, and must not edit it."""
    return made_once("short-builtin", _make)
