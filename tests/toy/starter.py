"""The fixture `starter`: the project of `conformance init`, on the adapter libraries, with a short fuzz."""

import pytest

from tests.bindings.studio import conformance


def _make(folder):
    conformance(folder.parent, "init", folder.name)
    (folder / "spec/pig/suite.toml").write_text(
        "fuzz.cases = 40\nvectors.generated = 20\nvectors.search = 2000\n"
    )
    conformance(folder, "vectors", "--redraw")


@pytest.fixture
def starter(open_project, made_once):
    return open_project(made_once("starter-for-code", _make))
