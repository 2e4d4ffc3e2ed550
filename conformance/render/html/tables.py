"""What differs in a failure, as tables: fields, lists of legal moves, and entries of a log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

from ...core.differences import differences_at
from ...core.failure import Failure
from ...core.values import ABSENT, Difference, Json
from ..wording import clipped, counted, exposed, foremost, spelled
from .contrast import MarkedText, marked
from .markup import folded, table, tag

_FIELDS_AT_FIRST = 8
"""More would push the cause and the suspects off the first screen."""


def sides(failure: Failure) -> tuple[str, str]:
    """The names of a failure's expected side and its actual one."""
    return failure.expected_side or "Expected", failure.implementation


def parts(failure: Failure) -> Iterator[Element]:
    """The tables of a failure."""
    if failure.aspect == "moves":
        yield _moves(failure)
    elif failure.kind == "invariant" and failure.differences:  # It has no expected side.
        rows = (_row(one.path or "state", _cell("td.actual", one.actual)) for one in failure.differences)
        yield table("differences", ["Field", failure.implementation], rows)
    elif first := foremost(failure.differences, _FIELDS_AT_FIRST):
        yield _fields(failure, first)
        if rest := [place for place in failure.differences if place not in first]:
            yield folded(counted(len(rest), "more difference"), _fields(failure, rest))
    if failure.log:
        yield tag("div.log", tag("p", failure.log.note), _log_entries(failure, failure.log))


def _fields(failure: Failure, places: Sequence[Difference]) -> Element:
    rows = [_difference(place, failure.aspect or "state") for place in places]
    return table("differences", ["Field", *sides(failure)], rows)


def _moves(failure: Failure) -> Element:
    lists = (
        [place.expected for place in failure.differences if place.actual is ABSENT],
        [place.actual for place in failure.differences if place.expected is ABSENT],
    )
    cells = (
        tag(f"td.{style}", tag("ul", *(tag("li", clipped(spelled(move))) for move in moves)))
        if moves
        else tag("td.muted", "None")
        for style, moves in zip(("expected", "actual"), lists, strict=True)
    )
    headings = [f"Moves that only {name} lists" for name in sides(failure)]
    return table("differences.moves", headings, [tag("tr", *cells)])


def _log_entries(failure: Failure, log: Difference) -> Element | None:
    """The two entries, and below them the fields in which they part. An ignored field is not among those."""
    if log.expected is log.actual is ABSENT:
        return None
    # The log as a whole is ignored too. As known differences, only the paths within an entry take effect.
    rules = replace(failure.rules, ignore=(), known=(*failure.rules.known, *failure.rules.ignore))
    places = differences_at(log.path, log.expected, log.actual, rules)
    rows = [_difference(place, "log") for place in places]
    if all(place.path != log.path for place in places):
        heading = tag("th", exposed(log.path), scope="row")
        rows.insert(0, tag("tr", heading, _cell("td", log.expected), _cell("td", log.actual)))
    return table("differences", ["Entry", *sides(failure)], rows)


def _difference(place: Difference, whole: str) -> Element:
    """`whole` names the value at the empty path."""
    path, styles = place.path or whole, ("td.expected", "td.actual")
    if place.moved_to is not None:
        return _row(path, tag("td", exposed(place.note), colspan="2"))
    if isinstance(place.expected, str) and isinstance(place.actual, str):
        return _row(path, *map(_marked_cell, styles, marked(place.expected, place.actual)), note=place.note)
    return _row(path, *map(_cell, styles, (place.expected, place.actual)), note=place.note)


def _row(path: str, *cells: Element, note: str = "") -> Element:
    heading = tag("th", exposed(path), tag("small", exposed(note)) if note else None, scope="row")
    return tag("tr.differs", heading, *cells)


def _cell(style: str, value: Json) -> Element:
    return tag(style, clipped(spelled(value)))


def _marked_cell(style: str, text: MarkedText) -> Element:
    pieces = (tag("mark", piece) if at % 2 else piece for at, piece in enumerate(text.pieces))
    return tag(style, *pieces, tag("small", text.remark) if text.remark else None)
