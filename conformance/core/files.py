"""Reads text, JSON and TOML files with clear errors, and writes files atomically."""

import json
import math
import os
import shutil
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .errors import InputError
from .parsing import BadJson, parse
from .values import MAX_INTEGER, Json

MAX_FILE_BYTES = 64 * 2**20  # A file is read whole, and takes many times its size in memory once parsed.


def shown(path: Path) -> str:
    """A path as messages show it: relative, where it is under the current folder."""
    try:
        return str(Path(os.path.realpath(path)).relative_to(Path.cwd()))
    except ValueError:
        return str(path)


def require_rereadable(path: Path) -> None:
    """Refuse a pipe or a device, where the file will be read more than once."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise InputError(f"{path}: is a pipe or a device, and has to be read twice. Save it to a file first.")


def read_text(path: Path) -> str:
    """A file's text with line feeds for line ends, from UTF-8, UTF-16 or UTF-32."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be read: {error.strerror}", "Check the path.") from None
    return _decoded(data, path)


def _decoded(data: bytes, path: Path) -> str:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{shown(path)}: is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"{shown(path)}: line {line} is not {error.encoding}", "Save it as UTF-8.") from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def read_json(path: Path) -> Json:
    """The value in a JSON file."""
    return parse_json(read_text(path), shown(path))


def read_back(path: Path, text: str) -> Json:
    """What `read_json` would give, or raise, once this text was written there."""
    return parse_json(_decoded(_encoded(text), path), shown(path))


def parse_json(text: str, source: str) -> Json:
    """The value of a file's text. An error names `source`, and the line and column."""
    if not text.strip():
        raise InputError(f"{source}: is empty")
    data = text.encode()
    try:
        return parse(data)
    except BadJson as error:
        if error.offset is None:
            raise InputError(f"{source}: {error.reason}") from None
        line, column = error.position(data)
        hint = "Mend the JSON there. It allows no comments, trailing commas or single quotes."
        raise InputError(f"{source}: line {line}, column {column}: {error.reason}", hint) from None


def _setting(text: str) -> float:
    """A whole number is an integer however it is written, so that `1e2` and `1.0` can be counts."""
    if math.isnan(number := float(text)):
        raise ValueError(f"{text} is not a number")
    return int(number) if number.is_integer() and abs(number) <= MAX_INTEGER else number


def read_toml(path: Path) -> dict[str, Any]:
    """The table in a TOML file."""
    try:
        return tomllib.loads(read_text(path), parse_float=_setting)
    except ValueError as error:
        hint = "Mend the TOML there. Strings need straight quotes, and a path forward slashes."
        raise InputError(f"{shown(path)}: {error}", hint) from None
    except RecursionError:
        raise InputError(f"{shown(path)}: nests too deeply") from None


def write_atomically(path: Path, text: str) -> None:
    """Write a file whole, or leave it as it was."""
    write_together({path: text})


def write_together(texts: Mapping[Path, str]) -> None:
    """Write every file in full beside its place, and only then move them all in, or else leave no trace."""
    drafts: dict[Path, Path] = {}
    folders: list[Path] = []
    try:
        for path, text in texts.items():
            data = _encoded(text)
            if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
                path.write_bytes(data)
                continue
            target = Path(os.path.realpath(path))  # A symbolic link stays one.
            folders += [folder for folder in reversed(target.parents) if not folder.exists()]
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.tmp")
            drafts[target].write_bytes(data)
            if target.exists():
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            draft.replace(path)
        folders.clear()
    except OSError as error:
        raise InputError(f"{shown(path)}: cannot be written: {error.strerror}") from None
    finally:
        for remove in (*(draft.unlink for draft in drafts.values()), *(f.rmdir for f in reversed(folders))):
            with suppress(OSError):
                remove()


def _encoded(text: str) -> bytes:
    return text.encode(errors="backslashreplace")
