"""The project as it was at a git revision, copied out without touching the work tree or the repository."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path

from ..core.errors import InputError
from ..core.locking import locked
from ..core.values import fingerprint
from .checkouts import Checkout
from .git import commit_named, git


@dataclass(frozen=True)
class Revision:
    """A commit of a repository, and its copy in the user's cache."""

    repository: Path
    commit: str

    @classmethod
    def find(cls, folder: Path, name: str) -> Self:
        """The commit that a tag, a branch or any other name means in the repository that holds `folder`."""
        try:
            repository = Path(git(folder, "rev-parse", "--show-toplevel")).resolve()
        except InputError as error:
            hint = error.hint or error.message
            raise InputError(f"--against needs {folder} to be in a git repository", hint) from None
        if commit := commit_named(repository, name) or _on_a_remote(repository, name):
            return cls(repository, commit)
        raise InputError(f"there is no revision {name!r} in {repository}", _how_to_fetch(repository, name))

    @property
    def short(self) -> str:
        """The commit's abbreviated hash."""
        return self.commit[:7]

    @property
    def tree(self) -> Path:
        """Where the copy of the whole repository is kept."""
        return self._cache / "tree"

    @cached_property
    def _cache(self) -> Path:
        """The copy's folder, named also by its submodules so that a copy which lacks one is not reused."""
        parts = fingerprint([checkout.place.as_posix() for checkout in self._checkouts])[:8]
        return user_cache_path("conformance", appauthor=False) / "revisions" / self.commit / parts

    @cached_property
    def _checkouts(self) -> list[Checkout]:
        git_folder = Path(git(self.repository, "rev-parse", "--absolute-git-dir"))
        return list(Checkout(git_folder, self.commit).with_submodules(self.repository))

    @contextmanager
    def copied(self) -> Iterator[None]:
        """Make the copy unless it is there, and keep other runs from building in it meanwhile."""
        with locked(self._cache / "lock"):
            if not self.tree.exists():
                # Another name until it is whole, so that an interrupted copy is never taken for one.
                unfinished = self._cache / "unfinished"
                shutil.rmtree(unfinished, ignore_errors=True)
                self._forget_work()
                for checkout in self._checkouts:
                    checkout.write(unfinished)
                unfinished.rename(self.tree)
            try:
                yield
            except InputError as error:
                hints = filter(None, [error.hint, *self._empty_submodules()])
                raise InputError(error.message, "\n".join(hints)) from None

    def fill_large_files(self, needed: Callable[[Path], bool]) -> None:
        """Give the copy the LFS files that the clone has, and download those of the rest that are needed."""
        for checkout in self._checkouts:
            if checkout.fill_pointers(self.tree, needed):
                self._forget_work()

    def once(self, task: str, work: Callable[[], None]) -> None:
        """Do some work on the copy, unless a run has finished it before."""
        done = self._cache / "done" / task
        if not done.exists():
            work()
            done.parent.mkdir(exist_ok=True)
            done.touch()

    def _forget_work(self) -> None:
        shutil.rmtree(self._cache / "done", ignore_errors=True)

    def _empty_submodules(self) -> Iterator[str]:
        filled = {checkout.place for checkout in self._checkouts}
        for place in (place for checkout in self._checkouts for place in checkout.submodules):
            if place not in filled:
                yield f"The submodule {place.as_posix()} is empty until `git submodule update --init`."


def _start_of(name: str) -> str:
    """The name that a revision starts from, such as `main` for `main~2`."""
    return re.split(r"[~^@:]", name)[0] or "HEAD"


def _on_a_remote(repository: Path, name: str) -> str | None:
    """The commit that a name means on a remote, since a checkout in CI has `origin/main` and no `main`."""
    if commit_named(repository, _start_of(name)):
        return None
    commits = {
        f"{remote}/{name}": commit
        for remote in git(repository, "remote").split()
        if (commit := commit_named(repository, f"refs/remotes/{remote}/{name}"))
    }
    if len(set(commits.values())) > 1:
        raise InputError(f"{name!r} is another commit on each remote", f"Give {' or '.join(commits)}.")
    return next(iter(commits.values()), None)


def _how_to_fetch(repository: Path, name: str) -> str:
    start, remotes = _start_of(name), git(repository, "remote").split()
    shallow = git(repository, "rev-parse", "--is-shallow-repository") == "true"
    known = commit_named(repository, start) or _on_a_remote(repository, start)
    if shallow and (known or re.fullmatch(r"[0-9a-f]{7,}", start)):
        return "This clone is shallow. Fetch its history with `git fetch --unshallow`."
    if known or not remotes:
        return "Give a tag, a branch or a commit."
    remote = "origin" if "origin" in remotes else remotes[0]
    return (
        "Check the name, or fetch it: "
        f"a branch with `git fetch {remote} {start}:refs/remotes/{remote}/{start}`, "
        f"or a tag with `git fetch {remote} tag {start}`."
    )
