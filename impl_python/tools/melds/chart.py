"""A simulation as one self-contained SVG: the use of each effect, and the win rate of each seat."""

from collections.abc import Iterator, Sequence
from html import escape
from textwrap import wrap

from .summary import EFFECT_NAMES, Estimate, Summary
from .text import title, verdict

WIDTH, MARGIN = 760, 24
BAR_LEFT, BAR_SPAN, BAR_HEIGHT = 170, 510, 14
LINE = 20
INK, EVERYONE, WINNERS, DOMINANT = "#1f2933", "#a9b4c0", "#2767b0", "#d1570f"


def svg(summary: Summary) -> str:
    marks, y = [], MARGIN
    for line in wrap(title(summary), 76):
        y += LINE
        marks.append(_text(MARGIN, y, line, 'font-size="16" font-weight="bold"'))
    marks.append(_text(MARGIN, y + LINE, verdict(summary)))

    y += 3 * LINE
    marks.append(_text(MARGIN, y, "Melded cards a player", 'font-weight="bold"'))
    for place, (colour, label) in enumerate(
        [(EVERYONE, "all players"), (WINNERS, "winners"), (DOMINANT, "dominant")]
    ):
        x = 380 + 110 * place
        marks += [_rectangle(x, y - 11, BAR_HEIGHT, colour), _text(x + 20, y, label)]
    longest = max(map(_reach, summary["allPlayers"] + summary["winners"]))
    for index, name in enumerate(EFFECT_NAMES):
        y += LINE
        marks.append(_text(MARGIN, y + BAR_HEIGHT + 4, f"{index + 1} {name}"))
        marks += _bar(y, summary["allPlayers"][index], longest, EVERYONE, ".2f")
        y += BAR_HEIGHT + 1
        if summary["winners"]:
            colour = DOMINANT if summary["dominant"] == index + 1 else WINNERS
            marks += _bar(y, summary["winners"][index], longest, colour, ".2f")
        y += 4

    y += 3 * LINE
    marks.append(_text(MARGIN, y, "Win rate", 'font-weight="bold"'))
    longest = max(map(_reach, summary["winRates"]))
    for seat, rate in enumerate(summary["winRates"], 1):
        y += LINE
        marks += [_text(MARGIN, y + 11, f"Seat {seat}"), *_bar(y, rate, longest, WINNERS, ".1%")]

    y += 2 * LINE
    marks.append(_text(MARGIN, y, "Lines are 95% confidence intervals.", 'font-size="12"'))
    return _document(y + MARGIN, title(summary), marks)


def _document(height: int, name: str, marks: Sequence[str]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}" role="img" font-family="sans-serif" font-size="13" fill="{INK}">',
        f"<title>{escape(name)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        *marks,
        "</svg>\n",
    ]
    return "\n".join(lines)


def _reach(value: Estimate) -> float:
    return value["interval"][1] if value["interval"] else value["mean"]


def _bar(y: int, value: Estimate, longest: float, colour: str, style: str) -> Iterator[str]:
    scale = BAR_SPAN / longest if longest else 0
    yield _rectangle(BAR_LEFT, y, value["mean"] * scale, colour)
    if value["interval"]:
        low, high = (BAR_LEFT + max(end, 0) * scale for end in value["interval"])
        yield f'<path d="M{low:.1f} {y + BAR_HEIGHT // 2}H{high:.1f}" stroke="{INK}" stroke-width="1.5"/>'
    yield _text(BAR_LEFT + _reach(value) * scale + 6, y + 11, format(value["mean"], style), 'font-size="11"')


def _rectangle(x: float, y: int, width: float, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width:.1f}" height="{BAR_HEIGHT}" fill="{colour}"/>'


def _text(x: float, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(words)}</text>'
