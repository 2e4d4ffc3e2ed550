"""Turns a template into the files of a folder."""

from pathlib import Path

from ..core.errors import InputError
from ..core.files import read_text, shown

TEMPLATES = Path(__file__).with_name("templates")

_LIBRARY = Path(__file__).parent.parent / "adapter.mjs"
_LIBRARY_PLACES = {"project": "javascript", "typescript": "src"}


def template_files(template: str, folder: Path) -> dict[Path, str]:
    """The text of each file, by where it would be written."""
    if folder.is_file():
        raise InputError(f"{shown(folder)} is a file", "Name a folder.")
    source = TEMPLATES / template
    texts = {
        # A real dot file would take effect in this package, or be left out of it.
        folder / str(path.relative_to(source)).replace("dot-", "."): read_text(path)
        for path in sorted(source.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(source).parts
    }
    if template in _LIBRARY_PLACES:
        texts[folder / _LIBRARY_PLACES[template] / _LIBRARY.name] = read_text(_LIBRARY)
    return texts


def visible_entries(folder: Path) -> list[Path]:
    """A folder's entries without hidden ones such as .git. A folder that has any is in use."""
    return sorted(folder.glob("[!.]*"))
