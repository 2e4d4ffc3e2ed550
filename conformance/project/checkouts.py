"""Writes a commit's files to a folder, with its submodules and its files in Git LFS."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import InputError
from .git import commit_named, git

_SUBMODULE_MODE = "160000"
_SETTINGS = ("core.sparseCheckout=false", "core.splitIndex=false", "core.fsmonitor=false")
_POINTER = re.compile(rb"version https://\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*")
_POINTER_BYTES = range(100, 1024)  # An LFS pointer holds a hash, and may not reach 1 KiB.


@dataclass(frozen=True)
class Checkout:
    """One commit of the repository or of a submodule. `git archive` would obey `export-ignore`."""

    git_folder: Path
    commit: str
    place: Path = Path()
    """Where it lies in the whole tree."""

    def with_submodules(self, repository: Path) -> Iterator["Checkout"]:
        """This checkout, and each submodule below it that the clone in `repository` has fetched."""
        yield self
        for mode, commit, path in self._entries:
            if mode == _SUBMODULE_MODE and (folder := self._submodule(repository, path)):
                if not commit_named(folder, commit, *_in(folder, folder)):
                    raise InputError(
                        f"the submodule {(self.place / path).as_posix()} lacks its commit {commit[:7]}",
                        f"Run `git fetch origin {commit}` in it.",
                    )
                yield from Checkout(folder, commit, self.place / path).with_submodules(repository)

    @property
    def submodules(self) -> list[Path]:
        """The paths of its submodules in the whole tree."""
        return [self.place / path for mode, _, path in self._entries if mode == _SUBMODULE_MODE]

    def write(self, tree: Path) -> None:
        """Write its files under `tree`, in one fetch for a partial clone. LFS files stay pointers."""
        (tree / self.place).mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory() as scratch:
            self._with_index(tree, scratch, *self._read_tree, "--reset", "-u", GIT_LFS_SKIP_SMUDGE="1")

    def fill_pointers(self, tree: Path, needed: Callable[[Path], bool]) -> bool:
        """Replace the LFS pointers whose files the clone has or are `needed`. Returns whether any changed."""
        folder = tree / self.place
        pointers = {path: oid for _, _, path in self._entries if (oid := _pointed_to(folder / path))}
        wanted = [path for path, oid in pointers.items() if self._has_object(oid) or needed(folder / path)]
        if not wanted:
            return False
        # Written aside, since git would delete a pointer before it knew that the download had failed.
        with TemporaryDirectory(dir=tree.parent) as scratch:
            aside = Path(scratch, "files")
            self._with_index(tree, scratch, *self._read_tree)
            prefix = f"--prefix={aside.as_posix()}/"
            self._with_index(tree, scratch, "checkout-index", prefix, "-z", "--stdin", paths=wanted)
            for path in wanted:
                (aside / path).replace(folder / path)
        return not all(_pointed_to(folder / path) for path in wanted)

    @property
    def _read_tree(self) -> tuple[str, ...]:
        return "read-tree", "--no-recurse-submodules", self.commit

    @cached_property
    def _entries(self) -> list[tuple[str, str, str]]:
        """The mode, object and path of each file and submodule."""
        listing = self._git("ls-tree", "-r", "-z", "--full-tree", self.commit)
        return re.findall(r"(\d+) \w+ (\w+)\t([^\0]+)\0", listing)

    def _submodule(self, repository: Path, path: str) -> Path | None:
        """A submodule's git folder, which git keeps even after the submodule is moved or removed."""
        if (today := repository / self.place / path).joinpath(".git").exists():
            return Path(git(today, "rev-parse", "--absolute-git-dir"))
        if any(name == ".gitmodules" for _, _, name in self._entries):
            settings = self._git("config", "-z", "--list", "--blob", f"{self.commit}:.gitmodules")
            if named := re.search(rf"(?:^|\0)submodule\.(.+)\.path\n{re.escape(path)}\0", settings):
                kept = self.git_folder / "modules" / named[1]
                return kept if kept.is_dir() else None
        return None

    def _has_object(self, oid: str) -> bool:
        return (self._lfs_storage / "objects" / oid[:2] / oid[2:4] / oid).exists()

    @cached_property
    def _lfs_storage(self) -> Path:
        shared = self.git_folder / self._git("rev-parse", "--git-common-dir")
        return shared / self._git("config", "--default", "lfs", "lfs.storage")

    def _git(self, *words: str) -> str:
        return git(self.git_folder, *_in(self.git_folder, self.git_folder), *words)

    def _with_index(
        self, tree: Path, scratch: str, *words: str, paths: Sequence[str] = (), **variables: str
    ) -> None:
        """Run git on the copy, through an index of our own."""
        folder = tree / self.place
        options = [*_in(self.git_folder, folder), *(word for one in _SETTINGS for word in ("-c", one))]
        variables["GIT_INDEX_FILE"] = str(Path(scratch, "index"))
        git(folder, *options, *words, variables=variables, feed="\0".join(paths))


def _in(git_folder: Path, work_tree: Path) -> tuple[str, str]:
    """Git's options for both folders, since a removed submodule's settings still name its old work tree."""
    return f"--git-dir={git_folder}", f"--work-tree={work_tree}"


def _pointed_to(path: Path) -> str | None:
    """The hash of the file that an LFS pointer stands for, or `None` for any other file."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size not in _POINTER_BYTES:
        return None
    found = _POINTER.fullmatch(path.read_bytes())
    return found[1].decode() if found else None
