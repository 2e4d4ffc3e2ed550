"""Writes a starter project that certifies as it stands."""

from pathlib import Path

from ..core.errors import InputError
from ..core.files import shown, write_together
from ..project.project import find_project
from ..scaffold.template import new_files
from .vectors import regenerate


def start_project(folder: Path) -> None:
    write_together(new_files("project", folder))
    # Recorded here and not shipped, so that they are always in this version's format.
    if failures := regenerate(find_project(folder)).failures:
        raise InputError(
            f"the project is in {shown(folder)}, but has no vectors: its reference {failures[0].message}",
            "Run `conformance vectors` there to see why.",
        )
