"""`python -m impl_python melds`: simulates games, or derives the scores (docs/games/melds.md)."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from conformance import InputError

from ...melds.config import MOST_HALF_POINTS, MOST_PLAYERS, OPTIONS, fewest_half_points
from ...melds.scoring import HALF_POINTS
from ...melds.tasks import TASKS
from ...rng import MODULUS
from ..files import write_text
from . import chart, scores, text
from .simulation import Record, simulate
from .summary import summarise

MOST_GAMES = 1_000_000
MOST_JOBS = 61  # The most that a process pool takes on Windows.
# The scores that count only under an option.
_OPTIONAL_SCORES = {
    "wilds": {"sameWild", "sameWildExtra", "mostWild"},
    "tasks": {task.reward for task in TASKS.values()},
    "effects": {"luck"},
}


def main(arguments: list[str]) -> int:
    options = _parser().parse_args(arguments)
    if options.tool == "scores":
        print(scores.table())
        return 0
    try:
        _simulate(options)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m impl_python melds", description="Balance the board game."
    )
    tools = parser.add_subparsers(dest="tool", required=True)
    tools.add_parser("scores", help="derive the score table from exact counts")
    add = tools.add_parser("simulate", help="let bots play many games, and sum them up").add_argument
    add("--players", metavar="N", type=_integer(1, MOST_PLAYERS), default=4, help="1 to 4 (default: 4)")
    add("--games", metavar="G", type=_integer(1, MOST_GAMES), default=1000, help="default: 1000")
    add("--seed", metavar="S", type=_integer(1, MODULUS - 1), default=1, help="default: 1")
    add("--unrestricted", action="store_true", help="a 6 always doubles its meld")
    add("--wilds", action="store_true", help="add the nine wild cards")
    add("--tasks", action="store_true", help="play with task cards")
    add("--effects", action="store_true", help="play with effect cards")
    add(
        "--set",
        metavar="SCORE=POINTS",
        type=_override,
        action="append",
        default=[],
        help=f"override a score, such as seven=1.5; repeatable. The scores: {', '.join(HALF_POINTS)}",
    )
    cores = min(os.cpu_count() or 1, MOST_JOBS)
    add("--jobs", metavar="J", type=_integer(1, MOST_JOBS), default=cores, help="default: one for each core")
    add("--json", metavar="FILE", help="write the summary as JSON; - prints it in place of the tables")
    add("--csv", metavar="FILE", help="write a row for each game")
    add("--chart", metavar="FILE", help="write a chart, as SVG")
    add(
        "--save-game",
        metavar=("NUMBER", "FILE"),
        nargs=2,
        action="append",
        default=[],
        help="write that game as a case file for `conformance replay`; repeatable",
    )
    return parser


def _integer(lowest: int, highest: int) -> Callable[[str], int]:
    def read(written: str) -> int:
        if not _is_integer(written, lowest, highest):
            raise argparse.ArgumentTypeError(f"must be an integer in {lowest}..{highest}, not {written!r}")
        return int(written)

    return read


def _is_integer(written: str, lowest: int, highest: int) -> bool:
    return re.fullmatch("[0-9]{1,18}", written) is not None and lowest <= int(written) <= highest


def _override(written: str) -> tuple[str, int]:
    name, _, points = written.partition("=")
    if name not in HALF_POINTS:
        raise argparse.ArgumentTypeError(f"there is no score {name!r}; choose from {', '.join(HALF_POINTS)}")
    lowest, highest = fewest_half_points(name) / 2, MOST_HALF_POINTS / 2
    if not re.fullmatch(r"[+-]?([0-9]+|[0-9]*\.[05]0*)", points) or not lowest <= float(points) <= highest:
        raise argparse.ArgumentTypeError(
            f"{name} must be a multiple of 0.5 from {lowest:g} to {highest:g}, not {points!r}"
        )
    return name, int(float(points) * 2)


def _simulate(options: argparse.Namespace) -> None:
    _check_requests(options)
    config: dict[str, Any] = {"players": options.players}
    config |= {name: True for name in OPTIONS if getattr(options, name)}
    if options.set:
        config["halfPoints"] = dict(options.set)

    records: list[Record] = []
    for batch in simulate(config, options.seed, options.games, options.jobs):
        _show_progress(len(records), len(records) + len(batch), options.games)
        records += batch
    summary = summarise(config, options.seed, records)

    as_json = json.dumps(summary, indent=2)
    print(as_json if options.json == "-" else text.tables(summary))
    if options.json not in (None, "-"):
        write_text(Path(options.json), as_json + "\n")
    if options.csv is not None:
        write_text(Path(options.csv), text.csv(records))
    if options.chart is not None:
        write_text(Path(options.chart), chart.svg(summary))
    for number, file in options.save_game:
        record = records[int(number) - 1]
        case = {
            "suite": "melds",
            "config": config,
            "seed": record.seed,
            "commands": ["bot"] * record.decisions,
        }
        write_text(Path(file), json.dumps(case) + "\n")


def _check_requests(options: argparse.Namespace) -> None:
    """Refuse now what would otherwise fail, or disappoint, only after the last game."""
    if options.tasks and options.players == 1:
        raise InputError("a solo game has no task cards", "Leave out --tasks, or add players.")
    for name, _ in options.set:
        for option, names in _OPTIONAL_SCORES.items():
            if name in names and not getattr(options, option):
                raise InputError(f"--set {name}: no game would use this score", f"Add --{option}.")
    if options.chart and Path(options.chart).suffix.lower() in (".png", ".jpg", ".jpeg", ".pdf"):
        raise InputError(f"--chart {options.chart}: the chart is an SVG", "End its name with .svg.")
    for number, _ in options.save_game:
        if not _is_integer(number, 1, options.games):
            raise InputError(f"--save-game: there is no game {number!r}", f"Choose from 1..{options.games}.")
    files = [options.csv, options.chart, *(file for _, file in options.save_game)]
    if "-" in files:
        raise InputError("only --json can write to standard output", "Name a file in place of -.")
    paths = [Path(file) for file in (*files, options.json) if file not in (None, "-")]
    for path in paths:
        if path.is_dir():
            raise InputError(f"{path}: is a folder", "Name a file.")
        if [other.resolve() for other in paths].count(path.resolve()) > 1:
            raise InputError(f"{path}: is named for two outputs", "Give each its own file.")


def _show_progress(before: int, done: int, games: int) -> None:
    """A terminal gets one line that keeps changing, and a log a line for each fifth of the games."""
    if sys.stderr.isatty():
        print(f"\r{done} of {games} games", end="\n" if done == games else "", file=sys.stderr, flush=True)
    elif 5 * done // games > 5 * before // games:
        print(f"{done} of {games} games", file=sys.stderr)
