"""Runs git."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path

from ..core.errors import InputError
from ..core.files import shown

# Inside a git hook these name the outer repository, whichever folder the command runs in.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def git(folder: Path, *words: str, variables: Mapping[str, str] | None = None, feed: str = "") -> str:
    """What a command prints. Raises `InputError`, with git's own words for a hint, if it fails."""
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    environment |= variables or {}
    try:
        done = subprocess.run(
            ["git", *words], cwd=folder, env=environment, input=os.fsencode(feed), capture_output=True
        )
    except FileNotFoundError:
        raise InputError("`git` is not on the PATH") from None
    if done.returncode:
        raise InputError(f"git failed in {shown(folder)}", os.fsdecode(done.stderr).strip())
    return os.fsdecode(done.stdout).removesuffix("\n")


def commit_named(folder: Path, name: str, *options: str) -> str | None:
    """The commit that a name means, if the repository has it."""
    try:
        return git(folder, *options, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except InputError:
        return None
