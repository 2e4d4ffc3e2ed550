import gc
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.toy.builtin", "tests.toy.fixtures", "tests.toy.large", "tests.toy.starter"]

ROOT = Path(__file__).parent.parent
LONGEST = {
    "test_bindings",
    "test_chess",
    "test_games",
    "test_packaging",
    "test_parts",
    "test_playback",
    "test_real_games",
    "test_rts",
    "test_tutorials",
}

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """`made_once(name, make)` gives a folder that `make(folder)` filled, once for all of xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base

    def folder_for(name, make):
        folder, done = shared / name, shared / f"{name}.done"
        with FileLock(shared / f"{name}.lock"):
            if not done.exists():
                make(folder)
                done.touch()
        return folder

    return folder_for


@pytest.fixture(scope="session")
def wheel(made_once):
    """The wheel, built from the working tree."""

    def build(folder):
        command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
        subprocess.run(command, cwd=ROOT, check=True)

    return next(made_once("wheel", build).glob("*.whl"))


@pytest.fixture(scope="session")
def installed(made_once, wheel):
    """The folder with `python` and `conformance` in a virtual environment that has the wheel installed.

    Run them outside the checkout. The dependencies are borrowed from the tests' own environment, whose `.pth`
    files are not read, so the checkout cannot be imported by accident.
    """

    def path(kind, folder):
        return Path(sysconfig.get_path(kind, "venv", {"base": folder, "platbase": folder}))

    def install(folder):
        venv.create(folder, symlinks=os.name != "nt")
        pip = [sys.executable, "-m", "pip", "--python", folder]
        subprocess.run([*pip, "install", "--quiet", "--no-deps", "--no-index", wheel], check=True)
        borrowed = [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
        (path("purelib", folder) / "borrowed.pth").write_text("\n".join(borrowed), encoding="utf-8")

    return path("scripts", made_once("installed env", install))


def pytest_collection_finish():
    """Hide the collected tests from the garbage collector, which the harness runs after each batch."""
    gc.freeze()


def pytest_collection_modifyitems(items):
    """Put the longest tests first. Begun last, they would leave the other process idle."""
    items.sort(key=lambda item: item.path.stem not in LONGEST)
