"""A report as one HTML page that needs no other file and no network."""

import base64
import hashlib
import re
from collections.abc import Iterator
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from ...core.report import Report
from ..claims import claims, headline, tone, totals
from ..omissions import excused, unexcused
from . import board, code, failures, mutants, proof, reach
from .markup import paragraph, prose, section, tag
from .viewer import Replay, unit_of, viewer

MAX_REPLAY_BYTES = 32 * 2**20
"""What the steps of all its replays may take. The page must stay a file that `replay` can read."""

_MODULES = (
    *("values", "dom", "timeline", "places", "sources", "rows"),
    *("search", "cells", "table", "trace", "viewer", "page"),
)
"""The page's script, which is these joined into one. Each imports only those before it."""
_IMPORT = re.compile(r"^import .*;\n", re.MULTILINE)


def render(report: Report) -> str:
    """The text of a report's page."""
    heading = _heading(report)
    style = _asset("page.css")
    script = "\n".join(_IMPORT.sub("", _asset(f"{name}.js")) for name in _MODULES)
    policy = f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("title", f"conformance {report.command}: {''.join(heading.itertext())}"),
        tag("style", style),
    )
    body = tag("body", tag("main", *_parts(report, heading)), tag("script", script, type="module"))
    page = tag("html", head, body, lang="en")
    return f"<!doctype html>\n{tostring(page, encoding='unicode', method='html')}\n"


def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text("utf-8")


def _hash(source: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}"


def _heading(report: Report) -> Element:
    if len(report.failures) == 1:
        [failure] = report.failures
        return tag("h1", f"{failure.implementation} ", *failures.what_happened(failure))
    fields = failures.fields_of(report)
    return tag("h1", f"{headline(report)}, in {fields}" if fields else headline(report))


def _parts(report: Report, heading: Element) -> Iterator[Element]:
    body = list(_body(report))
    sections = [part for part in body if part.tag == "section"]
    links = [tag("a", part[0].text, href=f"#{part.get('id')}") for part in sections]
    count = f"{headline(report)} in " if len(report.failures) == 1 and report.cases else ""
    yield tag(
        f"header.{tone(report)}",
        tag("p.command", f"conformance {report.command}"),
        heading,
        tag("p.claim", " ".join(claims(report))),
        tag("p.muted", count + totals(report) if report.cases else ""),
        None if report.complete else tag("p", "The run stopped short of what was asked."),
        tag("nav", *links, aria_label="Parts of the page") if len(links) > 2 else None,
    )
    yield from body


def _body(report: Report) -> Iterator[Element]:
    """The page's sections. Failures come first, except in a run that was made for its board."""
    boards = list(board.parts(report))
    yield from boards if report.vectors_only else ()
    yield from failures.parts(report, MAX_REPLAY_BYTES)
    yield from (_warning("Not checked: ", text) for text in unexcused(report.account))
    yield from (_warning("Warning: ", text) for text in report.warnings)
    yield from map(paragraph, excused(report.account))
    yield from proof.results(report)
    yield from () if report.vectors_only else boards
    yield from mutants.parts(report)
    if report.frames and not report.failures:
        yield section("Replay", viewer(_replay(report), MAX_REPLAY_BYTES))
    yield from code.parts(report)
    yield from reach.parts(report)
    yield from proof.what_was_checked(report)


def _warning(label: str, text: str) -> Element:
    return tag("p.warning", tag("b", label), *prose(text))


def _replay(report: Report) -> Replay:
    expected, actual, *_ = report.extra.get("logs") or (
        next(iter(report.references.values()), "Expected"),
        report.results[-1].implementation if report.results else "Actual",
    )
    return Replay(report.frames, report.rules, (expected, actual), unit_of(report), report.commands + 1)
