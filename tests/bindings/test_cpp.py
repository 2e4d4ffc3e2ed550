"""The C++ binding checks what a compiler's options make of a game."""

import json
from pathlib import Path

import pytest

from tests.bindings.studio import (
    GENERATED_SUITES,
    add_engines,
    certify,
    conformance,
    replace,
    require,
    start_with,
)

pytestmark = pytest.mark.bindings

PROCESSOR = Path("/proc/cpuinfo")


@pytest.mark.skipif(
    not PROCESSOR.exists() or " fma " not in PROCESSOR.read_text(), reason="needs x86 with FMA"
)
def test_fused_arithmetic_fails_a_float_game_until_it_is_switched_off(tmp_path):
    require("cmake", "c++")
    project = tmp_path / "studio"
    start_with("drift", project)
    conformance(project, "new", "cpp", "port")
    add_engines("drift", "cpp", project / "port")
    settings = project / "conformance.toml"
    replace(settings, GENERATED_SUITES, 'suites = ["drift"]\nenv = {CXXFLAGS = "-mfma"}')

    report = json.loads(conformance(project, "certify", "--impl", "port", "--json", "-", status=1))
    assert report["failures"]
    for failure in report["failures"]:
        assert set(failure["paths"]) <= {"/position", "/speed"}
        assert failure["step"] > 0

    replace(settings, "-mfma", "-mfma -ffp-contract=off")
    assert certify(project, "port") == {"drift": "passed"}
