"""Sorting commands into kinds, such as `attack` or `move`, with no knowledge of the game."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from ..core.schemas import Schema
from ..core.values import Json, walk

MAX_KINDS = 48  # With more forms than this, commands are taken for free text or free objects.
_ANY = "command"
_USUAL_TAGS = ("type", "op", "kind", "action", "command", "cmd")
_FIRST_WORD = re.compile(r"[^\W\d]*")


def listed_words(schema: Schema) -> set[str]:
    """The strings that a schema names in a `const` or an `enum`."""
    parts = walk(list(schema.documents.values()))
    return {part for keys, part in parts if isinstance(part, str) and {"const", "enum"} & {*keys[-2:]}}


@dataclass(frozen=True)
class Kinds:
    """Names a command's kind when called: by its tag, its keys, or the word that it begins with."""

    tag: str | None
    """The field that says what an object command does, if the commands have one."""
    by_form: bool = True
    """False where commands are free text or free objects, which would each be a kind of their own."""

    @classmethod
    def of(cls, schema: Schema, commands: Iterable[Json]) -> Self:
        """Work out how to tell the kinds apart, from a sample of the commands that the schema admits."""
        commands = list(commands)
        listed = listed_words(schema)
        objects = [command for command in commands if isinstance(command, dict)]
        tags = [
            key
            for key in (objects[0] if objects else ())
            if all(isinstance(one.get(key), str) and one[key] in listed for one in objects)
        ]

        def forms(tag: str) -> int:
            return len({(one[tag], *sorted(one)) for one in objects}) - len({one[tag] for one in objects})

        tag = min(tags, key=lambda tag: (tag.lower() not in _USUAL_TAGS, forms(tag)), default=None)
        return cls(tag, by_form=len(set(map(cls(tag), commands))) <= MAX_KINDS)

    def __call__(self, command: Json) -> str:
        if type(command) is dict:
            if self.tag in command:
                return str(command[self.tag])
            return "+".join(sorted(command)) or _ANY if self.by_form else _ANY
        if type(command) is list and command:
            command = command[0]
        word = _FIRST_WORD.match(command) if self.by_form and type(command) is str else None
        return (word and word[0]) or _ANY
