"""The package as users install it."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
BUILTIN = "conformance/builtin/"


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_install_imports_nothing_from_the_checkout(installed, tmp_path):
    script = "import conformance, impl_python; print(conformance.__file__); print(impl_python.__file__)"
    places = run(installed / "python", "-c", script, cwd=tmp_path).splitlines()
    assert [Path(place).is_relative_to(installed.parent) for place in places] == [True, True]


def test_the_wheel_holds_the_project_and_no_litter(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        bundle = archive.read(BUILTIN + "impl_ts/dist/adapter.mjs")
    tracked = run("git", "ls-files", "-z", cwd=ROOT).split("\0")
    packages = {name for name in tracked if name.startswith(("conformance/", "impl_python/"))}
    copies = {BUILTIN + name for name in tracked if name.startswith(("spec/", "vectors/", "impl_python/"))}
    assert (packages | copies) - names == set()
    assert [name for name in names if "__pycache__" in name or "node_modules" in name] == []
    assert bundle == (ROOT / "impl_ts/dist/adapter.mjs").read_bytes()


def test_the_builtin_project_has_nothing_to_build(wheel):
    with zipfile.ZipFile(wheel) as archive:
        project = tomllib.loads(archive.read(BUILTIN + "conformance.toml").decode())
    builds = {name: entry.get("build") for name, entry in project["implementations"].items()}
    assert builds == {"python": None, "typescript": None}


def certify_builtin(scripts, tmp_path, *arguments):
    """Certify from an empty folder, with nothing but `node` on the PATH."""
    node = Path(shutil.which("node"))
    (tmp_path / "path").mkdir()
    (tmp_path / "path" / node.name).symlink_to(node)
    (tmp_path / "任意 folder").mkdir()
    command = [scripts / "conformance", "certify", "--builtin", "--json", "-", *arguments]
    report = json.loads(
        run(*command, cwd=tmp_path / "任意 folder", env=os.environ | {"PATH": str(tmp_path / "path")})
    )
    return {(result["implementation"], result["suite"], result["status"]) for result in report["results"]}


@pytest.mark.e2e
def test_the_wheel_certifies_with_only_node_and_is_not_written_to(installed, tmp_path):
    [builtin] = installed.parent.glob("**/conformance/builtin")
    before = {path: path.stat().st_mtime_ns for path in builtin.rglob("*")}
    results = certify_builtin(installed, tmp_path, "--suite", "rng")
    assert results == {("python", "rng", "passed"), ("typescript", "rng", "passed")}
    assert {path: path.stat().st_mtime_ns for path in builtin.rglob("*")} == before


def install_from_git(folder, *pins):
    """The last commit, with its dependencies from the registries: what is declared must be enough."""
    run(sys.executable, "-m", "venv", folder)
    scripts = folder / ("Scripts" if os.name == "nt" else "bin")
    run(scripts / "python", "-m", "pip", "install", f"git+{ROOT.as_uri()}", *pins)
    return scripts


@pytest.mark.install
def test_an_install_from_git_certifies_every_suite(tmp_path):
    suites = [folder.name for folder in (ROOT / "vectors").iterdir() if folder.is_dir()]
    expected = {(name, suite, "passed") for name in ("python", "typescript") for suite in suites}
    assert certify_builtin(install_from_git(tmp_path / "env"), tmp_path) == expected


@pytest.mark.install
def test_the_oldest_dependencies_explain_a_failure(tmp_path):
    """Some of them are imported only once there is a difference to show, so a green run proves too little."""
    floors = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    conformance = install_from_git(tmp_path / "env", *(f.replace(">=", "==") for f in floors)) / "conformance"
    run(conformance, "init", "game", cwd=tmp_path)
    port = tmp_path / "game/javascript/pig.mjs"
    port.write_text(port.read_text().replace("die > 1", "die > 2"))
    (tmp_path / "game/a.jsonl").write_text('{"hand": ["ace", "two", "three", "four"]}')
    (tmp_path / "game/b.jsonl").write_text('{"hand": ["two", "three", "four", "five", "six"]}')
    for words, paths in ((["certify"], "/pot"), (["diff", "a.jsonl", "b.jsonl"], "/hand/0")):
        command = [conformance, *words, "--json", "-", "--html", "report.html"]
        done = subprocess.run(command, cwd=tmp_path / "game", capture_output=True, encoding="utf-8")
        assert done.returncode == 1, done.stderr
        assert paths in json.loads(done.stdout)["failures"][0]["paths"]
