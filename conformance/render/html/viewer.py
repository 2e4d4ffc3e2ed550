"""The controls and empty tables of a replay, which `viewer.js` fills from the data inside them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal
from xml.etree.ElementTree import Element

from ...core.equality import Rules
from ...core.failure import Frame
from ...core.report import Report
from .markup import data, table, tag
from .timeline import timeline

Unit = Literal["step", "tick"]


@dataclass(frozen=True)
class Replay:
    """The steps of two sides, with all that it takes to show them."""

    frames: Iterable[Frame]
    rules: Rules
    names: tuple[str, str]
    """The names of the expected side and the actual one."""
    unit: Unit
    """What the frames' numbers count."""
    length: int | None
    """How many steps there were, whether or not they are among the frames, if that is known."""
    failing: int | None = None
    """The number to open at, if not the first."""


def unit_of(report: Report) -> Unit:
    """What the frames of a report count: logs that were paired by `--tick` have ticks."""
    return "tick" if report.extra.get("tick") else "step"


def viewer(replay: Replay, limit: int) -> Element:
    """A replay to step through. `limit` is the bytes that its steps may take in the page."""
    steps, unit = timeline(replay.frames, replay.rules, replay.failing, limit), replay.unit
    count = sum(chunk["count"] for chunk in steps["chunks"])
    span = f"from {steps['chunks'][0]['first']:,} to {steps['chunks'][-1]['last']:,}"
    which = "the last" if replay.failing is None else "those around the failure"
    if replay.length is None:
        extent = tag("p.extent", f"This page holds the {unit}s {span}.")
    elif count < replay.length:
        extent = tag("p.cut", f"This page holds {count:,} of the {replay.length:,} {unit}s: {which}, {span}.")
    else:
        extent = None
    return tag(
        "div.viewer",
        extent,
        tag("noscript", tag("p.cut", "The replay needs JavaScript.")),
        _bar(count, unit),
        table("fields", ["Field", *replay.names], []),
        tag(
            "div.legend",
            tag("span", tag("span.dot", "•"), f" changed at this {unit}. Choose a field to follow it."),
            tag("span.keys", f"← → {unit}s, ↑ ↓ fields"),
            tag("button.more", hidden=""),
        ),
        tag("div.trace", hidden=""),
        data(steps | {"names": replay.names, "unit": unit, "failing": replay.failing}),
        data_unit=unit,
        tabindex="0",
        role="group",
        aria_label=f"Replay. The left and right arrow keys, Home and End move between {unit}s.",
    )


def _bar(count: int, unit: Unit) -> Element:
    search = "Find a field or value"
    return tag(
        "div.bar",
        tag(
            "div.controls",
            tag("button", "←", data_move="-1", aria_label=f"Previous {unit}"),
            tag("div.steps", tabindex="-1"),
            tag("button", "→", data_move="1", aria_label=f"Next {unit}"),
        ),
        tag("input.slider", type="range", min="0", max=str(count - 1), aria_label="Place in the replay"),
        tag(
            "div.controls.tools",
            tag("label", f"{unit.title()} ", tag("input.jump", type="number", aria_label=f"Go to {unit}")),
            tag("input.search", type="search", placeholder=search, aria_label=search),
            tag("label", tag("input.only", type="checkbox"), " Only changes"),
            tag("button.link", "Copy link"),
        ),
        tag("p.caption", aria_live="polite"),
    )
