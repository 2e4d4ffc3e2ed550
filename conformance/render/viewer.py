"""The HTML report's replay: for each step, the states side by side with the differing fields marked."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum, auto
from itertools import accumulate
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ..core.differences import Pair, differences
from ..core.equality import EXACT, Rules
from ..core.report import Frame
from ..core.values import ABSENT, Difference, Json, compact, pointer, same
from .markup import table, tag
from .wording import clipped, contrasted, counted, exposed, shared_start, spelled

_MAX_FRAMES = 200
_MAX_CHARACTERS = 2_000_000
_MAX_ROWS = 10_000
_MAX_FRAME_ROWS = 500
_ONE_LINE = 60


def viewer(frames: Sequence[Frame], names: tuple[str, str], opening: int | None, rules: Rules) -> Element:
    """A replay that opens at the step `opening` or, without that step, at its first."""
    at = next((index for index, frame in enumerate(frames) if frame.step == opening), 0)
    size = max(len(spelled(state)) for state in (frames[at].expected, frames[at].actual))
    count = min(len(frames), _MAX_FRAMES, max(3, _MAX_CHARACTERS // size))
    start = max(0, min(at - count // 2, len(frames) - count))
    shown = range(start, start + count)
    limit = min(_MAX_FRAME_ROWS, _MAX_ROWS // count)
    # Ignored fields stay on the page, as known differences do.
    rules = replace(rules, ignore=(), known=(*rules.known, *rules.ignore))
    buttons, panes = [], []
    for index in shown:
        frame = frames[index]
        buttons.append(_button(frame, rules, current=index == at))
        panes.append(_pane(frame, frames[index - 1] if index else None, names, rules, limit))
        if index != at:
            panes[-1].set("hidden", "")
    cut = f"Showing {count} of {len(frames):,} steps. " if count < len(frames) else ""
    return tag(
        "div.viewer",
        tag(
            "div.controls",
            tag("button", "←", data_move="-1", aria_label="Previous step"),
            tag("div.steps", *buttons),
            tag("button", "→", data_move="1", aria_label="Next step"),
        ),
        tag("div.frames", *panes),
        tag(
            "div.legend",
            tag("span", cut, tag("span.dot", "•"), " changed by this step"),
            tag("label", tag("input", type="checkbox"), " Only changes and differences"),
        ),
        tabindex="0",
        role="group",
        aria_label="Replay. The arrow keys, Home and End move between steps.",
    )


def difference_table(places: Sequence[Difference], names: tuple[str, str], whole: str) -> Element:
    """Differences alone. `whole` names the value at the empty path."""
    rows = [_differing_row(place, whole) for place in places]
    return table("fields", ["Field", *names], rows)


def _button(frame: Frame, rules: Rules, *, current: bool) -> Element:
    differs = ABSENT not in (frame.expected, frame.actual) and not rules.equal(frame.expected, frame.actual)
    return tag(
        "button.differs" if differs else "button",
        tag("b", str(frame.step)),
        tag("span", _command(frame)),
        aria_current="step" if current else "false",
        tabindex="-1",
    )


def _command(frame: Frame) -> str:
    return "" if frame.command is ABSENT else clipped(compact(frame.command))


def _pane(frame: Frame, previous: Frame | None, names: tuple[str, str], rules: Rules, limit: int) -> Element:
    sides = zip(names, (frame.expected, frame.actual), strict=True)
    present = [(name, state) for name, state in sides if state is not ABSENT]
    title = tag("p.caption", tag("b", f"Step {frame.step}"), " ", tag("code", _command(frame)))
    if not present:
        return tag("div.frame", title, tag("p.muted", "No state was recorded at this step."))
    ours, theirs = present[0][1], present[-1][1]
    before = (
        ABSENT if previous is None else previous.actual if frame.expected is ABSENT else previous.expected
    )
    changes = () if before is ABSENT else differences(ours, before, limit=limit)
    changed = _Changes([change.path for change in changes if change.expected is not ABSENT])
    rows = [
        *_rows(Pair.of(ours, theirs, rules if len(present) == 2 else EXACT), changed),
        *(_Row(_Kind.REMOVED, change) for change in changes if change.expected is ABSENT),
    ]
    # Where not every field fits, those that differ matter most, then those that changed.
    kept = sorted(sorted(range(len(rows)), key=lambda index: rows[index].kind)[:limit])
    more = f"{counted(len(rows) - limit, 'more field')} not shown." if len(rows) > limit else ""
    cells = [_shown(rows[index], len(present)) for index in kept]
    fields = table("fields", ["Field", *(name for name, _ in present)], cells)
    return tag("div.frame", title, fields, tag("p.muted", more) if more else None)


class _Kind(IntEnum):
    """What a row shows, most important first."""

    DIFFERS = auto()
    REMOVED = auto()
    CHANGED = auto()
    FORGIVEN = auto()
    EQUAL = auto()


class _Row(NamedTuple):
    kind: _Kind
    place: Difference


class _Changes:
    """The places that a step changed, with those that hold them and those within them."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = set(paths)
        self._holders = {holder for path in paths for holder in _lineage(path)}

    def __contains__(self, path: str) -> bool:
        return path in self._holders or not self._paths.isdisjoint(_lineage(path))


