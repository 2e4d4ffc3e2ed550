"""The fixture `starter`: the project of `conformance init`, on the adapter libraries, with a short fuzz."""

import shutil

import pytest

from tests.bindings.studio import conformance
from tests.toy.fixtures import Toy


def _make(folder):
    conformance(folder.parent, "init", folder.name)
    (folder / "spec/pig/suite.toml").write_text(
        "fuzz.cases = 40\nvectors.generated = 20\nvectors.search = 2000\n"
    )
    conformance(folder, "vectors", "--redraw")


@pytest.fixture
def starter(made_once, tmp_path, monkeypatch, capsys):
    root = shutil.copytree(made_once("starter-for-code", _make), tmp_path.resolve() / "my 游戏")
    monkeypatch.chdir(root)
    project = Toy(root, capsys)
    yield project
    project.wait_until(lambda: not project.leftovers())
