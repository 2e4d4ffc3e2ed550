"""What `mutate` found, as lines of text."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from ..core.report import Report, Result
from ..core.values import Json
from .code import clipped_code

HOW_TO_KEEP = "`conformance vectors --add FILE` makes a vector of one case; --keep does so for all."


def percentage(score: Mapping[str, int]) -> str:
    """A mutation score as text, rounded down so that 100% means every mutant."""
    return f"{score['killed'] * 1000 // score['mutants'] / 10}%"


def status_of(report: Report, result: Result) -> str:
    """The word in a cell of the table. Neither a score nor a recording of vectors is a pass."""
    words = {"mutate": "scored", "vectors": "recorded"} if result.status == "passed" else {}
    return words.get(report.command, result.status.replace("-", " "))


def details(report: Report) -> Iterator[str]:
    """Blocks of lines: the survivors, the code that no vector runs, and the files that were left out."""
    if report.command != "mutate" or "survivors" not in report.extra:
        return
    survivors, unreached, left_out = (report.extra[name] for name in ("survivors", "unreached", "leftOut"))
    if survivors:
        yield "\n  ".join(["Survivors:", *_survivors(survivors)])
    if unreached:
        files = (f"{file['file']}  {unreached_places(file)}" for file in unreached)
        yield "\n  ".join(["Never reached by the vectors:", *files])
    for reason in sorted(set(left_out.values())):
        yield "\n  ".join(
            [f"Not mutated ({reason}):", *(name for name in left_out if left_out[name] == reason)]
        )


def _survivors(survivors: Sequence[Json]) -> Iterator[str]:
    for one in survivors:
        change = f"{clipped_code(one['before'])}  ->  {clipped_code(one['after'])}"
        remark = "" if one["reached"] else "  (unreached)"
        yield f"{one['file']}:{one['line']}:{one['column']}  {change}{remark}"
        if one["caseFile"]:
            yield f"  killed by {one['caseFile']}"
    if any(one["caseFile"] for one in survivors):
        yield HOW_TO_KEEP


def unreached_places(file: Json) -> str:
    """Lines and branches, as `12-15, 20->exit`."""
    branches = (f"{start}->{end if end > 0 else 'exit'}" for start, end in file["branches"])
    return ", ".join([*_ranges(file["lines"]), *branches])


def _ranges(lines: Sequence[int]) -> Iterator[str]:
    for _, run in groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0]):
        first, *rest = (line for _, line in run)
        yield f"{first}-{rest[-1]}" if rest else str(first)
