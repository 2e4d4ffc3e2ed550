"""A failure as text, for the terminal, JUnit and Markdown."""

import json
import textwrap
from collections.abc import Iterator, Sequence

from ..core.failure import Failure
from ..core.values import ABSENT, Difference, Json, compact, same
from .code import NO_SUSPECTS, Locate, listed_suspects
from .columns import aligned, one_line, wrapped
from .steps import fields, word
from .wording import (
    cause_title,
    clipped,
    contrasted,
    exposed,
    foremost,
    shrinking,
    spelled,
    visible,
)

_SHOWN_COMMANDS, _SHOWN_FIELDS, _SHOWN_LINES_OF_STDERR = 20, 12, 15
"""These keep a failure within one screen. The JSON and the page have the rest."""
_WIDEST_CELL = 44
"""Two values of this width fit side by side after a field's name."""


def described(failure: Failure, locate: Locate = str) -> str:
    """A failure's title, case, differences and cause, and how to see it again."""
    return "\n".join(_lines(failure, locate))


def _lines(failure: Failure, locate: Locate) -> Iterator[str]:
    shrunk = f" ({text})" if (text := shrinking(failure)) else ""
    yield one_line(f"{failure.implementation}  {failure.suite}  {failure.message}{shrunk}") + "\n"
    yield from _case(failure)
    yield from _differences(failure)
    if failure.log:
        yield ""
        yield wrapped("  ", failure.log.note)
        if (entries := (failure.log.expected, failure.log.actual)) != (ABSENT, ABSENT):
            yield from aligned(list(zip(_sides(failure), contrasted(*entries), strict=True)), "    ")
    if failure.cause:
        yield ""
        yield wrapped("  ", cause_title(failure.cause))
        yield wrapped("    evidence: ", failure.cause.evidence)
        yield wrapped("    usual fix: ", failure.cause.fix)
    if failure.suspects is not None:
        yield "\n  suspects:" if failure.suspects else f"\n  suspects: {NO_SUSPECTS}"
        yield from listed_suspects(failure, "    ", locate)
    if failure.stderr:
        yield "\n  standard error ends:"
        ending = "\n".join(failure.stderr.splitlines()[-_SHOWN_LINES_OF_STDERR:])
        yield textwrap.indent(visible(ending), "  | ", lambda _: True)
    if failure.case and (failure.hint or failure.origin or failure.reproduce):
        yield ""
    if failure.hint:
        yield wrapped("  hint: ", failure.hint)
    if failure.origin:
        yield f"  found by: {one_line(failure.origin)}"
    if failure.reproduce:
        yield f"  reproduce: {one_line(failure.reproduce)}"


def in_brief(failure: Failure) -> str:
    """The failure of a recorded match, on one line."""
    fields = "".join(f": {_field_name(failure, place)}" for place in failure.differences[:1] if place.path)
    return one_line(f"{failure.implementation}  {failure.origin}  {failure.message}{fields}")


def _case(failure: Failure) -> Iterator[str]:
    if case := failure.case:
        if case.config not in ({}, None):
            yield wrapped("  config ", _config(case.config))
        for earlier in case.before[-3:]:
            own = "" if same(earlier.config, case.config) else f"config {_config(earlier.config)}, "
            yield wrapped(
                "  after ", f"{own}seed {compact(earlier.seed)}, commands: {_commands(earlier.commands)}"
            )
        played = case.commands if failure.step is None else case.commands[: failure.step]
        yield wrapped("  ", f"seed {compact(case.seed)}, commands: {_commands(played)}")
    for frame in failure.frames:
        if failure.aspect == "moves" and frame.step == failure.step:
            yield wrapped(f"  at step {failure.step}   ", fields(frame.expected), lines=4)
        if failure.aspect in ("state", "draws") and frame.step + 1 == failure.step:
            state = frame.actual if frame.expected is ABSENT else frame.expected
            yield wrapped(f"  before step {failure.step}   ", fields(state), lines=4)


def _config(config: Json) -> str:
    return clipped(json.dumps(config, ensure_ascii=False, separators=(", ", ":")))


def _commands(commands: Sequence[object]) -> str:
    text = " ".join(clipped(word(command)) for command in commands[-_SHOWN_COMMANDS:]) or "none"
    earlier = len(commands) - _SHOWN_COMMANDS
    return f"({earlier:,} more, then) {text}" if earlier > 0 else text


def _differences(failure: Failure) -> Iterator[str]:
    places = foremost(failure.differences, _SHOWN_FIELDS)
    yield from (wrapped("  ", sentence, lines=2) for sentence in map(_item_sentence, places) if sentence)
    rows = [
        [one_line(text) for text in (_field_name(failure, place), *contrasted(place.expected, place.actual))]
        for place in places
        if not _item_sentence(place)
    ]
    if failure.kind == "invariant":
        yield from (f"  {path} is {actual}" for path, _, actual in rows)
    elif any(len(text) > _WIDEST_CELL for row in rows for text in row[1:]):
        for path, *values in rows:
            yield f"  {path}"
            yield from aligned(list(zip(_sides(failure), values, strict=True)), "    ")
    elif rows:
        yield from aligned([["field", *_sides(failure)], *rows], "  ")
    if len(failure.differences) > _SHOWN_FIELDS:
        yield "  and more fields"


def _sides(failure: Failure) -> tuple[str, str]:
    return failure.expected_side or "expected", failure.implementation


def _field_name(failure: Failure, place: Difference) -> str:
    """The path of a difference, with its name in words if it has one."""
    name = place.path or failure.aspect or "state"
    return exposed(f"{name} ({place.note})" if place.note else name)


def _item_sentence(place: Difference) -> str:
    """For a whole item that is missing, extra or has moved, the sentence that says so. Otherwise nothing."""
    lone = ABSENT in (place.expected, place.actual) and place.note.endswith((" is missing", " is extra"))
    if not lone and place.moved_to is None:
        return ""
    item = place.actual if place.expected is ABSENT else place.expected
    return exposed(f"{place.path}: {place.note}" if place.path else place.note) + (
        f": {clipped(spelled(item))}" if lone else ""
    )
