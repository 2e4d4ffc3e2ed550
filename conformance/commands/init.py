"""Writes a starter project that certifies as it stands."""

from pathlib import Path
from tempfile import TemporaryDirectory

from ..core.errors import InputError
from ..core.files import read_text, write_together
from ..project.project import find_project
from ..scaffold.template import new_files
from .vectors import regenerate


def start_project(folder: Path) -> None:
    """It is finished elsewhere and then written whole, so that a failure leaves the folder as it was."""
    texts = new_files("project", folder)
    with TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True) as scratch:
        draft = Path(scratch)
        write_together(new_files("project", draft))
        # Recorded here and not shipped, so that they are always in this version's format.
        if failures := regenerate(find_project(draft)).failures:
            message = f"no project was started, because its reference {failures[0].message}"
            raise InputError(message, failures[0].stderr or failures[0].hint)
        vectors = {folder / path.relative_to(draft): read_text(path) for path in draft.glob("vectors/*/*")}
    write_together(texts | vectors)
