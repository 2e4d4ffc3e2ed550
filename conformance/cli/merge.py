"""The options and output of `conformance merge`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..commands.merge import merge, read_campaign_report
from .output import add_outputs, deliver


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "reports", type=Path, nargs="+", metavar="REPORT", help="the JSON report of each shard"
    )
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return the exit status."""
    return deliver(merge([read_campaign_report(path) for path in arguments.reports]), arguments)
