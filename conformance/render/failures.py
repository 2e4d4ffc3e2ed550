"""A failure as text: laid out for a terminal, or as plain lines for JUnit and Markdown."""

import json
import textwrap
from collections.abc import Iterator, Sequence

from ..core.failure import Failure
from ..core.values import ABSENT, Json, compact, same
from .code import NO_SUSPECTS, Locate, listed_suspects
from .columns import aligned, one_line, wrapped
from .steps import fields, word
from .wording import (
    cause_title,
    clipped,
    contrasted,
    field_name,
    foremost,
    item_sentence,
    log_entries,
    shrinking,
    visible,
)

# These keep a failure within one screen. The JSON and the page have the rest.
_SHOWN_COMMANDS = 20
_SHOWN_FIELDS = 12
_SHOWN_LINES_OF_STDERR = 15
_WIDEST_CELL = 44
"""Two values of this width fit side by side after a field's name."""


def laid_out(failure: Failure, locate: Locate) -> Iterator[str]:
    """The lines of a failure for a terminal, from its title on."""
    shrunk = shrinking(failure)
    title = f"{failure.implementation}  {failure.suite}  {failure.message}" + (
        f" ({shrunk})" if shrunk else ""
    )
    yield f"{one_line(title)}\n"
    yield from _case(failure)
    yield from _differences(failure)
    if failure.log:
        yield ""
        yield wrapped("  ", failure.log.note)
        yield from aligned(log_entries(failure), "    ")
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
    fields = "".join(f": {field_name(failure, place)}" for place in failure.differences[:1] if place.path)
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
    return (
        text
        if len(commands) <= _SHOWN_COMMANDS
        else f"({len(commands) - _SHOWN_COMMANDS:,} more, then) {text}"
    )


def _differences(failure: Failure) -> Iterator[str]:
    sides = one_line(failure.expected_side or "expected"), one_line(failure.implementation)
    places = foremost(failure.differences, _SHOWN_FIELDS)
    yield from (wrapped("  ", sentence, lines=2) for sentence in map(item_sentence, places) if sentence)
    rows = [
        [one_line(text) for text in (field_name(failure, place), *contrasted(place.expected, place.actual))]
        for place in places
        if not item_sentence(place)
    ]
    if failure.kind == "invariant":
        yield from (f"  {path} is {actual}" for path, _, actual in rows)
    elif any(len(text) > _WIDEST_CELL for row in rows for text in row[1:]):
        for path, *values in rows:
            yield f"  {path}"
            yield from aligned(list(zip(sides, values, strict=True)), "    ")
    elif rows:
        yield from aligned([["field", *sides], *rows], "  ")
    if len(failure.differences) > _SHOWN_FIELDS:
        yield "  and more fields"


def described(failure: Failure) -> str:
    """All that is known of a failure but its replay, as lines of plain text."""
    lines = [f"{failure.message} ({shrunk})" if (shrunk := shrinking(failure)) else failure.message]
    if failure.case:
        fields = failure.case.to_json()
        lines += [f"{name}: {clipped(compact(value))}" for name, value in fields.items() if name != "suite"]
    for place in failure.differences:
        if sentence := item_sentence(place):
            lines.append(sentence)
            continue
        expected, actual = contrasted(place.expected, place.actual)
        lines += [
            f"{field_name(failure, place)}:",
            f"  {failure.expected_side or 'expected'}: {expected}",
            f"  {failure.implementation}: {actual}",
        ]
    if failure.log:
        lines += [failure.log.note, *(f"  {side}: {entry}" for side, entry in log_entries(failure))]
    if failure.cause:
        lines += [cause_title(failure.cause), f"  {failure.cause.evidence}", f"  {failure.cause.fix}"]
    if failure.suspects is not None:
        lines.append("suspects:" if failure.suspects else f"suspects: {NO_SUSPECTS}")
        lines += listed_suspects(failure, "  ")
    labelled = {
        "found by": failure.origin,
        "hint": failure.hint,
        "standard error": failure.stderr.rstrip(),
        "reproduce": failure.reproduce,
    }
    lines += [f"{label}: {text}" for label, text in labelled.items() if text]
    return visible("\n".join(lines))
