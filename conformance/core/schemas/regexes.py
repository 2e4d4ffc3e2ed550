"""Matches a schema's `pattern`, which is a regular expression as JavaScript reads it (ECMA-262)."""

import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from regress import Regex, RegressError

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_PYTHON_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|\$", re.DOTALL)


def matches(pattern: str, text: str) -> bool:
    """Whether a pattern matches anywhere in a text."""
    return matcher(pattern)(text)


def matches_in_either_dialect(pattern: str, text: str) -> bool:
    """Whether a pattern matches as JavaScript or as Python reads it, whose `.` and `\\S` take more."""
    python = _python_reading(pattern)
    return matches(pattern, text) or bool(python and python.search(text))


@cache
def matcher(pattern: str) -> Callable[[str], bool]:
    """A function that searches a text for a pattern. Raises `RegressError` if no dialect can read it."""
    try:
        regex = Regex(_ESCAPE.sub(_without_needless_escape, pattern), "u")
    except RegressError:
        # pydantic exports patterns as they were written, such as with (?P<name>...).
        if python := _python_reading(pattern):
            return lambda text: python.search(text) is not None
        if "\\p{" in pattern.lower():  # Without the flag, this would quietly stand for the letter p.
            raise
        regex = Regex(pattern)
    return lambda text: regex.find(text.encode(errors="replace").decode()) is not None


def _without_needless_escape(escape: re.Match[str]) -> str:
    """With the `u` flag, JavaScript refuses an escape such as `\\_`, which every other dialect allows."""
    character = escape[1]
    return f"\\x{ord(character):02x}" if character.isascii() and not character.isalnum() else escape[0]


@cache
def _python_reading(pattern: str) -> re.Pattern[str] | None:
    """The pattern as Python's `re` reads it, if it can, but with `$` matching only at the very end."""
    strict = _PYTHON_TOKEN.sub(lambda token: r"\Z" if token[0] == "$" else token[0], pattern)
    with suppress(re.error, OverflowError, ValueError), warnings.catch_warnings(action="ignore"):
        return re.compile(strict, re.ASCII)
    return None
