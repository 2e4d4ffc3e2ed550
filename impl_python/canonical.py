"""Canonical JSON text, which digests are made of, and the suite `canonical` (spec/canonical/RULES.md)."""

from json.encoder import encode_basestring
from typing import Any, TypedDict

from .errors import InvalidInput

MAX_INTEGER = 2**53 - 1


class OutsideDomain(ValueError):
    """A value that has no canonical text. `path` is its JSON Pointer."""

    path = ""

    def __str__(self) -> str:
        return f"{self.args[0]} at {self.path or 'the top level'} has no canonical text"

    def under(self, key: object) -> "OutsideDomain":
        self.path = "/" + str(key).replace("~", "~0").replace("/", "~1") + self.path
        return self


def canonical_text(value: object) -> str:
    """Return the RFC 8785 text of None, a bool, a whole number, a str, a list or a dict."""
    if type(value) is int:
        if -MAX_INTEGER <= value <= MAX_INTEGER:
            return str(value)
    elif isinstance(value, str):
        return _string(value)
    elif isinstance(value, bool):
        return "true" if value else "false"
    elif isinstance(value, list):
        return _array(value)
    elif isinstance(value, dict):
        return _object(value)
    elif value is None:
        return "null"
    elif isinstance(value, float) and value.is_integer():
        return canonical_text(int(value))  # JSON, like JavaScript, cannot tell 3.0 from 3.
    raise OutsideDomain(repr(value))


def _string(text: str) -> str:
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            raise OutsideDomain("a lone surrogate") from None
    return encode_basestring(text)


def _array(items: list[object]) -> str:
    parts: list[str] = []
    try:
        for item in items:
            parts.append(canonical_text(item))
    except OutsideDomain as error:
        raise error.under(len(parts)) from None
    return f"[{','.join(parts)}]"


def _object(members: dict[Any, object]) -> str:
    parts = []
    for key in _sorted_keys(members):
        try:
            parts.append(f"{_string(key)}:{canonical_text(members[key])}")
        except OutsideDomain as error:
            raise error.under(key) from None
    return f"{{{','.join(parts)}}}"


def _sorted_keys(members: dict[Any, object]) -> list[str]:
    try:
        all_ascii = "".join(members).isascii()
    except TypeError:
        raise OutsideDomain("an object with a key that is not a string") from None
    # Python sorts by code point, which is quicker and the same order until a key leaves ASCII.
    return sorted(members, key=None if all_ascii else lambda key: key.encode("utf-16-be", "surrogatepass"))


class State(TypedDict):
    text: str | None


def start(config: object, seed: object) -> State:
    return {"text": None}


def step(config: object, state: State, command: object) -> State:
    if not isinstance(command, dict) or command.keys() != {"value"}:
        raise InvalidInput("invalid_command", f"not a command: {command!r}")
    try:
        return {"text": canonical_text(command["value"])}
    except OutsideDomain as error:
        raise InvalidInput("invalid_command", str(error)) from None
