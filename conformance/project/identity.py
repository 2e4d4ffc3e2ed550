"""Telling whether two machines, or two runs, have the same implementations."""

import hashlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from .project import Implementation

_BUILD_FOLDERS = {"__pycache__", "node_modules", "target", "dist", "build", "bin", "obj"}


def implementation_hashes(implementations: Mapping[str, Implementation]) -> dict[str, str]:
    return {name: _hash(implementation) for name, implementation in implementations.items()}


def _hash(implementation: Implementation) -> str:
    """Covers the command and the `sources` or, without those, the files and modules that it names."""
    digest = hashlib.sha256(repr(implementation.command).encode())
    words = implementation.command
    modules = [words[index + 1].replace(".", "/") for index, word in enumerate(words[:-1]) if word == "-m"]
    named = [
        *(word for word in words if word not in (".", "..") and len(word) < 255),
        *(f"{m}.py" for m in modules),
        *modules,
    ]
    for source in implementation.sources or named:
        for path in _files(implementation.folder / source):
            digest.update(path.name.encode())
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    for folder, folders, files in os.walk(path):
        folders[:] = sorted(
            name for name in folders if name not in _BUILD_FOLDERS and not name.startswith(".")
        )
        yield from (Path(folder, name) for name in sorted(files) if not name.startswith("."))
