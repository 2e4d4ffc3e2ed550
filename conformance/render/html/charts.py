"""Small charts in SVG. Their words and numbers are ordinary text, which wraps and can be read aloud."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from .markup import tag


class Bar(NamedTuple):
    """One row of a bar chart."""

    label: str
    share: float
    """Of the whole width, from 0 to 1."""
    text: str
    alarming: bool = False


def bars(rows: Iterable[Bar]) -> Element:
    """A bar chart."""
    return tag("table.bars", tag("tbody", *map(_bar, rows)))


def meter(share: float) -> Element:
    """A bar that is filled to a share from 0 to 1."""
    share = min(max(share, 0.01), 0.99) if 0 < share < 1 else share  # Few and most differ from none and all.
    return tag("svg.meter", tag("rect", width=f"{share:.1%}", height="100%"), aria_hidden="true")


def _bar(bar: Bar) -> Element:
    return tag(
        "tr.alarming" if bar.alarming else "tr",
        tag("th", bar.label, scope="row"),
        tag("td.drawn", meter(bar.share)),
        tag("td.count", bar.text),
    )


def curve(points: Sequence[tuple[int, int]], end: str) -> Element:
    """A chart of a count that rises from 0. `end` labels the end of the horizontal axis."""
    width, height = (max(1, *values) for values in zip(*points, strict=True))
    corners = ((x, y) for (_, low), (x, high) in pairwise(points) for y in (low, high))
    drawn_corners = (f"{x / width * 100:.1f},{100 - y / height * 100:.1f}" for x, y in (points[0], *corners))
    line = " ".join(dict.fromkeys(drawn_corners))
    drawn = tag(
        "svg",
        tag("polygon", points=f"{line} 100,100"),
        tag("polyline", points=line),
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
        role="img",
        aria_label=f"{points[-1][1]:,} in {end}",
    )
    scale = tag("div.scale", tag("span", f"{height:,}"), tag("span", "0"))
    return tag("div.plot", scale, drawn, tag("span.end", end))
