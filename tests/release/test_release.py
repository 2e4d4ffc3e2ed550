"""What users stored and wrote with a released version keeps working.

Each folder here is named for a release, which made its files. Never edit or regenerate them.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from conformance.corpus.reports import read_report

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/conformance.toml"))
PIG = ("--suite", "pig", "--impl", "javascript")
ONE_JOB = ("--jobs", "1")


def made_by(release):
    return pytest.mark.parametrize("project", [release], indirect=True)


@pytest.fixture(params=RELEASES)
def project(request, tmp_path):
    return shutil.copytree(HERE / request.param, tmp_path / "project")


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


@pytest.mark.e2e
def test_the_project_certifies_and_its_vectors_have_not_drifted(project):
    stored = [json.loads(path.read_bytes())["vectors"] for path in project.glob("vectors/*/*.json")]
    assert report_of(project, "certify", *PIG, *ONE_JOB)["cases"] > 200
    assert report_of(project, "vectors", "--check")["cases"] == sum(map(len, stored))


@pytest.mark.e2e
def test_a_copy_of_the_python_adapter_library_still_serves_a_reference(project):
    edit(project / "python/main.py", "conformance.adapter", "released_adapter")
    plant_fault(project)
    words = "fuzz", *PIG, *ONE_JOB, "--cases", "300", "--seed", "1"
    [failure] = report_of(project, *words, status=1)["failures"]
    assert failure["paths"] == ["/winner"]


def test_the_saved_failure_replays_with_the_cause_from_its_hook(project):
    words = ("-m", "conformance", "replay", "failure.json", "--impl", "javascript")
    assert python(project, *words).returncode == 0
    plant_fault(project)
    run = python(project, *words)
    assert run.returncode == 1
    assert "The target is judged another way" in run.stdout


@pytest.mark.e2e
@made_by("a0fbbcc")
def test_the_invariants_and_moves_hooks_are_used(project):
    assert report_of(project, "explore", "failure.json", "--depth", "4", *ONE_JOB)["transitions"] > 4
    edit(project / "spec/pig/invariants.py", '"pot"] == 1', '"pot"] > 1')
    failures = report_of(project, "fuzz", *PIG, *ONE_JOB, "--cases", "50", status=1)["failures"]
    assert [failure["kind"] for failure in failures] == ["invariant"]


def test_the_shards_merge(project):
    merged = report_of(project, "merge", "reports/shard-1.json", "reports/shard-2.json")
    assert (merged["complete"], merged["cases"]) == (True, 200)


@pytest.mark.parametrize(
    "path", sorted(HERE.glob("*/reports/*.json")), ids=lambda path: f"{path.parts[-3]}-{path.stem}"
)
def test_a_report_is_read_whole(path):
    def kept(stored, written):
        if isinstance(stored, dict):
            return {key: kept(stored[key], written[key]) for key in stored.keys() & written.keys()}
        if isinstance(stored, list) and len(stored) == len(written):
            return list(map(kept, stored, written))
        return written

    stored = json.loads(path.read_bytes())
    assert kept(stored, read_report(path).to_json()) == stored


@made_by("a303476")
def test_the_failure_in_a_page_replays(project):
    (project / "failed.html").write_bytes(gzip.decompress((project / "reports/failed.html.gz").read_bytes()))
    [failure] = read_report(project / "failed.html").failures
    assert failure.case.to_json() == json.loads((project / "failure.json").read_bytes())
    plant_fault(project)
    run = python(project, "-m", "conformance", "replay", "failed.html")
    assert (run.returncode, "/winner" in run.stdout) == (1, True)


@made_by("a303476")
def test_the_settings_of_a_suite_and_of_an_implementation_keep_their_meaning(project):
    report = report_of(project, "certify", "--suite", "meter", *ONE_JOB)
    statuses = {result["implementation"]: result["status"] for result in report["results"]}
    assert statuses == {"python": "passed", "javascript": "passed", "unfinished": "partial", "web": "skipped"}
    assert {one["path"] for one in report["forgiven"]} == {"/label", "/seen", "/share"}
    assert report["ignored"] == {"meter": ["/language", "/calls"]}
    assert report["reach"]["meter"]["goals"]["full"]["reached"]


@made_by("a303476")
def test_the_recordings_are_verified_and_the_shards_of_verify_merge(project):
    words = "verify", "--impl", "javascript", *ONE_JOB
    merged = report_of(project, "merge", "reports/verified-1.json", "reports/verified-2.json")
    assert report_of(project, *words, "recordings")["commands"] == merged["commands"] == 8
    edit(project / "logs/client.jsonl", "1/2", "0/2")
    logged = report_of(
        project, *words, "recordings/own-layout.jsonl", "--client", "logs/client.jsonl", status=1
    )
    assert [failure["tick"] for failure in logged["failures"]] == [2]


def test_the_command_gives_the_version_of_the_package(tmp_path):
    version = tomllib.loads((HERE.parents[1] / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert python(tmp_path, "-m", "conformance", "--version").stdout == f"conformance {version}\n"


@pytest.mark.e2e
@made_by("a0fbbcc")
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
