"""The options and output of `conformance fuzz`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.fuzz import fuzz
from ..commands.merge import read_campaign_report
from ..commands.vectors.regressions import keep_failures
from ..core.errors import InputError
from ..core.report import Report
from ..session.workers import Shard
from .options import (
    add_jobs,
    add_keep,
    add_selection,
    add_shard,
    add_where,
    positive_integer,
    positive_seconds,
    project_of,
    selection_of,
)
from .output import add_outputs, announce_failure, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument("--cases", type=positive_integer, metavar="N", help="cases for each suite")
    parser.add_argument(
        "--seconds",
        type=positive_seconds,
        metavar="T",
        help="a limit on the whole run, shared among the suites",
    )
    parser.add_argument(
        "--seed", type=int, metavar="S", help="the campaign's seed (default: a new one; 0 with --shard)"
    )
    parser.add_argument(
        "--recordings",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="also start games from places in these recorded matches, or folders of them",
    )
    add_where(parser)
    add_jobs(parser)
    add_shard(parser)
    add_keep(parser)
    group = parser.add_argument_group("campaigns")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask scheduler's workers")
    group.add_argument(
        "--resume",
        type=Path,
        metavar="REPORT",
        help="go on from this JSON report, with its seed, cases, suites and shard",
    )
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    earlier = read_campaign_report(arguments.resume) if arguments.resume else None
    if earlier:
        _take_options_from(earlier, arguments)
    project, selection = project_of(arguments), selection_of(arguments)
    with progress_line() as progress:
        report = fuzz(
            project,
            selection,
            cases=arguments.cases,
            seconds=arguments.seconds,
            began=arguments.began,
            seed=arguments.seed,
            jobs=arguments.jobs,
            shard=arguments.shard,
            scheduler=arguments.scheduler,
            resume=earlier,
            recordings=arguments.recordings,
            progress=progress,
            found=announce_failure,
        )
    return deliver(keep_failures(project, selection, report) if arguments.keep else report, arguments)


def _take_options_from(earlier: Report, arguments: Namespace) -> None:
    campaign = earlier.extra["campaign"]
    if len(campaign["indices"]) > 1:
        raise InputError("a merged report cannot be resumed", "Resume each shard, and merge again.")
    shard = Shard(campaign["indices"][0], campaign["shards"])
    if arguments.shard not in (None, shard):
        raise InputError(f"that report is of shard {shard.index}/{shard.count}")
    arguments.shard = shard
    # Naming a suite demands it of more implementations, so only those that were named are named again.
    arguments.suite = arguments.suite or campaign.get("named", [])
    arguments.seed = earlier.seed if arguments.seed is None else arguments.seed
