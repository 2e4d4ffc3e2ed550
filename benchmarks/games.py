"""How many planted faults a default `certify` catches in whole games, how small it makes them, and how soon.

The games are those in tests/games, each with the reference's `moves` and from schemas alone. Name some games
to run only those. Times are for the reference and one correct port.
"""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from _measuring import ROOT, measured

sys.path.insert(0, str(ROOT))
from tests.games.scoring import GAMES, make_project, shortest_failures, witnesses


def score(game: str, folder: Path, *, moves: bool) -> list[float]:
    """For each fault that is caught, its length as a multiple of its witness's."""
    faults = witnesses(game)
    make_project(game, folder, moves=moves, ports=["none", *faults])
    searching = measured("vectors", "--project", folder)
    correct = measured("certify", "--project", folder, "--impl", "none")
    assert correct.report["ok"]
    ports = [word for name in faults for word in ("--impl", name)]
    caught = shortest_failures(measured("certify", "--project", folder, *ports).report)
    ratios = [length / max(len(faults[name]["commands"]), 1) for name, length in caught.items()]
    print(
        f"{game:10}{'moves' if moves else 'schemas':8}{len(caught)} of {len(faults)}, shrunk to "
        f"{median(ratios):.2f}; vectors {searching.seconds:.0f} s, certify {correct.seconds:.0f} s; "
        f"missed: {', '.join(sorted(faults.keys() - caught.keys())) or 'none'}",
        flush=True,
    )
    return ratios


def main(games: list[str]) -> None:
    for moves in (True, False):
        ratios = []
        for game in games:
            with TemporaryDirectory() as folder:
                ratios += score(game, Path(folder), moves=moves)
        total = sum(len(witnesses(game)) for game in games)
        print(f"in all: {len(ratios)} of {total}, shrunk to {median(ratios):.2f} times the witness")


if __name__ == "__main__":
    main(sys.argv[1:] or GAMES)
