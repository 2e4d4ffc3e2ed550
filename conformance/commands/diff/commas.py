"""Finds cells such as 3,10 and 3,1, which are equal only if the comma is a decimal point."""

from collections import defaultdict
from collections.abc import Iterator

from ...core.equality import Rules
from .ticks import Entry


def ambiguous_cells(a: Entry, b: Entry, rules: Rules) -> Iterator[tuple[str, str, str]]:
    """For two entries that agree, each column and its two cells that may differ after all."""
    if a.records[0].cells is None or b.records[0].cells is None or a.text == b.text:
        return
    ours, theirs = _numerals(a, rules), _numerals(b, rules)
    for place in ours.keys() & theirs.keys():
        for one, other in zip(ours[place], theirs[place], strict=False):
            if one != other and "," in one + other:
                yield place[0], one, other


def _numerals(entry: Entry, rules: Rules) -> dict[tuple[str, float], list[str]]:
    """By column and value, the spellings that have no decimal point to settle what they are."""
    numerals = defaultdict(list)
    for record in entry.records:
        for column, value in rules.comparable(record.state).items():
            cell = (record.cells or {}).get(column, ".")
            if type(value) in (int, float) and "." not in cell:
                numerals[column, value].append(cell)
    return numerals
