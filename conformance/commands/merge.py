"""`merge`: joins the reports of one campaign, which are its shards, or a run and its continuation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ..core.account import Omission
from ..core.errors import InputError
from ..core.files import read_json, shown
from ..core.report import Report, Result
from ..core.schemas import format_schema
from ..core.totals import add_up
from ..core.values import Json, normalised
from ..session.reaching import judged_by_reach, reach_warnings, require_play
from ..triage.grouping import grouped


def read_campaign_report(path: Path) -> Report:
    """The JSON report of a `fuzz` or a `verify`."""
    fields = read_json(path)
    hint = "Give a report that `fuzz` or `verify` wrote with --json."
    format_schema("report").require(fields, shown(path), hint)
    if "campaign" not in fields:
        raise InputError(f"{shown(path)}: is a report of `{fields['command']}`, not of a campaign", hint)
    return Report.from_json(normalised(fields) | {"failures": fields["failures"]})


def require_same_campaign(a: Report, b: Report) -> None:
    """Refuse two reports whose cases cannot be added up, naming what differs."""
    ours, theirs = _identity(a), _identity(b)
    if differing := [name for name in ours if ours[name] != theirs.get(name)]:
        hint = (
            "Every part needs the same options, project files, and versions of the harness and of Hypothesis."
            " An implementation without `sources` changes with any code in the project."
        )
        raise InputError(
            f"these are not parts of one campaign: they differ in their {', '.join(differing)}", hint
        )


def _identity(report: Report) -> dict[str, Json]:
    campaign = report.extra["campaign"]
    return {
        "command": report.command,
        "seed": report.seed,
        "spec": report.spec,
        "tolerances, unordered lists or known differences": campaign.get("rules", {}),
        "references": report.references,
        "number of shards": campaign["shards"],
        "implementations": campaign["implementations"],
        "numbers of cases": {name: suite["cases"] for name, suite in campaign["suites"].items()},
        "files" if report.command == "verify" else "pools": {
            name: suite["pool"] for name, suite in campaign["suites"].items()
        },
    }


def merge(reports: Sequence[Report]) -> Report:
    """The report of a whole campaign from those of its shards. It is `ok` only if none falls short."""
    first, campaigns = reports[0], [report.extra["campaign"] for report in reports]
    for report in reports[1:]:
        require_same_campaign(first, report)
    count = campaigns[0]["shards"]
    indices = sorted(index for campaign in campaigns for index in campaign["indices"])
    if twice := [index for index in indices if indices.count(index) > 1]:
        raise InputError(f"shard {twice[0]}/{count} is given twice", "Its cases would be counted twice.")

    suites = {
        name: suite | {"batches": sum(campaign["suites"][name]["batches"] for campaign in campaigns)}
        for name, suite in campaigns[0]["suites"].items()
    }
    for name, suite in suites.items():
        if "accepted" in suite:  # A shard may have only cases that are rightly refused.
            suite["accepted"] = any(campaign["suites"][name].get("accepted") for campaign in campaigns)
    extra = {"campaign": campaigns[0] | {"indices": indices, "suites": suites}}
    if "damaged" in first.extra:
        extra["damaged"] = [file for report in reports for file in report.extra["damaged"]]
    merged = replace(_summed(reports), extra=extra)
    if unfinished := list(_unfinished_shards(reports, indices, count)):
        return merged.leaving_out(*unfinished)
    unplayed = [name for name, suite in suites.items() if suite.get("accepted") is False]
    if not merged.failures and unplayed:
        raise InputError(f"no case of {unplayed[0]} reached a state in any shard, so it was not checked")
    if not merged.failures:
        require_play(merged, (name for name, suite in suites.items() if suite.get("needsPlay")))
    return judged_by_reach(merged)


def _unfinished_shards(reports: Sequence[Report], indices: Sequence[int], count: int) -> Iterator[Omission]:
    for name in (f"{index}/{count}" for index in range(1, count + 1) if index not in indices):
        yield Omission("shards", name, f"Shard {name} is missing.", "Give the report of every shard.")
    for report in reports:
        if not (report.complete or report.failures or report.account.unexcused):
            name = ", ".join(f"{index}/{count}" for index in report.extra["campaign"]["indices"])
            remedy = "Finish it with `fuzz --resume`." if report.command == "fuzz" else "Run it again."
            yield Omission("shards", name, f"Shard {name} was cut short.", remedy)


def continued(earlier: Report, later: Report) -> Report:
    """An interrupted run together with the run that resumed it."""
    done = {(r.implementation, r.suite) for r in earlier.results if r.cases}

    def settled(result: Result) -> Result:
        # A suite that the earlier run finished left the later one no cases, which is not a shortfall.
        idle = later.complete and not result.cases and (result.implementation, result.suite) in done
        return replace(result, status="passed") if result.status == "incomplete" and idle else result

    so_far = (replace(r, status="passed") if r.status == "incomplete" else r for r in earlier.results)
    return _summed(
        [
            replace(earlier, complete=True, results=tuple(so_far)),
            replace(later, results=tuple(map(settled, later.results))),
        ]
    )


def _summed(reports: Sequence[Report]) -> Report:
    cells = dict.fromkeys((one.implementation, one.suite) for report in reports for one in report.results)

    def as_a_part(report: Report) -> Report:
        """A cell that it lacks did not run, unless it lacks the whole suite, as a shard of `verify` may."""
        own = {(one.implementation, one.suite) for one in report.results}
        suites = {suite for _, suite in own}
        lacking = (Result(*cell, "skipped") for cell in cells if cell not in own and cell[1] in suites)
        # What one part's reach falls short of, another's may make up.
        warnings = tuple(one for one in report.warnings if one not in reach_warnings(report.reach))
        return replace(report, results=(*report.results, *lacking), warnings=warnings, interrupted=False)

    total = add_up([as_a_part(report) for report in reports])
    return replace(
        total,
        complete=total.complete and all(one.status != "incomplete" for one in total.results),
        failures=total.failures if total.command == "verify" else tuple(grouped(total.failures)),
    )
