"""A binding that is about to be written."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from ..core.errors import unknown_name
from ..core.files import read_toml
from .repository import path_from
from .template import TEMPLATES, template_files

_REGISTRATIONS = read_toml(TEMPLATES / "languages.toml")
LANGUAGES = tuple(_REGISTRATIONS["languages"])
SUITES = tuple(_REGISTRATIONS["suites"])


@dataclass
class Binding:
    """The files and settings of a new adapter in one language, before they are written."""

    language: str
    folder: Path
    project_root: Path
    files: dict[Path, str]
    settings: dict[str, Any]
    """Its table in conformance.toml."""
    notes: list[str] = field(default_factory=list)
    """What its user should be told."""

    @classmethod
    def standalone(cls, language: str, folder: Path, project_root: Path) -> Self:
        """The binding as its template has it, taking no account of what lies around the folder."""
        if language not in LANGUAGES:
            raise unknown_name("language", language, LANGUAGES)
        settings = _REGISTRATIONS["languages"][language] | {"suites": SUITES, "sources": ["{folder}"]}
        path = json.dumps(path_from(project_root, folder))[1:-1]
        settings = json.loads(json.dumps(settings).replace("{folder}", path))
        return cls(language, folder, project_root, template_files(language, folder), settings)

    def path_to(self, path: Path) -> str:
        """A path as `conformance.toml` gives it."""
        return path_from(self.project_root, path)

    def table(self, name: str) -> str:
        """The text of its table in `conformance.toml`."""
        key = json.dumps(name) if "." in name else name
        # These JSON values are also TOML.
        lines = (f"{one} = {json.dumps(value, ensure_ascii=False)}\n" for one, value in self.settings.items())
        return f"[implementations.{key}]\n{''.join(lines)}"
