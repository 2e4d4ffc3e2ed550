"""Charts of how far play went: what the search met, which commands worked, and how long the games were."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from xml.etree.ElementTree import Element

from ...core.reach import Finds, Reach
from ...core.report import Report
from ..claims import discoveries, effect, sampling
from ..wording import counted
from .charts import Bar, bars, curve
from .markup import section, tag

_OPEN_SUITES = 2
"""With more, only the first is unfolded."""


def parts(report: Report) -> Iterator[Element]:
    """The section with each suite that was played."""
    suites = [_suite(report, suite) for suite, reach in report.reach.items() if reach.tried]
    for suite in suites if len(suites) <= _OPEN_SUITES else suites[:1]:
        suite.set("open", "")
    if suites:
        yield section("How far play went", *suites)


def _suite(report: Report, suite: str) -> Element:
    reach = report.reach[suite]
    cut_short = any(failure.suite == suite for failure in report.failures)
    return tag(
        "details.reach",
        tag("summary", tag("h3", suite), " ", tag("span.muted", effect(reach))),
        tag("p.muted", sample) if (sample := " ".join(sampling(reach))) else None,
        tag("div.figures", *_figures(reach, cut_short=cut_short)),
    )


def _figures(reach: Reach, *, cut_short: bool) -> Iterator[Element]:
    def figure(title: str, *children: Element) -> Element:
        return tag("figure", tag("figcaption", title), *children)

    if (finds := reach.finds).cases and not cut_short:
        chart = [_discoveries(finds)] if finds.firsts else []
        yield figure("Discoveries over the run", *chart, tag("p", discoveries(finds)))
    yield figure("Commands that had an effect, by kind", _kinds(reach))
    if reach.lengths:
        yield figure("Games by length, in commands that had an effect", _lengths(reach.lengths))
    if reach.goals:
        yield figure("Cases that reached each goal", _goals(reach))


def _discoveries(finds: Finds) -> Element:
    new = sorted(Counter(finds.firsts.values()).items())
    points = zip((at for at, _ in new), accumulate(count for _, count in new), strict=True)
    return curve([(0, 0), *points, (finds.cases, len(finds.firsts))], counted(finds.cases, "case"))


def _lengths(lengths: Counter[int]) -> Element:
    def span(first: int) -> str:
        return f"{first:,} to {2 * first - 1:,}" if first > 1 else str(first)

    firsts = [1 << bits >> 1 for bits in range(min(lengths).bit_length(), max(lengths).bit_length() + 1)]
    most = max(1, *lengths.values())
    return bars(Bar(span(first), lengths[first] / most, f"{lengths[first]:,}") for first in firsts)


def _kinds(reach: Reach) -> Element:
    """A bar for each kind of command. The least effective, and so least checked, come first."""
    idle = {kind for kind, _, _ in reach.idle_kinds()}
    kinds = [
        Bar(
            kind,
            reach.effective[kind] / max(tried, 1),
            f"{reach.effective[kind]:,} of {tried:,}",
            kind in idle,
        )
        for kind, tried in sorted(reach.tried.items())
    ]
    return bars(sorted(kinds, key=lambda bar: bar.share))


def _goals(reach: Reach) -> Element:
    most = max(1, *reach.goals.values())
    return bars(
        Bar(f"{goal} (required)" if goal in reach.required else goal, count / most, f"{count:,}", not count)
        for goal, count in sorted(reach.goals.items())
    )