def _lineage(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), "{}/{}".format)


def _rows(pair: Pair, changed: _Changes) -> Iterator[_Row]:
    """Both states, cut into pieces that each fill a row."""
    if pair.move:
        yield _Row(_Kind.DIFFERS, pair.move)
    alike = same(pair.expected, pair.actual)
    parts = [] if pair.keys and alike and _fits_a_row(pair.expected) else list(pair.parts)
    if parts:
        for part in parts:
            yield from _rows(part, changed)
    elif alike:
        yield _Row(_Kind.CHANGED if pointer(pair.keys) in changed else _Kind.EQUAL, pair.difference)
    else:
        yield _Row(_Kind.DIFFERS if pair.differs else _Kind.FORGIVEN, pair.difference)


def _fits_a_row(value: Json) -> bool:
    flat = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
    text = compact(value)
    return clipped(text) == text if flat else len(text) <= _ONE_LINE


def _shown(row: _Row, sides: int) -> Element:
    kind, place = row
    if kind is _Kind.DIFFERS:
        return _differing_row(place, "state")
    if kind is _Kind.FORGIVEN:
        heading = tag("th", place.path or "state", tag("small", "allowed to differ"), scope="row")
        return tag(
            "tr.equal", heading, *(tag("td", text) for text in contrasted(place.expected, place.actual))
        )
    text = clipped(f"(removed) {spelled(place.actual)}" if kind is _Kind.REMOVED else spelled(place.expected))
    dot = None if kind is _Kind.EQUAL else tag("span.dot", " •", title="Changed by this step")
    return tag(
        "tr.equal" if kind is _Kind.EQUAL else "tr.changed",
        tag("th", place.path or "state", dot, scope="row"),
        *(tag("td", text) for _ in range(sides)),
    )


def _differing_row(place: Difference, whole: str) -> Element:
    left, right = contrasted(place.expected, place.actual)
    # Within two strings, such as digests, only the part that differs is marked.
    head = tail = 0
    if isinstance(place.expected, str) and isinstance(place.actual, str):
        head = shared_start(left, right)
        tail = shared_start(left[head:][::-1], right[head:][::-1])

    def cell(name: str, text: str) -> Element:
        end = len(text) - tail
        return tag(name, text[:head], tag("mark", text[head:end]), text[end:])

    heading = tag(
        "th",
        exposed(place.path) or whole,
        tag("small", exposed(place.note)) if place.note else None,
        scope="row",
    )
    return tag("tr.differs", heading, cell("td.expected", left), cell("td.actual", right))
