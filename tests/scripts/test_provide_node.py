"""The download is tested against a local mirror, whose `node` only prints its version."""

import io
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import venv
from pathlib import Path

import nodeenv
import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "provide_node.py"
PINNED = runpy.run_path(str(SCRIPT))["PINNED"]

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-ins for Node are shell scripts")


def stand_in(version):
    return f"#!/bin/sh\necho v{version}\n".encode()


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(nodeenv, "src_base_url", str(tmp_path / "mirror"))
    download = Path(nodeenv.get_node_bin_url(PINNED))
    download.parent.mkdir(parents=True)
    with tarfile.open(download, "w:gz") as archive:
        for program in ("node", "npm"):
            entry = tarfile.TarInfo(f"{download.name.removesuffix('.tar.gz')}/bin/{program}")
            entry.size, entry.mode = len(stand_in(PINNED)), 0o755
            archive.addfile(entry, io.BytesIO(stand_in(PINNED)))
    return tmp_path / "mirror"


@pytest.fixture
def provide(tmp_path, mirror):
    def run(programs, *arguments, python=sys.executable):
        (tmp_path / "path").mkdir(exist_ok=True)
        for program, version in programs.items():
            (tmp_path / "path" / program).write_bytes(stand_in(version))
            (tmp_path / "path" / program).chmod(0o755)
        environment = {
            "PATH": os.pathsep.join([str(tmp_path / "env" / "bin"), str(tmp_path / "path")]),
            "NODEJS_ORG_MIRROR": mirror.as_uri(),
            "PYTHONPATH": str(Path(nodeenv.__file__).parent),
        }
        command = [python, SCRIPT, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def version_in(folder):
    return subprocess.check_output([folder / "bin" / "node"], text=True).strip()


def test_a_suitable_node_is_left_alone(provide, tmp_path):
    assert provide({"node": "20.0.0", "npm": "10.0.0"}, "env").returncode == 0
    assert not (tmp_path / "env").exists()


@pytest.mark.parametrize(
    "programs", [{}, {"node": "18.20.0", "npm": "10.0.0"}, {"node": "22.0.0"}], ids=["none", "old", "no npm"]
)
def test_otherwise_the_pinned_node_is_downloaded(provide, tmp_path, programs):
    done = provide(programs, "env")
    assert done.returncode == 0, done.stderr
    assert version_in(tmp_path / "env") == f"v{PINNED}"


def test_a_virtual_environment_gets_its_node_once(provide, tmp_path, mirror):
    venv.create(tmp_path / "env", symlinks=True)
    for _ in range(2):
        done = provide({}, python=tmp_path / "env" / "bin" / "python")
        assert done.returncode == 0, done.stderr
        assert version_in(tmp_path / "env") == f"v{PINNED}"
        shutil.rmtree(mirror, ignore_errors=True)


def test_a_failed_download_says_what_to_do(provide, mirror):
    shutil.rmtree(mirror)
    done = provide({}, "env")
    assert done.returncode == 2
    assert "NODEJS_ORG_MIRROR" in done.stderr
    assert "Traceback" not in done.stderr
