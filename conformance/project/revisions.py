"""The project as it was at a git revision, copied out without touching the work tree or the repository."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from platformdirs import user_cache_path

from ..core.errors import InputError
from ..core.files import shown
from ..core.locking import locked

_SUBMODULE_MODE = "160000"


@dataclass(frozen=True)
class Revision:
    repository: Path
    commit: str

    @classmethod
    def find(cls, folder: Path, name: str) -> Self:
        """The commit that a tag, a branch or any other name means in the repository that holds `folder`."""
        try:
            repository = Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
        except InputError as error:
            hint = error.hint or error.message
            raise InputError(f"--against needs {folder} to be in a git repository", hint) from None
        try:
            commit = _git(repository, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
        except InputError:
            hint = (
                "Give a tag, a branch or a commit. A shallow clone lacks them until `git fetch --unshallow`."
            )
            raise InputError(f"there is no revision {name!r} in {repository}", hint) from None
        return cls(repository, commit)

    @property
    def short(self) -> str:
        return self.commit[:7]

    @property
    def tree(self) -> Path:
        """Where the copy of the whole repository is kept."""
        return self._cache / "tree"

    @property
    def _cache(self) -> Path:
        return user_cache_path("conformance", appauthor=False) / "revisions" / self.commit

    @contextmanager
    def copied(self) -> Iterator[None]:
        """Make the copy unless it is there, and keep other runs from building in it meanwhile."""
        with locked(self._cache / "lock"):
            if not self.tree.exists():
                # Another name until it is whole, so that an interrupted copy is never taken for one.
                unfinished = self._cache / "unfinished"
                shutil.rmtree(unfinished, ignore_errors=True)
                shutil.rmtree(self._cache / "done", ignore_errors=True)
                _export(self.repository, self.commit, unfinished)
                unfinished.rename(self.tree)
            yield

    def once(self, task: str, work: Callable[[], None]) -> None:
        """Do some work on the copy, unless a run has finished it before."""
        done = self._cache / "done" / task
        if not done.exists():
            work()
            done.parent.mkdir(exist_ok=True)
            done.touch()


def _export(repository: Path, commit: str, folder: Path) -> None:
    """Check a commit out through an index of our own. `git archive` would obey `export-ignore`."""
    folder.mkdir(parents=True, exist_ok=True)
    settings = [f"core.{name}=false" for name in ("sparseCheckout", "splitIndex", "fsmonitor")]
    options = [f"--work-tree={folder}", *(word for setting in settings for word in ("-c", setting))]
    with TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        _git(repository, *options, "read-tree", "--no-recurse-submodules", commit, index=index)
        _git(repository, *options, "checkout-index", "--all", index=index)
    for entry in _git(repository, "ls-tree", "-r", "-z", commit).split("\0"):
        if entry.startswith(_SUBMODULE_MODE):
            description, _, path = entry.partition("\t")
            if (repository / path / ".git").exists():  # One that was never initialised stays empty here too.
                _export(repository / path, description.split()[2], folder / path)


def _git(folder: Path, *words: str, index: Path | None = None) -> str:
    # Inside a git hook these name the outer repository, whichever folder the command runs in.
    inherited = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    environment = {name: value for name, value in os.environ.items() if name not in inherited}
    environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
    try:
        done = subprocess.run(["git", *words], cwd=folder, env=environment, capture_output=True, check=False)
    except FileNotFoundError:
        raise InputError("`git` is not on the PATH") from None
    if done.returncode:
        raise InputError(f"git failed in {shown(folder)}", os.fsdecode(done.stderr).strip())
    return os.fsdecode(done.stdout).removesuffix("\n")
