"""The conditions of `--where`, which narrow a run to some configs.

>>> Where(("/env=empty", "/env=lava", "/size=5")).holds({"env": "lava", "size": 5})
True
"""

from contextlib import suppress
from dataclasses import dataclass

from .errors import InputError
from .parsing import parse
from .values import ABSENT, Json, lookup, same


@dataclass(frozen=True)
class Where:
    """Conditions of the form `POINTER=VALUE`. A config must have one of the values for each pointer."""

    conditions: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for condition in self.conditions:
            if not condition.startswith("/") or "=" not in condition:
                hint = "Give a JSON Pointer into the config and a value, as in --where /env=empty."
                raise InputError(f"--where {condition} is not POINTER=VALUE", hint)

    def __bool__(self) -> bool:
        return bool(self.conditions)

    def __str__(self) -> str:
        return " and ".join(
            " or ".join(f"{path}={text}" for text in texts) for path, texts in self.wanted.items()
        )

    @property
    def wanted(self) -> dict[str, list[str]]:
        """By pointer, the values as they were typed."""
        wanted: dict[str, list[str]] = {}
        for path, _, text in (condition.partition("=") for condition in self.conditions):
            wanted.setdefault(path, []).append(text)
        return wanted

    def holds(self, config: Json) -> bool:
        """Whether a config meets the conditions."""
        return all(
            any(_spells(text, lookup(config, path)) for text in texts) for path, texts in self.wanted.items()
        )


def _spells(text: str, value: Json) -> bool:
    """Whether a text is a value's JSON or, for a string, the string itself."""
    with suppress(ValueError):
        return value is not ABSENT and (value == text or same(parse(text.encode()), value))
    return False
