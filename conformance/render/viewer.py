"""The HTML report's replay: for each step, the states side by side with the differing fields marked."""

from collections.abc import Iterator, Sequence
from itertools import islice
from xml.etree.ElementTree import Element

from ..core.report import Frame
from ..core.values import ABSENT, Difference, Json, compact, lookup, pointer, same
from .markup import table, tag
from .wording import clipped, contrasted, counted, shared_start, spelled

_MAX_FRAMES = 200
_MAX_CHARACTERS = 2_000_000
_MAX_ROWS = 10_000
_MAX_FRAME_ROWS = 500
_ONE_LINE = 60


def viewer(frames: Sequence[Frame], names: tuple[str, str], opening: int | None) -> Element:
    """A replay that opens at the step `opening` or, without that step, at its first."""
    at = next((index for index, frame in enumerate(frames) if frame.step == opening), 0)
    size = max(len(spelled(state)) for state in (frames[at].expected, frames[at].actual))
    count = min(len(frames), _MAX_FRAMES, max(3, _MAX_CHARACTERS // size))
    start = max(0, min(at - count // 2, len(frames) - count))
    shown = range(start, start + count)
    limit = min(_MAX_FRAME_ROWS, _MAX_ROWS // count)
    buttons, comparators = [], []
    for index in shown:
        frame = frames[index]
        buttons.append(_button(frame, current=index == at))
        comparators.append(_comparator(frame, frames[index - 1] if index else None, names, limit))
        if index != at:
            comparators[-1].set("hidden", "")
    cut = f"Showing {count} of {len(frames):,} steps. " if count < len(frames) else ""
    return tag(
        "div.viewer",
        tag(
            "div.controls",
            tag("button", "←", data_move="-1", aria_label="Previous step"),
            tag("div.steps", *buttons),
            tag("button", "→", data_move="1", aria_label="Next step"),
        ),
        tag("div.frames", *comparators),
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


def _button(frame: Frame, *, current: bool) -> Element:
    differs = ABSENT not in (frame.expected, frame.actual) and not same(frame.expected, frame.actual)
    return tag(
        "button.differs" if differs else "button",
        tag("b", str(frame.step)),
        tag("span", _command(frame)),
        aria_current="step" if current else "false",
        tabindex="-1",
    )


def _command(frame: Frame) -> str:
    return "" if frame.command is ABSENT else clipped(compact(frame.command))


def _comparator(frame: Frame, previous: Frame | None, names: tuple[str, str], limit: int) -> Element:
    sides = zip(names, (frame.expected, frame.actual), strict=True)
    present = [(name, state) for name, state in sides if state is not ABSENT]
    title = tag("p.caption", tag("b", f"Step {frame.step}"), " ", tag("code", _command(frame)))
    if not present:
        return tag("div.frame", title, tag("p.muted", "No state was recorded at this step."))
    before = previous and (previous.actual if frame.expected is ABSENT else previous.expected)
    places = list(_places(present[0][1], present[-1][1], ""))
    differing = [place.path for place in places if not same(place.expected, place.actual)]
    changed = [
        place.path
        for place in (places if previous and before is not ABSENT else ())
        if not same(place.expected, lookup(before, place.path))
    ]
    # Where not every field fits, those that differ matter most, then those that changed.
    kept = set(islice(dict.fromkeys([*differing, *changed, *(place.path for place in places)]), limit))
    rows = [
        _differing_row(place, "state")
        if not same(place.expected, place.actual)
        else _equal_row(place, len(present), changed=place.path in changed[:limit])
        for place in places
        if place.path in kept
    ]
    more = f"{counted(len(places) - limit, 'more field')} not shown." if len(places) > limit else ""
    fields = table("fields", ["Field", *(name for name, _ in present)], rows)
    return tag("div.frame", title, fields, tag("p.muted", more) if more else None)


def _places(expected: Json, actual: Json, path: str) -> Iterator[Difference]:
    """Both states, cut into pieces that each fill a row."""
    alike = isinstance(expected, dict | list) and type(expected) is type(actual)
    if not alike or not (expected or actual) or (path and same(expected, actual) and _fits_a_row(expected)):
        yield Difference(path, expected, actual)
    else:
        left, right = (
            side if isinstance(side, dict) else dict(enumerate(side)) for side in (expected, actual)
        )
        for key in left | right:
            yield from _places(left.get(key, ABSENT), right.get(key, ABSENT), path + pointer([key]))


def _fits_a_row(value: Json) -> bool:
    flat = isinstance(value, list) and not any(isinstance(item, dict | list) for item in value)
    text = compact(value)
    return clipped(text) == text if flat else len(text) <= _ONE_LINE


def _equal_row(place: Difference, sides: int, *, changed: bool) -> Element:
    text = clipped(spelled(place.expected))
    dot = tag("span.dot", " •", title="Changed by this step") if changed else None
    return tag(
        "tr.changed" if changed else "tr.equal",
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

    heading = tag("th", place.path or whole, scope="row")
    return tag("tr.differs", heading, cell("td.expected", left), cell("td.actual", right))
