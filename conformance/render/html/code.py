"""The engines' source, with the lines that no game ran marked."""

import hashlib
import re
from collections.abc import Iterator
from itertools import groupby
from xml.etree.ElementTree import Element

from ...core.coverage import Coverage, FileCoverage, Share, SuspectLine, share_of
from ...core.report import Report
from ..wording import counted
from .charts import meter
from .markup import folded, section, table, tag

_FUNCTIONS_AT_FIRST = 10
"""More would push the files off the screen."""
_CONTEXT = 3
"""The lines shown on each side of a marked one, as in a unified diff."""
_LINE_END = re.compile(r"\r\n|\r|\n")


def parts(report: Report) -> Iterator[Element]:
    """The section on coverage, if any was counted."""
    if any(report.coverage.values()):
        about = (
            "Lines that the vectors and a sample of the other games ran. A line that none ran is unchecked."
        )
        blocks = (_implementation(report, name, files) for name, files in report.coverage.items() if files)
        yield section("Code that ran", tag("p.muted", about), *blocks)


def line_link(report: Report, implementation: str, path: str, line: int) -> Element:
    """`file:line`, which leads to that line if the page holds the file."""
    place = tag("code", f"{path}:{line}")
    file = report.coverage.get(implementation, {}).get(path)
    return tag("a", place, href=f"#{_anchor(implementation, path, line)}") if file and file.text else place


def _anchor(implementation: str, path: str, line: int) -> str:
    name = hashlib.sha256(ascii((implementation, path)).encode()).hexdigest()[:8]
    return f"line-{name}-{line}"


def _share(share: Share) -> str:
    return f"{share.percent}% of {counted(share.lines, 'line')}"


def _implementation(report: Report, name: str, files: Coverage) -> Element:
    """One implementation's coverage. The files with the most unrun lines come first."""
    role = " (reference)" if name in report.references.values() else ""
    paths = sorted(files, key=lambda path: (-len(files[path].missed), path))
    return tag(
        "div.implementation",
        tag("h3", f"{name}{role} ", tag("span.muted", _share(share_of(files)))),
        *_functions(report, name, files),
        tag("div.files", *(_file(report, name, path) for path in paths)),
    )


def _functions(report: Report, name: str, files: Coverage) -> Iterator[Element]:
    """The functions that no game called: first those that only the port has, and then the largest."""
    unreached = [(path, function) for path, file in files.items() for function in file.unreached]
    unreached.sort(key=lambda pair: (not pair[1].port_only, -pair[1].lines))
    if count := sum(function.port_only for _, function in unreached):
        yield tag(
            "p.warning",
            f"No game reached {counted(count, 'function')} that {name} has and the reference does not. "
            "Such code may be a rule that the two do not share.",
        )
    rows = [
        tag(
            "tr",
            tag("th", tag("code", one.name), " ", tag("span.status", "port only") if one.port_only else None),
            tag("td", line_link(report, name, path, one.line)),
            tag("td.count", f"{one.lines:,}"),
        )
        for path, one in unreached
    ]
    headings = ["Function that no game called", "Where", "Lines"]
    if rows:
        yield table("functions", headings, rows[:_FUNCTIONS_AT_FIRST])
    if rest := rows[_FUNCTIONS_AT_FIRST:]:
        yield folded(counted(len(rest), "more function"), table("functions", headings, rest))


def _file(report: Report, name: str, path: str) -> Element:
    file = report.coverage[name][path]
    suspects = {
        one.line
        for failure in report.failures
        for one in failure.suspects or ()
        if isinstance(one, SuspectLine) and (one.implementation, one.file) == (name, path)
    }
    missed = f"{len(file.missed):,} not run" if file.missed else "all run"
    count = tag("span.count", f"{counted(file.share.lines, 'line')}, {missed}")
    title = tag("summary", tag("code", path), meter(file.share.percent / 100), count)
    if file.text:
        return tag("details.file", title, tag("div.source", *_source(name, path, file, suspects)))
    lines = ", ".join(map(str, file.missed)) or "none"
    return tag("details.file", title, tag("p.muted", f"The report has no source. Lines not run: {lines}."))


def _source(name: str, path: str, file: FileCoverage, suspects: set[int]) -> Iterator[Element]:
    """The whole file. A stretch that is far from any marked line is folded away."""
    missed = set(file.missed)
    linked = suspects | {function.line for function in file.unreached}
    near = {line + offset for line in missed | linked for offset in range(-_CONTEXT, _CONTEXT + 1)}

    def row(number: int, text: str) -> Element:
        styles = ".unrun" * (number in missed) + ".suspect" * (number in suspects)
        anchor = {"id": _anchor(name, path, number)} if number in linked else {}
        return tag(
            f"div{styles}", tag("mark", text) if number in missed else text, data_line=str(number), **anchor
        )

    lines = enumerate(_LINE_END.split(file.text.removeprefix("\ufeff").rstrip("\r\n")), 1)
    for shown, run in groupby(lines, key=lambda line: not near or line[0] in near):
        rows = [row(*line) for line in run]
        yield from rows if shown or len(rows) <= _CONTEXT else [folded(counted(len(rows), "line"), *rows)]
