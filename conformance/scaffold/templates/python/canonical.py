"""The suite `canonical`, and canonical JSON text for other engines' digests."""

import json

from conformance.adapter import Refusal

MAX_SAFE_INTEGER = 2**53 - 1


def canonical(value: object) -> str:
    """Return the canonical text of a JSON value, or raise ValueError if it has none."""
    match value:
        case None | bool() | str():
            return json.dumps(value, ensure_ascii=False)
        case int() | float() if value % 1 == 0 and abs(value) <= MAX_SAFE_INTEGER:
            return str(int(value))
        case list():
            return "[" + ",".join(map(canonical, value)) + "]"
        case dict():
            # Strings sort by code point, which puts U+FFFF on the wrong side of U+10000.
            keys = sorted(value, key=lambda key: key.encode("utf-16-be"))
            return "{" + ",".join(f"{canonical(key)}:{canonical(value[key])}" for key in keys) + "}"
    raise ValueError(f"{value!r} has no canonical text")


def start(config: object, seed: object) -> dict[str, str | None]:
    return {"text": None}


def step(config: object, state: object, command: object) -> dict[str, str | None]:
    if not isinstance(command, dict) or list(command) != ["value"]:
        raise Refusal("invalid_command", f"not a command: {command!r}")
    try:
        return {"text": canonical(command["value"])}
    except ValueError as error:
        raise Refusal("invalid_command", str(error)) from error
