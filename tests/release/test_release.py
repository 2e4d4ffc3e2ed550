"""What users stored and wrote with a released version keeps working.

Each folder here is named for a release, which made its files. Never edit or regenerate them.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/conformance.toml"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def project(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "project")


def python(project, *words):
    return subprocess.run([sys.executable, *words], cwd=project, capture_output=True, encoding="utf-8")


def report_of(project, *words, status=0):
    run = python(project, "-m", "conformance", *words, "--json", "-")
    assert run.returncode == status, run.stderr
    return json.loads(run.stdout)


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def plant_fault(project):
    edit(project / "javascript/pig.mjs", ">= config.target", "> config.target")


def test_the_project_certifies_and_its_vectors_have_not_drifted(project):
    assert report_of(project, "certify", "--suite", "pig")["cases"] > 200
    assert report_of(project, "vectors", "--check", "--suite", "pig")["cases"] == 5


def test_a_copy_of_the_python_adapter_library_still_serves_a_reference(project):
    edit(project / "python/main.py", "conformance.adapter", "released_adapter")
    plant_fault(project)
    [failure] = report_of(project, "fuzz", "--suite", "pig", "--cases", "300", "--seed", "1", status=1)[
        "failures"
    ]
    assert failure["paths"] == ["/winner"]


def test_the_saved_failure_replays_with_the_cause_from_its_hook(project):
    words = ("-m", "conformance", "replay", "failure.json", "--impl", "javascript")
    assert python(project, *words).returncode == 0
    plant_fault(project)
    run = python(project, *words)
    assert run.returncode == 1
    assert "The target is judged another way" in run.stdout


def test_the_invariants_and_moves_hooks_are_used(project):
    assert report_of(project, "explore", "failure.json", "--depth", "4")["transitions"] > 4
    edit(project / "spec/pig/invariants.py", '"pot"] == 1', '"pot"] > 1')
    failures = report_of(project, "fuzz", "--suite", "pig", "--cases", "50", status=1)["failures"]
    assert [failure["kind"] for failure in failures] == ["invariant"]


def test_the_shards_merge(project):
    merged = report_of(project, "merge", "reports/shard-1.json", "reports/shard-2.json")
    assert (merged["complete"], merged["cases"]) == (True, 200)


@pytest.mark.parametrize("faulty", [False, True])
def test_the_program_on_the_python_api_runs(project, faulty):
    if faulty:
        plant_fault(project)
    run = python(project, "program.py")
    assert [json.loads(line) for line in run.stdout.splitlines()] == [
        {
            "ok": [not faulty, not faulty, True],
            "played": True,
            "results": [[name, "pig", "failed" if faulty else "passed", True]],
            "failures": [["pig", "divergence", "state", ["/winner"], "target", True]] * faulty,
        }
        for name in ("javascript", "adapter")
    ], run.stderr
