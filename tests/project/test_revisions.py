"""Finding and copying a revision in the kinds of clone that users and their CI have."""

import os
import shutil
import subprocess
import sys
import venv
from dataclasses import replace

import pytest

from conformance.core.errors import InputError
from conformance.project.confinement import confined
from conformance.project.implementation import Implementation
from conformance.project.revisions import Revision
from conformance.transport.environment import environment_of

SETTINGS = """
[user]
name = Tests
email = tests@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
"""


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    (tmp_path / "gitconfig").write_text(SETTINGS)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.delenv("GIT_NO_LAZY_FETCH", raising=False)
    monkeypatch.setattr("conformance.project.revisions.user_cache_path", lambda *_, **__: tmp_path / "cache")


def git(folder, *words):
    return subprocess.check_output(["git", *map(str, words)], cwd=folder, text=True).strip()


def commit(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--message", "A change")
    return git(folder, "rev-parse", "HEAD")


def clone(origin, *options):
    git(origin.parent, "clone", "--quiet", *options, origin.as_uri(), "clone")
    return origin.with_name("clone")


def copy_of(folder, name="HEAD", **settings):
    """The copy's folder, and an implementation that is ready to run there."""
    revision = Revision.find(folder, name)
    with revision.copied():
        old = replace(Implementation("model", ("python", "main.py"), revision.tree), **settings)
        return revision.tree, confined(old, revision)


@pytest.fixture
def origin(tmp_path):
    """Two commits on main, and a third on the branch that is checked out."""
    folder = tmp_path.resolve() / "origin"
    for version in "12":
        commit(folder, {"main.py": version})
    git(folder, "switch", "--quiet", "--create", "feature")
    commit(folder, {"main.py": "3"})
    return folder


@pytest.mark.parametrize("name", ["main", "main~1"])
def test_a_branch_that_only_the_remote_has_is_found(origin, name):
    assert Revision.find(clone(origin), name).commit == git(origin, "rev-parse", name)


def test_a_branch_on_which_the_remotes_differ_is_not_guessed(origin):
    folder = clone(origin)
    git(folder, "remote", "add", "fork", origin)
    git(folder, "update-ref", "refs/remotes/fork/main", "HEAD")
    with pytest.raises(InputError, match="fork/main or origin/main"):
        Revision.find(folder, "main")


@pytest.mark.parametrize(("name", "advice"), [("main", 1), ("v1", 3), ("HEAD~1", 1)])
def test_the_advice_for_a_shallow_clone_fetches_the_revision(origin, name, advice):
    git(origin, "tag", "v1", "main~1")
    folder = clone(origin, "--depth=1")
    with pytest.raises(InputError, match="there is no revision") as refused:
        Revision.find(folder, name)
    git(folder, *refused.value.hint.split("`")[advice].split()[1:])
    assert Revision.find(folder, name).commit == git(origin, "rev-parse", name)


def test_a_blobless_clone_fetches_all_the_files_at_once(origin):
    commit(origin, {f"{number}.txt": f"old {number}" for number in range(8)})
    commit(origin, {f"{number}.txt": f"new {number}" for number in range(8)})
    folder = clone(origin, "--filter=blob:none")
    before = set(folder.glob(".git/objects/pack/*.pack"))
    tree, _ = copy_of(folder, "HEAD~1")
    assert (tree / "7.txt").read_text() == "old 7"
    assert len(set(folder.glob(".git/objects/pack/*.pack")) - before) == 1


@pytest.fixture
def with_submodule(origin):
    commit(origin.with_name("rules"), {"table.txt": "old"})
    git(origin, "submodule", "--quiet", "add", origin.with_name("rules").as_uri(), "the rules")
    commit(origin, {})
    return origin


def test_a_submodule_is_named_while_it_is_empty_and_copied_once_it_is_fetched(with_submodule):
    folder = clone(with_submodule)
    with pytest.raises(InputError, match="the rules is empty"), Revision.find(folder, "HEAD").copied():
        raise InputError("the build failed")
    git(folder, "submodule", "--quiet", "update", "--init")
    assert (copy_of(folder)[0] / "the rules/table.txt").read_text() == "old"


def test_a_submodule_that_has_since_been_removed_is_copied(with_submodule):
    git(with_submodule, "rm", "--quiet", "the rules")
    commit(with_submodule, {})
    assert (copy_of(with_submodule, "HEAD~1")[0] / "the rules/table.txt").read_text() == "old"


def test_a_submodule_that_lacks_the_old_commit_says_how_to_fetch_it(with_submodule):
    commit(with_submodule.with_name("rules"), {"table.txt": "new"})
    git(with_submodule / "the rules", "pull", "--quiet")
    commit(with_submodule, {})
    folder = clone(with_submodule, "--recurse-submodules", "--shallow-submodules")
    with pytest.raises(InputError, match="the submodule the rules lacks") as refused:
        copy_of(folder, "HEAD~1")
    git(folder / "the rules", *refused.value.hint.split("`")[1].split()[1:])
    assert (copy_of(folder, "HEAD~1")[0] / "the rules/table.txt").read_text() == "old"


@pytest.mark.skipif(not shutil.which("git-lfs") and not os.environ.get("CI"), reason="needs git-lfs")
def test_only_the_large_files_that_the_reference_uses_are_downloaded(origin):
    git(origin, "lfs", "install", "--skip-repo")
    git(origin, "lfs", "track", "*.bin")
    names = ["art/intro.bin", "data/loot table.bin", "maps/1.bin"]
    commit(origin, {"main.py": "open('data/loot table.bin')", **{name: f"old {name}" for name in names}})
    commit(origin, {name: f"new {name}" for name in names})
    folder = clone(origin)

    def whole(**settings):
        tree, _ = copy_of(folder, "HEAD~1", **settings)
        return [name for name in names if (tree / name).read_text() == f"old {name}"]

    origin.rename(origin.with_name("offline"))
    with pytest.raises(InputError, match="loot table"):
        whole()
    origin.with_name("offline").rename(origin)
    assert whole() == names[1:2]
    assert whole(sources=("maps",)) == names[1:]
    assert len(list(folder.glob(".git/lfs/objects/*/*/*"))) == 5
    git(folder, "lfs", "fetch", "origin", git(folder, "rev-parse", "HEAD~1"))
    assert whole() == names


def test_variables_that_name_the_repository_lead_to_the_copy(origin, monkeypatch):
    commit(origin, {"server/main.py": ""})
    for name in ("PWD", "GITHUB_WORKSPACE", "HOME"):
        monkeypatch.setenv(name, str(origin))
    monkeypatch.setenv("NODE_PATH", str(origin / "built"))
    monkeypatch.setenv("CARGO_HOME", str(origin / ".cargo"))
    tree, old = copy_of(origin, cwd="server")
    found = environment_of(old, {})
    assert (found["PWD"], found["GITHUB_WORKSPACE"]) == (str(tree / "server"), str(tree))
    assert found["NODE_PATH"].split(os.pathsep)[0] == str(tree / "built")
    assert (found["HOME"], found["CARGO_HOME"]) == (str(origin), str(origin / ".cargo"))


@pytest.mark.skipif(os.name == "nt", reason="a virtual environment has other folders there")
def test_todays_virtual_environment_runs_the_old_code_of_a_package_that_is_installed_in_it(origin):
    commit(origin, {"src/rules.py": "print('old')", "main.py": "import rules"})
    (origin / "src/rules.py").write_text("print('new')")
    venv.create(origin / ".venv", symlinks=True)
    packages = origin / ".venv/lib/python{}.{}/site-packages".format(*sys.version_info)
    (packages / "rules.pth").write_text(str(origin / "src"))
    (packages / "rules-1.dist-info").mkdir()
    record = f'{{"url": "{origin.as_uri()}", "dir_info": {{"editable": true}}}}'
    (packages / "rules-1.dist-info/direct_url.json").write_text(record)
    tree, old = copy_of(origin, command=(".venv/bin/python", "main.py"))
    assert subprocess.check_output(old.command, cwd=tree, env=environment_of(old, {}), text=True) == "old\n"
