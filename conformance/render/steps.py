"""Steps and states in a few words, for a terminal."""

import textwrap

from ..core.values import ABSENT, Json, changes_between, compact
from .wording import clipped, visible

WIDTH = 110


def word(value: Json) -> str:
    """A value as JSON, but a plain word without its quotes."""
    plain = isinstance(value, str) and value.isidentifier() and value not in ("true", "false", "null")
    return str(value) if plain else compact(value)


def fields(value: Json) -> str:
    """An object as `turn 1, block 5`."""
    if not isinstance(value, dict) or not value:
        return clipped(compact(value))
    return ", ".join(
        f"{key.removeprefix('/') or 'state'} {clipped(compact(item))}" for key, item in value.items()
    )


def wrapped(label: str, text: str, lines: int = 8) -> str:
    indent = " " * len(label)
    one_line = visible(text).replace("\n", "\\n")
    return textwrap.fill(
        one_line,
        WIDTH,
        initial_indent=label,
        subsequent_indent=indent,
        max_lines=lines,
        placeholder=" …",
        break_on_hyphens=False,
    )


def step_lines(step: int, command: Json, before: Json, state: Json) -> str:
    """The first step shown in full, and then what each command changed."""
    if command is ABSENT:
        return wrapped(f"{step:>4}  {'state' if step else 'set-up':<8}  ", fields(state), lines=20) + "\n"
    changes = changes_between(before, state)
    label = f"{step:>4}  {visible(clipped(word(command))):<8}  "
    text = fields(changes) if changes else "no change"
    if len(label) > 32:
        return f"{label.rstrip()}\n{wrapped(' ' * 16, text)}\n"
    return wrapped(label, text) + "\n"
