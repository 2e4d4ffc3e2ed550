"""The scoreboard: the planted faults in tests/games that `vectors` and `certify` catch, beside a plain loop.

    python benchmarks/scoreboard.py                                   # every game, three seeds; takes hours
    python benchmarks/scoreboard.py hopper --without places --without held --cases 1000 --search 200000

Each row gives the faults caught, the median commands to a fault's first catch, the median shrunk length over
the witness's, and CPU seconds with the adapters. It also counts the faults whose line or entry is
among the first three suspects of their witness.
The loop gets the seconds of `vectors` and `certify` together.
"""

import sys
from argparse import ArgumentParser, Namespace
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from _measuring import ROOT

sys.path.insert(0, str(ROOT))
from tests.games.locating import locate
from tests.games.scoring import GAMES, faults, lists_moves, plain_loop, score
from tests.search.parts import PARTS

Run = tuple[str, bool, str, int]
"""A game, whether its reference lists moves, the parts that are switched off, and a seed."""


def row(arguments: Namespace, run: Run) -> tuple[int, str]:
    game, moves, without, seed = run
    settings = f"fuzz.cases = {arguments.cases}\n" * bool(arguments.cases)
    settings += f"vectors.search = {arguments.search}\n" * bool(arguments.search)
    parts = [part for part in without.split("+") if part]
    with TemporaryDirectory() as folder:
        ours = score(
            game,
            Path(folder),
            moves=moves,
            seed=seed,
            settings=settings,
            without=parts,
            shrinks=arguments.shrink,
        )
        text = f"seed {seed}: {len(ours.caught):2} of {len(faults(game))} in {ours.commands:,} commands"
        text += f", first after {median(ours.caught.values() or [0]):,.0f}"
        text += f", shrunk to {median(ours.lengths.values()):.2f}" if ours.lengths else ""
        text += "; CPU " + " + ".join(f"{seconds:.0f}" for seconds in ours.seconds.values()) + " s"
        if arguments.suspects and (located := locate(game, Path(folder))).lines:
            text += f"; suspects: {located}"
        if arguments.loop and moves and not without:
            loop = plain_loop(
                game, Path(folder), ours.seconds["vectors"] + ours.seconds["certify"], seed=seed
            )
            text += f"; the loop {len(loop.caught)} in {loop.commands:,}"
    return len(
        ours.caught
    ), f"{text}; missed: {', '.join(sorted(faults(game).keys() - ours.caught.keys())) or 'none'}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument(
        "--from", dest="modes", nargs="+", choices=["moves", "schemas"], default=["moves", "schemas"]
    )
    parser.add_argument(
        "--without",
        action="append",
        metavar="PART[+PART]",
        help=f"repeatable; one of {', '.join(PARTS)}, or ''",
    )
    parser.add_argument("--cases", type=int, help="in place of the count that `vectors` chooses")
    parser.add_argument("--search", type=int, help="likewise")
    parser.add_argument("--no-shrink", dest="shrink", action="store_false")
    parser.add_argument("--no-suspects", dest="suspects", action="store_false")
    parser.add_argument("--no-loop", dest="loop", action="store_false")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    groups = [
        (game, mode == "moves", without)
        for game in arguments.games
        for mode in arguments.modes
        if mode == "schemas" or lists_moves(game)
        for without in arguments.without or [""]
    ]
    with ProcessPoolExecutor(arguments.jobs, max_tasks_per_child=1) as pool:
        rows = pool.map(
            partial(row, arguments), [(*group, seed) for group in groups for seed in arguments.seeds]
        )
        for game, moves, without in groups:
            caught, texts = zip(*(next(rows) for _ in arguments.seeds), strict=True)
            source, off = "moves" if moves else "schemas", without and f", without {without}"
            print(f"{game}, from {source}{off}: {median(caught):g}")
            print(*(f"  {text}" for text in texts), sep="\n", flush=True)


if __name__ == "__main__":
    main()
