"""Canonical JSON text, which digests are made of, and the suite `canonical` (spec/canonical/RULES.md)."""

from json.encoder import encode_basestring
from typing import TypedDict

from .errors import InvalidInput

MAX_INTEGER = 2**53 - 1

Keys = tuple[str | int, ...]


class OutsideDomain(ValueError):
    """A value that has no canonical text. The message gives its JSON Pointer."""


def canonical_text(value: object) -> str:
    """Return the RFC 8785 text of None, a bool, a whole number, a str, a list or a dict."""
    return _text(value, ())


def _text(value: object, keys: Keys) -> str:
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    # JSON, like JavaScript, cannot tell 3.0 from 3.
    if isinstance(value, int | float) and abs(value) <= MAX_INTEGER and value == int(value):
        return str(int(value))
    if isinstance(value, list):
        return "[" + ",".join([_text(item, (*keys, index)) for index, item in enumerate(value)]) + "]"
    try:  # Encoding fails on a lone surrogate, and on a key that is not a string.
        if isinstance(value, str):
            return encode_basestring(value.encode().decode())
        if isinstance(value, dict):
            names = sorted(value, key=lambda name: str.encode(name, "utf-16-be"))
            members = [f"{encode_basestring(name)}:{_text(value[name], (*keys, name))}" for name in names]
            return "{" + ",".join(members) + "}"
    except (TypeError, UnicodeEncodeError):
        pass
    path = "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)
    raise OutsideDomain(f"{value!r:.80} at {path or 'the top level'} has no canonical text")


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
