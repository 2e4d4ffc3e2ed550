"""Steps and states in a few words, for a terminal."""

from ..core.cases import Outcome
from ..core.differences import MAX_DIFFERENCES, differences_at
from ..core.equality import EXACT
from ..core.values import ABSENT, Difference, Json, changes_between, lookup
from .columns import PARAGRAPH_WIDTH, wrapped
from .wording import clipped, exposed, spelled, visible


def word(value: Json) -> str:
    """A value as JSON, but a plain word without its quotes."""
    plain = isinstance(value, str) and value.isidentifier() and value not in ("true", "false", "null")
    return str(value) if plain else spelled(value)


def fields(value: Json) -> str:
    """An object as `turn 1, block 5`."""
    if not isinstance(value, dict) or not value:
        return clipped(spelled(value))
    return ", ".join(
        f"{key.removeprefix('/') or 'state'} {clipped(spelled(item))}" for key, item in value.items()
    )


def _change(path: str, before: Json, value: Json) -> str:
    """A part's new value or, where that is long and little of it has changed, what has."""
    whole = fields({path: value})
    if len(whole) <= PARAGRAPH_WIDTH:
        return whole
    places = differences_at(path, lookup(before, path), value, EXACT)
    parts = ", ".join(map(_changed_place, places))
    return parts if len(parts) < len(whole) and len(places) < MAX_DIFFERENCES else whole


def _changed_place(place: Difference) -> str:
    name = exposed(place.note.removesuffix(" is missing").removesuffix(" is extra"))
    path = exposed(place.path.removeprefix("/"))
    if place.moved_to is not None:
        return name
    if place.actual is ABSENT:
        return f"{path} removed" + (f" ({name})" if name else "")
    return f"{path} {'added: ' if place.expected is ABSENT else ''}{clipped(spelled(place.actual))}"


def step_lines(step: int, command: Json, before: Json, state: Json) -> str:
    """The first step shown in full, and then what each command changed."""
    if command is ABSENT:
        return wrapped(f"{step:>4}  {'state' if step else 'set-up':<8}  ", fields(state), lines=20) + "\n"
    changes = changes_between(before, state)
    label = f"{step:>4}  {visible(clipped(word(command))):<8}  "
    text = ", ".join(_change(path, before, value) for path, value in changes.items()) or "no change"
    if len(label) > 32:
        return f"{label.rstrip()}\n{wrapped(' ' * 16, text)}\n"
    return wrapped(label, text) + "\n"


def ending_line(outcome: Outcome, *, digest: bool = True) -> str:
    """The line after a case's steps: why it stopped, or else its `digest`, or nothing."""
    if outcome.misdraw:
        return visible(f"stopped, since it {outcome.misdraw.sentence}\n")
    if outcome.error is not None:
        return visible(f"refused with {outcome.error}: {outcome.message or 'no message'}\n")
    return visible(f"digest {outcome.digest}\n") if digest and outcome.digest is not None else ""
