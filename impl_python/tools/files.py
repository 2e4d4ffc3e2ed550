"""The JSON files that the tools read, and the files that they write."""

import json
import math
import os
from collections import Counter
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from conformance import InputError

_TOOLS = Path(__file__).resolve().parent
SPEC = _TOOLS / "spec" if (_TOOLS / "spec").is_dir() else _TOOLS.parents[1] / "spec"
"""The folder spec/ of a checkout, or the copy of what the tools need from it in an installed package."""

_MAX_MEBIBYTES = 64


def read_json(path: Path) -> Any:
    """Read a file in UTF-8, UTF-16 or UTF-32. Whole numbers come as integers, however they were written."""
    try:
        with path.open("rb") as file:
            data = file.read((_MAX_MEBIBYTES << 20) + 1)
        if len(data) > _MAX_MEBIBYTES << 20:
            raise ValueError(f"is larger than {_MAX_MEBIBYTES} MiB")
        value = json.loads(data, object_pairs_hook=_object, parse_float=_number, parse_constant=_number)
        json.dumps(value, ensure_ascii=False).encode()  # Refuses an escape that is half a character.
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno}, column {error.colno}: {error.msg}") from None
    except UnicodeError as error:
        raise InputError(f"{path}: is not Unicode text ({error})", "Save it as UTF-8.") from None
    except RecursionError:
        raise InputError(f"{path}: nests too deeply") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return value


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"the key {key!r} appears twice in one object; keep one")
    return dict(pairs)


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number that JSON can hold")
    return int(number) if number.is_integer() else number


def require(value: Any, schema: Path, source: str, hint: str = "") -> None:
    """Raise an error that names `source` and the place in it, unless the value keeps to the schema."""
    rules = read_json(schema)
    error = best_match(Draft202012Validator(rules).iter_errors(value))
    if error is None:
        return
    place = "".join(f"/{key}" for key in error.absolute_path)
    problem = f"{error.message:.240}"
    if error.validator == "additionalProperties" and isinstance(error.instance, dict):
        part: Any = error.schema
        for key in error.instance.keys() - part["properties"]:
            for nearest in get_close_matches(key, part["properties"], n=1):
                problem = f"unknown key {key!r}; did you mean {nearest!r}?"
    raise InputError(f"{source}: at {place}: {problem}" if place else f"{source}: {problem}", hint)


def write_text(path: Path, text: str) -> None:
    """Write beside the file and then move in, so that a failure never leaves half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        if path.exists() and not path.is_file():  # A device or a pipe must not be replaced.
            path.write_bytes(text.encode())
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
