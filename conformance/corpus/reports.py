"""Reading a stored report, as JSON or as a page, for the cases of its failures."""

import re
from pathlib import Path

from ..core.errors import InputError
from ..core.files import parse_json, read_text, shown
from ..core.report import PAGE_DATA_ID, Report
from ..core.schemas import format_schema

_PAGE_DATA = re.compile(rf'<script [^<>]*id="{PAGE_DATA_ID}"[^<>]*>([^<]*)</script>')
_HINT = "Give a case file, or a report with failures that was written with --json or --html."


def read_report(path: Path) -> Report | None:
    """`None` for JSON of another kind, such as a case file."""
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
