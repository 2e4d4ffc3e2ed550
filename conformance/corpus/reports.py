"""Recognises the reports that the harness has written, and reads the JSON and HTML ones."""

import re
from contextlib import suppress
from pathlib import Path

from ..core.errors import InputError
from ..core.files import parse_json, read_text, shown
from ..core.report import PAGE_DATA_ID, Report
from ..core.schemas import format_schema

_PAGE_DATA = re.compile(rf'<script [^<>]*id="{PAGE_DATA_ID}"[^<>]*>([^<]*)</script>')
_HINT = "Give a case file, or a report with failures that was written with --json or --html."
_OPENING = re.compile(
    rb"""\{\s*"format":\s*\d+,\s*"ok":\s*(?:true|false),\s*"complete":
      | \#\#\ conformance\ \S+:\s
      | <\?xml\ [^>]*>\s*<testsuites\ name="conformance\s
      | TN:conformance\n
      | <svg\ [^>]*>\s*<title>conformance:\s
      | <!doctype\ html>\s*<html\ lang="en"><head>(?:<meta\ [^>]*>)*<title>conformance\ \S+:\s""",
    re.VERBOSE,
)
"""How each rendering begins."""


def holds_a_report(path: Path) -> bool:
    """Whether a file is a report of the harness, in any format."""
    return _OPENING.match(opening_of(path)) is not None


def opening_of(path: Path) -> bytes:
    """The first bytes of a file. A pipe is not read, since that would use them up."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(1024)
    return b""


def read_report(path: Path) -> Report | None:
    """The report in a JSON or HTML file, or `None` for JSON of another kind, such as a case file."""
    text, source = read_text(path), shown(path)
    if text.lstrip().startswith("<"):
        if not (found := _PAGE_DATA.search(text)):
            raise InputError(f"{source}: is not a page that holds a failure", _HINT)
        text = found[1]
    elif '"failures"' not in text:
        return None
    fields = parse_json(text, source)
    if not (isinstance(fields, dict) and fields.keys() >= {"format", "failures"}):
        return None
    format_schema("report").require(fields, source, _HINT)
    return Report.from_json(fields)
