"""A report's coverage as an LCOV tracefile, which editors and CI services show beside the source."""

from collections.abc import Iterator

from ..core.report import Report


def render(report: Report) -> str:
    """One record for each file. A line counts 1 if it ran in any implementation that has the file."""
    files: dict[str, dict[int, int]] = {}
    for coverage in report.coverage.values():
        for path, file in coverage.items():
            counts = files.get(path, {})
            files[path] = dict.fromkeys(file.missed, 0) | counts | dict.fromkeys(file.ran, 1)
    records = (line for path, counts in sorted(files.items()) for line in _record(path, counts))
    return "\n".join(["TN:conformance", *records]) + "\n"


def _record(path: str, counts: dict[int, int]) -> Iterator[str]:
    yield f"SF:{' '.join(path.splitlines())}"
    yield from (f"DA:{line},{count}" for line, count in sorted(counts.items()))
    yield from (f"LF:{len(counts)}", f"LH:{sum(counts.values())}", "end_of_record")
