"""The files that some paths stand for."""

from collections.abc import Iterable
from pathlib import Path

from ...core.errors import InputError
from ...core.files import shown
from ...core.lines import read_lines

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".gz"}


def find_recordings(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The recordings among these files and folders, each once, and the folders' other files."""
    recordings: dict[Path, Path] = {}
    others: list[Path] = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{shown(path)}: does not exist", "Check the path.")
        files = _visible_files(path) if path.is_dir() else [path]
        chosen = [file for file in files if file is path or _looks_recorded(file)]
        if not chosen:
            raise InputError(f"{shown(path)}: holds no recording", "A recording is a file of JSON Lines.")
        recordings |= {file.resolve(): file for file in chosen}
        others += sorted({*files} - {*chosen})
    return list(recordings.values()), others


def _visible_files(folder: Path) -> list[Path]:
    entries = sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))
    return [file for entry in entries for file in (_visible_files(entry) if entry.is_dir() else [entry])]


def _looks_recorded(file: Path) -> bool:
    """A studio may have a suffix of its own. A file that cannot be read is kept, so that it is reported."""
    if file.suffix.lower() in _SUFFIXES:
        return True
    try:
        return next(read_lines(file), (0, ""))[1].lstrip().startswith("{")
    except InputError:
        return True
