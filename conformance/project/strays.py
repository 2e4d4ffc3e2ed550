"""Finds hooks, cases and settings in a suite's folder that would not be read, for their name or place."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..core.files import read_text, shown
from .hooks import CONTRACTS

_OPTIONAL_FILES = {
    "suite.toml": re.compile(r"suites?\.(toml|tml|ya?ml|ini)(\.txt|\.toml)?"),
    "seed.schema.json": re.compile(r"seeds?[._-]schema(\.json)*(\.txt)?"),
}
_NOT_DATA = (".md", ".py", ".pyc", ".js", ".mjs", ".ts", ".sh", ".bak", ".orig", ".swp", "~")
_CASES = re.compile(r"""\bcommands["']?\s*[:=]""")


def require_no_strays(folder: Path) -> None:
    """Refuse a suite with such a file. A name that begins with a dot or `_` is set aside on purpose."""
    for path, place in (*_cases(folder), *_hooks(folder), *_settings(folder)):
        if not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts):
            hint = f"Make it {place} in the suite's folder, or begin its name with _ to set it aside."
            raise InputError(f"{shown(path)}: would be passed over", hint)


def case_files(folder: Path) -> list[Path]:
    """The files of hand-written cases that are read."""
    return sorted(path for path in folder.glob("cases/*.json") if not path.name.startswith("."))


def _cases(folder: Path) -> Iterator[tuple[Path, str]]:
    read = case_files(folder)
    for path in sorted(path for one in folder.glob("[Cc]ase*") for path in (one, *one.rglob("*"))):
        named = path.relative_to(folder).parts[0].lower() in ("case", "cases", "cases.json")
        if not named or not path.is_file() or path.name.endswith(_NOT_DATA) or any(map(path.samefile, read)):
            continue
        if _CASES.search(_text(path)):
            yield path, "cases/NAME.json"


def _hooks(folder: Path) -> Iterator[tuple[Path, str]]:
    """Python files that define a hook's function, and are neither an engine nor imported by a neighbour."""
    missing = [file for file in CONTRACTS if not (folder / f"{file}.py").is_file()]
    paths = sorted(path for path in folder.iterdir() if path.name.lower().endswith((".py", ".py.txt")))
    sources = {path: _text(path) for path in paths}
    imports = " ".join(re.findall(r"^\s*(?:from|import) .*", "\n".join(sources.values()), re.MULTILINE))
    for path, source in sources.items():
        defined = set(re.findall(r"^def (\w+)", source, re.MULTILINE))
        if path.stem in CONTRACTS and path.suffix == ".py":
            continue
        if "step" not in defined and path.stem not in re.findall(r"\w+", imports):
            yield from ((path, f"{file}.py") for file in missing if defined & CONTRACTS[file].keys())


def _settings(folder: Path) -> Iterator[tuple[Path, str]]:
    for wanted, misnamed in _OPTIONAL_FILES.items():
        if not (folder / wanted).exists():
            yield from ((path, wanted) for path in folder.iterdir() if misnamed.fullmatch(path.name.lower()))


def _text(path: Path) -> str:
    with suppress(InputError):
        return read_text(path)
    return ""
