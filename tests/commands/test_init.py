import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.commands.init import start_project
from conformance.core.errors import InputError

ROOT = Path(__file__).parents[2]


def conformance(folder, *arguments, **variables):
    command = [sys.executable, "-m", "conformance", *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | variables, capture_output=True, encoding="utf-8"
    )


@pytest.fixture
def project(made_once, tmp_path):
    def start(folder):
        (folder / ".git").mkdir(parents=True)
        start_project(folder)

    return shutil.copytree(made_once("starter", start), tmp_path / "studio")


def test_a_project_has_its_dot_files_and_the_one_adapter_library(project):
    assert ".conformance/" in (project / ".gitignore").read_text()
    assert "conformance certify --no-skips" in (project / ".github/workflows/conformance.yml").read_text()
    assert (project / "javascript/adapter.mjs").read_bytes() == (
        ROOT / "conformance/adapter.mjs"
    ).read_bytes()


def test_the_starters_vectors_catch_a_changed_rule(project):
    engine = project / "python/pig.py"
    engine.write_text(engine.read_text().replace("die > 1", "die > 2"))
    done = conformance(project, "vectors", "--check", "--suite", "pig")
    assert done.returncode == 1
    assert "/pot" in done.stdout


@pytest.mark.e2e
def test_a_binding_without_its_toolchain_is_skipped_visibly_unless_skips_are_forbidden(project):
    assert conformance(project, "new", "rust", "server").returncode == 0
    assert conformance(project, "new", "python", "model").returncode == 0
    certify = ["certify", "--suite", "rng", "--json", "-"]
    only_node = project / "bin"
    only_node.mkdir()
    (only_node / "node").symlink_to(shutil.which("node"))

    done = conformance(project, *certify, PATH=str(only_node))
    assert done.returncode == 0, done.stderr
    results = {result["implementation"]: result for result in json.loads(done.stdout)["results"]}
    assert (results["model"]["status"], results["server"]["status"]) == ("passed", "skipped")
    assert "cargo" in done.stderr

    done = conformance(project, *certify, "--no-skips", PATH=str(only_node))
    assert done.returncode == 2
    assert "cargo" in done.stderr


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_repository_gets_only_what_it_lacks_and_no_sample(tmp_path):
    mine = {"README.md": "mine", ".gitignore": "mine", "notes.txt": "mine"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    done = conformance(tmp_path, "init", ".")
    assert "Add the line .conformance/" in done.stdout
    started = contents(tmp_path)
    assert started.items() > mine.items()
    assert started.keys() - mine.keys() == {"conformance.toml", ".github/workflows/conformance.yml"}

    assert start_project(tmp_path).written == []
    assert contents(tmp_path) == started


def test_a_project_without_implementations_does_not_pass(tmp_path):
    assert conformance(tmp_path, "init", "game", "--no-sample").returncode == 0
    done = conformance(tmp_path / "game", "certify")
    assert done.returncode == 2
    assert "conformance new" in done.stderr


@pytest.mark.parametrize("existing", ["conformance.toml", "python/main.py", "vectors/pig/generated.json"])
def test_a_sample_that_has_no_room_is_not_written_in_part(tmp_path, existing):
    (tmp_path / existing).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / existing).write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        start_project(tmp_path, sample=True)
    assert contents(tmp_path) == {existing: "mine"}


@pytest.mark.parametrize(("folder", "message"), [("file", "is a file"), ("file/game", "cannot be written")])
def test_a_file_in_the_way_is_named(tmp_path, folder, message):
    (tmp_path / "file").write_text("mine")
    done = conformance(tmp_path, "init", folder)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.e2e
def test_a_start_that_fails_leaves_nothing_in_the_way_of_the_next(tmp_path, monkeypatch):
    write = Path.write_bytes

    def fill_the_disk(path, data):
        if path.is_relative_to(tmp_path) and "generated" in path.name:
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        start_project(tmp_path / "game")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.e2e
def test_the_starters_pass_fits_in_8_lines_of_120_columns(project):
    done = conformance(project, "certify", "--jobs", "1")
    lines = done.stdout.splitlines()
    assert (done.returncode, lines[-1].partition(":")[0]) == (0, "Passed")
    assert len(lines) <= 8
    assert max(map(len, lines)) <= 120
