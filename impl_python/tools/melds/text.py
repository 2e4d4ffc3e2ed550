"""A simulation as tables for a terminal, and as CSV."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from ...melds.config import OPTIONS
from .simulation import Record
from .summary import EFFECT_NAMES, Interval, Summary, Use


def title(summary: Summary) -> str:
    config, games = summary["config"], summary["games"]
    parts = [
        f"{games} game{'s' * (games != 1)}",
        f"{config['players']} players" if config["players"] > 1 else "solo",
        f"seed {summary['seed']}",
        *(name for name in OPTIONS if name in config),
        *(f"{name}={halves / 2:g}" for name, halves in config.get("halfPoints", {}).items()),
    ]
    return ", ".join(parts)


def verdict(summary: Summary) -> str:
    number = summary["dominant"]
    if number is None:
        return "These games show no dominant effect."
    standing = summary["winners"][number - 1]["standing"]
    return (
        f"Dominant: the {number} ({EFFECT_NAMES[number - 1]}), "
        f"{standing:.1f} standard deviations above the mean among winners."
    )


def tables(summary: Summary) -> str:
    means = [
        [_words(name), f"{mean:.2f}", _span(summary["intervals"][name], ".2f")]
        for name, mean in summary["means"].items()
    ]
    ratios = [[_words(name), "-" if x is None else f"{x:.2f}", ""] for name, x in summary["ratios"].items()]
    seats = [
        [f"seat {seat}", f"{rate['mean']:.1%}", _span(rate["interval"], ".1%")]
        for seat, rate in enumerate(summary["winRates"], 1)
    ]
    uses = [
        [f"{everyone['number']} {name}", *_use(everyone), *_use(winners)]
        for name, everyone, winners in zip_longest(EFFECT_NAMES, summary["allPlayers"], summary["winners"])
    ]
    sections = [
        title(summary),
        columns([["", "mean", "95% interval"], *means, *ratios]),
        columns([["", "wins", "95% interval"], *seats]),
        columns([["melded cards a player", "all", "standing", "winners", "standing"], *uses]),
        verdict(summary),
    ]
    return "\n\n".join(sections)


def columns(rows: list[list[str]]) -> str:
    """The first column is aligned to the left, and the rest to the right."""
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join(
        "  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]).rstrip() for row in rows
    )


def csv(records: Sequence[Record]) -> str:
    """Every cell is a number or a fixed heading, so none needs quoting."""
    seats = range(1, len(records[0].totals) + 1)
    rows = [
        ["game", "seed", *records[0].figures, *(f"{x}{seat}" for x in ("total", "won") for seat in seats)]
    ]
    for number, record in enumerate(records, 1):
        won = [int(seat in record.winners) for seat in seats]
        cells = [number, record.seed, *record.figures.values(), *record.totals, *won]
        rows.append([f"{round(cell, 4):.12g}" for cell in cells])
    return "".join(",".join(row) + "\n" for row in rows)


def _words(name: str) -> str:
    return re.sub("(?=[A-Z])", " ", name).lower()


def _span(interval: Interval, style: str) -> str:
    return f"{interval[0]:{style}} to {interval[1]:{style}}" if interval else "-"


def _use(use: Use | None) -> list[str]:
    return [f"{use['mean']:.2f}", f"{use['standing']:+z.1f}"] if use else ["-", "-"]
