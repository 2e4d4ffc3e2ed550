"""Diagnoses plain mutants of seven games, and prints each cause that is named. None should be.

The exception is `draw-count`, since a plain mistake can really put a generator out of step. The first
argument is a seed for the sample, and further ones name games. The exit status is 1 if over 1% of the
mutants get any other cause.
"""

import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from tests.catalogue.mutants import GAMES, Trial

SAMPLE = 100
SAMPLE_OF_BATTLE = 20  # Its states are large, and each diagnosis takes seconds.
TARGET = 0.01


def main(seed: str = "7", *names: str) -> int:
    diverging = 0
    named: Counter[str] = Counter()
    for game in (GAMES[name] for name in names or GAMES):
        before = diverging
        for mutant in game.mutants(SAMPLE_OF_BATTLE if game.name == "battle" else SAMPLE, int(seed)):
            trial = Trial(game, mutant)
            if failure := trial.failure():
                diverging += 1
                if cause := trial.cause(failure):
                    named[cause.id] += 1
                    print(f"  {cause.id:18} {trial.id[:120]}", flush=True)
        print(f"{game.name}: {diverging - before} mutants diverge", flush=True)

    wrong = named.total() - named["draw-count"]
    print(f"\nmutants that diverge  {diverging}")
    print(f"draw-count            {named['draw-count']}")
    print(f"any other cause       {wrong} ({wrong / diverging:.1%})")
    return int(wrong > TARGET * diverging)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
