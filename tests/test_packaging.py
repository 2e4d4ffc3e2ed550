"""The package as users install it."""

import subprocess
import tomllib
import zipfile
from pathlib import Path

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
