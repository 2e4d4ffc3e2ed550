"""Finds the recordings among the files and folders that a user names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ...core.errors import InputError
from ...core.files import require_rereadable, shown
from ...core.lines import read_lines
from ..reports import holds_a_report

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".gz"}


def find_recordings(paths: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The recordings among these files and folders, each once, and the folders' other files.

    The harness's own reports are neither, and nor is Markdown, such as a folder's README.
    """
    recordings: dict[str, Path] = {}
    others: list[Path] = []
    for path in paths:
        if not os.path.lexists(path):
            raise InputError(f"{shown(path)}: does not exist", "Check the path.")
        require_rereadable(path)
        files = [file for file in _visible_files(path) if not holds_a_report(file)]
        chosen = [file for file in files if file is path or _looks_recorded(file)]
        if path.is_dir() and not chosen:
            raise InputError(f"{shown(path)}: holds no recording", "A recording is a file of JSON Lines.")
        recordings |= {os.path.realpath(file): file for file in chosen}
        others += sorted(file for file in {*files} - {*chosen} if file.suffix.lower() != ".md")
    if not recordings:
        raise InputError("these files are reports, not recordings", "`replay` plays a report's failures.")
    return list(recordings.values()), others


def not_a_recording(path: Path) -> InputError:
    """Why one of a folder's other files was left out."""
    return InputError(f"{shown(path)}: does not begin with {{, so it is not a recording")


def _visible_files(path: Path, above: Sequence[Path] = ()) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    if any(folder.is_relative_to(path.resolve()) for folder in above):
        raise InputError(f"{path}: is a link that loops back to a folder that holds it. Remove it.")
    try:
        entries = sorted(entry for entry in path.iterdir() if not entry.name.startswith("."))
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}") from None
    for entry in entries:
        yield from _visible_files(entry, (*above, path.resolve()))


def _looks_recorded(file: Path) -> bool:
    """Whether a file has a known suffix or begins with `{`. An unreadable one does, so it is reported."""
    if file.suffix.lower() in _SUFFIXES or not file.is_file():
        return True
    try:
        return next(read_lines(file), (0, ""))[1].lstrip().startswith("{")
    except InputError:
        return True
