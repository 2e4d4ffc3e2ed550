"""The GDScript binding, in whichever Godot is on the PATH."""

import json
import subprocess
import sys

import pytest

from conformance.scaffold.template import TEMPLATES
from tests.bindings.studio import (
    GENERATED_SUITES,
    GODOT,
    add_engines,
    certify,
    conformance,
    replace,
    require,
    start_with,
)

pytestmark = pytest.mark.bindings


def test_a_planted_fault_in_a_godot_project_is_found_and_shrunk(tmp_path):
    require(GODOT)
    project = tmp_path / "studio"
    start_with("drift", project)
    (project / "game").mkdir()
    (project / "game/project.godot").write_text('[application]\n\nconfig/name="Conformance adapter"\n')
    conformance(project, "new", "godot", "game/addons/port")
    add_engines("drift", "godot", project / "game/addons/port")
    replace(project / "conformance.toml", GENERATED_SUITES, 'suites = ["drift"]')
    assert certify(project, "port") == {"drift": "passed"}

    # No single command is enough to reach this speed. Godot 3's `min` would also cut it to a float32.
    limit = '\tif state["speed"] > 40.0:\n\t\tstate["speed"] = 40.0\n\tstate["position"] +='
    replace(project / "game/addons/port/drift.gd", '\tstate["position"] +=', limit)
    report = json.loads(conformance(project, "certify", "--impl", "port", "--json", "-", status=1))
    assert report["failures"]
    for failure in report["failures"]:
        assert "/speed" in failure["paths"]
    assert min(len(one["case"]["commands"]) for one in report["failures"] if one["case"]) == 2


@pytest.mark.parametrize("tool", [["gdtoolkit.linter"], ["gdtoolkit.formatter", "--check"]])
def test_the_scripts_are_clean_by_the_grammar_of_godot_4(tool):
    subprocess.run([sys.executable, "-m", *tool, TEMPLATES / "godot"], check=True)
