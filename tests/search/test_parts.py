"""Each part of the search earns its place: over several seeds, it does what the search cannot without it."""

import pytest

from tests.search import puzzles
from tests.search.parts import PARTS, switched_off
from tests.search.playing import knowledge_of, rounds

SEEDS = 3
EFFORT = 15_000
BLIND = ("uniform", "biased", "held", "repeating")
ARCHIVES = ("events", "pairs", "stages", "places", "errands", "variants", "counters")
SLOW_TO_PAY = ("rare code", "earnings", "variants", "places", "errands", "marathons", "careful")
ALL_OR_NOTHING = ("stages", "variants")
"""One search in two finds little or nothing even with the part, so these get twice the seeds."""
FROM_THE_START = ("plain games", "marathons", "small games")


def but(parts, *kept):
    return [part for part in parts if part not in kept]


# For each part: a puzzle, the other parts that help with it and so are off in both searches, and how many
# times as many hits the part must bring.
TRIALS = {
    "events": (puzzles.Lock, but(ARCHIVES, "events"), 3),
    "pairs": (puzzles.Probe, [*BLIND, "echoes"], 1.3),
    "stages": (puzzles.Collector, [*but(ARCHIVES, "stages"), *FROM_THE_START], 3),
    "places": (puzzles.Maze, [*but(ARCHIVES, "places"), *FROM_THE_START], 3),
    "errands": (puzzles.Fetch, [*but(ARCHIVES, "errands", "places"), *FROM_THE_START], 3),
    "variants": (puzzles.Ways, [*but(ARCHIVES, "variants"), *FROM_THE_START], 2),
    "counters": (puzzles.Overflow, [*but(ARCHIVES, "counters"), "held"], 3),
    "goals": (puzzles.Goal, ARCHIVES, 3),
    "uniform": (puzzles.Config, but(BLIND, "uniform"), 1.5),
    "biased": (puzzles.Run, [*but(BLIND, "biased", "uniform"), "swarm", "echoes"], 10),
    "held": (puzzles.Corridor, [*but(BLIND, "held", "uniform"), *ARCHIVES, "echoes"], 10),
    "repeating": (puzzles.Overflow, ["held"], 3),
    "careful": (puzzles.LateFleeting, ["pairs", *FROM_THE_START], 2),
    "plain games": (puzzles.Config, ["marathons"], 1.2),
    "marathons": (puzzles.Late, ARCHIVES, 2),
    "small games": (puzzles.Small, ARCHIVES, 3),
    "rare code": (puzzles.HiddenLock, [*ARCHIVES, *FROM_THE_START], 3),
    "health": (puzzles.Supplies, [], 1.5),
    "earnings": (puzzles.Toll, [*but(ARCHIVES, "places"), *FROM_THE_START], 2),
    "ambition": (puzzles.Supplies, [], 1.5),
    "swarm": (puzzles.Swarm, [*BLIND, "echoes"], 10),
    "echoes": (puzzles.Echo, BLIND, 10),
    "restlessness": (puzzles.Restless, [*BLIND, "swarm", "echoes"], 1.2),
    "responses": (puzzles.Fleeting, [*BLIND, *FROM_THE_START], 2),
    "run-ups": (puzzles.Fleeting, [*BLIND, *FROM_THE_START, "pairs"], 1.5),
    "nearly legal commands": (puzzles.NearlyLegal, [*BLIND, *FROM_THE_START], 3),
    "learnt sources": (puzzles.Ids, [*BLIND, *FROM_THE_START], 2.5),
    "complaints": (puzzles.Complaining, BLIND, 2),
    "traits": (puzzles.Ripe, BLIND, 1.5),
    "preconditions": (puzzles.Phases, [*BLIND, *FROM_THE_START, "swarm", "restlessness"], 1.25),
    "awkward words": (puzzles.Word, BLIND, 10),
}


def hits(folder, puzzle, off, effort, seeds):
    with switched_off(off):
        return sum(
            b'"hit":true' in bytes(text)
            for seed in range(seeds)
            for played in rounds(knowledge_of(folder, puzzle), puzzle, effort, seed)
            for game in played.round.games
            for text in game.states.texts[1:]
        )


def test_every_part_is_on_trial():
    assert TRIALS.keys() == PARTS.keys()


@pytest.mark.search
@pytest.mark.parametrize("part", TRIALS)
def test_the_search_finds_more_with_a_part_than_without(part, tmp_path):
    puzzle, rivals, factor = TRIALS[part]
    effort = 3 * EFFORT if part in SLOW_TO_PAY else EFFORT
    seeds = 2 * SEEDS if part in ALL_OR_NOTHING else SEEDS
    with_it, without = (hits(tmp_path, puzzle(), [*rivals, *off], effort, seeds) for off in ([], [part]))
    assert with_it >= factor * max(without, 1)
