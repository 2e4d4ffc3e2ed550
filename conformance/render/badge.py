"""A report's verdict as an SVG badge. It holds no text from a project or an adapter."""

from ..core.report import Report
from .wording import counted

_LABEL = "conformance"
_COLOURS = {
    "passed": "#1a7f37",
    "partial": "#9a6700",
    "failed": "#cf222e",
    "incomplete": "#9a6700",
    "unchecked": "#6e7781",
}
_CHARACTER_WIDTH = 6.4
_PADDING = 7


def render(report: Report) -> str:
    word = report.verdict
    message = f"passed {counted(report.cases, 'case')}" if word == "passed" else word
    left, right = _width(_LABEL), _width(message)
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img">
  <title>{_LABEL}: {message}</title>
  <clipPath id="outline"><rect width="{left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#outline)">
    <rect width="{left}" height="20" fill="#444d56"/>
    <rect x="{left}" width="{right}" height="20" fill="{_COLOURS[word]}"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    {_text(_LABEL, 0)}
    {_text(message, left)}
  </g>
</svg>
"""


def _width(text: str) -> int:
    return round(len(text) * _CHARACTER_WIDTH) + 2 * _PADDING


def _text(text: str, start: int) -> str:
    # With `textLength`, the text fits whichever font the viewer has.
    fit = f'textLength="{_width(text) - 2 * _PADDING}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{start + _PADDING}" y="14" {fit}>{text}</text>'
