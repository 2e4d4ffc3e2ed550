"""A report's verdict as an SVG badge. It holds no text from a project or an adapter."""

from ..core.report import Report
from .claims import ran_alone, tone
from .mutants import percentage
from .wording import counted

_LABEL = "conformance"
_COLOURS = {
    "passed": "#1a7f37",
    "partial": "#9a6700",
    "failed": "#cf222e",
    "incomplete": "#9a6700",
    "neutral": "#0860ca",
    "unchecked": "#6e7781",
}
_CHARACTER_WIDTH = 6.4
"""In pixels, about the mean for Verdana at size 11."""
_PADDING = 7  # In pixels, as on the badges that it will stand beside.


def render(report: Report) -> str:
    """The badge as an SVG document."""
    message = _message(report)
    left, right = _width(_LABEL), _width(message)
    return f"""\
<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img">
  <title>{_LABEL}: {message}</title>
  <clipPath id="outline"><rect width="{left + right}" height="20" rx="3"/></clipPath>
  <g clip-path="url(#outline)">
    <rect width="{left}" height="20" fill="#444d56"/>
    <rect x="{left}" width="{right}" height="20" fill="{_COLOURS[tone(report)]}"/>
  </g>
  <g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
    {_text(_LABEL, 0)}
    {_text(message, left)}
  </g>
</svg>
"""


def _message(report: Report) -> str:
    if report.verdict in ("passed", "failed") and report.extra.get("mutants"):
        return f"mutation score {percentage(report.extra)}"
    if report.verdict != "passed":
        return report.verdict
    return "reference alone" if ran_alone(report) else f"passed {counted(report.cases, 'case')}"


def _width(text: str) -> int:
    return round(len(text) * _CHARACTER_WIDTH) + 2 * _PADDING


def _text(text: str, start: int) -> str:
    # With `textLength`, the text fits whichever font the viewer has.
    fit = f'textLength="{_width(text) - 2 * _PADDING}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{start + _PADDING}" y="14" {fit}>{text}</text>'
