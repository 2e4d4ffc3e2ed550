"""The frame of the page's replay, which `viewer.js` fills from the timeline inside it."""

from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ...core.equality import Rules
from ...core.report import Frame
from .markup import data, table, tag
from .timeline import timeline


@dataclass(frozen=True)
class Replay:
    frames: Iterable[Frame]
    rules: Rules
    names: tuple[str, str]
    """Of the expected side and the actual one."""
    length: int
    """How many steps there were, whether or not they are among the frames."""
    opening: int | None = None
    """The step to open at, if not the first."""


def viewer(replay: Replay, limit: int) -> Element:
    """`limit` is the bytes that its steps may take in the page."""
    steps = timeline(replay.frames, replay.rules, replay.opening, limit)
    chunks = steps["chunks"]
    count = sum(chunk["count"] for chunk in chunks)
    which = "the last" if replay.opening is None else "those around the failure"
    cut = (
        f"This page holds {count:,} of the {replay.length:,} steps: {which}, "
        f"from {chunks[0]['first']:,} to {chunks[-1]['last']:,}."
    )
    return tag(
        "div.viewer",
        tag("p.cut", cut) if count < replay.length else None,
        tag("noscript", tag("p.cut", "Stepping through the replay needs JavaScript.")),
        _bar(count),
        tag("div.trace", hidden=""),
        table("fields", ["Field", *replay.names], []),
        tag(
            "div.legend",
            tag(
                "span", tag("span.dot", "•"), " changed by this step. Choose a field to follow it over time."
            ),
            tag("button.more", hidden=""),
        ),
        data(steps | {"names": replay.names, "opening": replay.opening}),
        tabindex="0",
        role="group",
        aria_label="Replay. The arrow keys, Home and End move between steps.",
    )


def _bar(count: int) -> Element:
    return tag(
        "div.bar",
        tag(
            "div.controls",
            tag("button", "←", data_move="-1", aria_label="Previous step"),
            tag("div.steps"),
            tag("button", "→", data_move="1", aria_label="Next step"),
        ),
        tag("input.slider", type="range", min="0", max=str(count - 1), aria_label="Place in the replay"),
        tag(
            "div.controls.tools",
            tag("label", "Step ", tag("input.jump", type="number", aria_label="Go to step")),
            tag("input.search", type="search", placeholder="Find a field", aria_label="Find a field"),
            tag("label", tag("input.only", type="checkbox"), " Only changes"),
            tag("button.link", "Copy link"),
        ),
        tag("p.caption", aria_live="polite"),
    )
