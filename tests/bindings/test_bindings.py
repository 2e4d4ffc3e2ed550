"""Generates, builds and certifies each binding with its real toolchain."""

import shutil
import sys
import tomllib

import pytest

from conformance.scaffold.binding import LANGUAGES
from tests.bindings.conversation import check_capabilities
from tests.bindings.studio import (
    GENERATED_SUITES,
    ROOT,
    add_engines,
    certify,
    conformance,
    replace,
    require,
    start_with,
)

pytestmark = pytest.mark.bindings

FOLDER = "my ports/port"
PROGRAMS = {
    "cpp": ["cmake", "c++"],
    "csharp": ["dotnet"],
    "go": ["go"],
    "java": ["java", "mvn"],
    "lua": ["lua"],
    "python": [],
    "rust": ["cargo"],
    "typescript": ["node", "npm"],
}


@pytest.fixture
def project(made_once, tmp_path):
    """A starter project with the suite tally too. Certified once, so that copies share its drawn cases."""

    def start(folder):
        start_with("tally", folder, "tally", "hidden")
        conformance(folder, "certify", "--impl", "builtin")

    return shutil.copytree(made_once("bindings", start), tmp_path / "studio")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_binding_passes_as_generated_and_takes_a_suite_in_one_place(language, project):
    require(*PROGRAMS[language])
    conformance(project, "new", language, FOLDER)
    assert certify(project, "port") == {"canonical": "passed", "rng": "passed"}

    add_engines("tally", language, project / FOLDER, "tally", "hidden")
    replace(project / "conformance.toml", GENERATED_SUITES, 'suites = ["tally"]')
    assert certify(project, "port") == {"tally": "passed"}

    command = tomllib.loads((project / "conformance.toml").read_text("utf-8"))["implementations"]["port"]
    check_capabilities([word.replace("{python}", sys.executable) for word in command["command"]], project)


def test_a_broken_binding_fails(project):
    require("go")
    conformance(project, "new", "go", FOLDER)
    replace(project / FOLDER / "rng.go", "type minstd int64", "type minstd int32")
    assert certify(project, "port", "--suite", "rng", status=1) == {"rng": "failed"}


def test_the_go_implementation_passes():
    require("go")
    assert certify(ROOT, "go") == {"ashdeck": "passed", "canonical": "passed", "rng": "passed"}


@pytest.mark.parametrize(("ci", "outcome"), [("", pytest.skip.Exception), ("true", pytest.fail.Exception)])
def test_a_missing_toolchain_is_a_skip_but_in_ci_a_failure(ci, outcome, monkeypatch, tmp_path):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises((pytest.skip.Exception, pytest.fail.Exception)) as stopped:
        require("go")
    assert stopped.type is outcome
