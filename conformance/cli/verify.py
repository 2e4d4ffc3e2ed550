"""The options and output of `conformance verify`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from ..commands.verify import verify
from ..core.errors import InputError
from .options import add_jobs, add_repeatable, add_selection, add_shard, project_of, selection_of
from .output import add_outputs, deliver, progress_line


def configure(parser: ArgumentParser) -> None:
    """Add the command's arguments."""
    parser.add_argument(
        "paths", type=Path, nargs="+", metavar="PATH", help="a recording, a case file, or a folder of them"
    )
    add_repeatable(parser, "--client", "[NAME=]FILE", "a client's digest log, to trace a desync")
    parser.add_argument(
        "--all-states", action="store_true", help="compare every state of a match, however large they are"
    )
    add_jobs(parser)
    add_shard(parser)
    add_selection(parser)
    add_outputs(parser)


def run(arguments: Namespace) -> int:
    """Run the command, and return its exit status."""
    with progress_line() as progress:
        report = verify(
            project_of(arguments),
            arguments.paths,
            selection_of(arguments),
            clients=_clients(arguments.client),
            all_states=arguments.all_states,
            jobs=arguments.jobs,
            shard=arguments.shard,
            progress=progress,
        )
    return deliver(report, arguments)


def _clients(words: Sequence[str]) -> dict[str, Path]:
    """The logs by client. One without a name is called after its file, or its path if two share that."""
    stems = [Path(word).name.partition(".")[0] for word in words]
    clients = {}
    for word, stem in zip(words, stems, strict=True):
        name, _, file = word.partition("=")
        if not (name and file) or Path(word).exists():
            name, file = stem if stem and stems.count(stem) == 1 else word, word
        if name in clients:
            raise InputError(f"--client {name} is given twice", "Give each log its own NAME=FILE.")
        clients[name] = Path(file)
    return clients
