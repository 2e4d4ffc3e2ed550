"""Turns a template into the files of a new folder."""

import os
from pathlib import Path

from ..core.errors import InputError
from ..core.files import read_text, shown

TEMPLATES = Path(__file__).with_name("templates")

_LIBRARY = Path(__file__).parent.parent / "adapter.mjs"
_LIBRARY_PLACES = {"project": "javascript", "typescript": "src"}


def new_files(template: str, folder: Path) -> dict[Path, str]:
    """The text of each file to write. Refuses a folder that is in use, so that nothing is overwritten."""
    source = TEMPLATES / template
    texts = {
        # A real dot file would take effect in this package, or be left out of it.
        folder / str(path.relative_to(source)).replace("dot-", "."): read_text(path)
        for path in sorted(source.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(source).parts
    }
    if template in _LIBRARY_PLACES:
        texts[folder / _LIBRARY_PLACES[template] / _LIBRARY.name] = read_text(_LIBRARY)
    # Hidden files such as .git do not make a folder used.
    for path in (*texts, *sorted(folder.glob("[!.]*"))):
        if os.path.lexists(path):
            raise InputError(f"{shown(path)} already exists", "Name a new or empty folder.")
    if folder.is_file():
        raise InputError(f"{shown(folder)} is a file", "Name a new or empty folder.")
    return texts
