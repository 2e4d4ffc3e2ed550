"""Paths and files in the git repository that a project or binding is added to."""

import os
from collections.abc import Iterator
from pathlib import Path


def repository_root(folder: Path) -> Path | None:
    """The top of the git repository that holds a folder, if one does."""
    # In a linked work tree or a submodule, .git is a file.
    return next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)


def found_above(folder: Path, *patterns: str) -> Iterator[Path]:
    """The matching files in the folders around this one, nearest first, as far as the repository goes."""
    root = repository_root(folder) or Path(folder.anchor)
    for parent in folder.parents:
        if parent.is_relative_to(root):
            yield from sorted(path for pattern in patterns for path in parent.glob(pattern) if path.is_file())


def path_from(start: Path, path: Path) -> str:
    """A path as a setting or a command gives it."""
    if path.anchor != start.anchor:  # Another Windows drive has no relative path.
        return path.as_posix()
    relative = Path(os.path.relpath(path, start)).as_posix()
    return f"./{relative}" if relative.startswith("-") else relative


def with_line_ends_of(file: Path, text: str) -> str:
    """A text with the line ends that a file now has."""
    return text.replace("\n", "\r\n") if b"\r" in file.read_bytes() else text
