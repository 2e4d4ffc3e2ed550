"""Playing a puzzle with the search, in memory."""

from random import Random

from conformance.generation.pool import Pool
from conformance.search.engine import Search
from conformance.search.knowledge import Knowledge
from tests.search.puzzles import BIG, HiddenLock
from tests.toy.memory import connected, suite_in


def knowledge_of(folder, puzzle):
    def fields(**members):
        return {"type": "object", "properties": members, "required": [*members]}

    number = {"type": "integer", "minimum": -10, "maximum": BIG}
    suite = suite_in(
        folder,
        config=fields(size={"type": "integer", "minimum": 1, "maximum": 99}, mode={"enum": puzzle.modes}),
        command=fields(type={"enum": sorted({command["type"] for command in puzzle.pool})}, n=number),
        settings=f'ignore = ["/hidden"]\n{puzzle.goals}',
    )
    return Knowledge(suite, Pool([{"size": 5, "mode": "easy"}], [puzzle.pool], [1], range(1, 2**31 - 1), []))


def rounds(knowledge, puzzle, effort, seed=0, **options):
    """Small rounds are many, so that the result owes little to what any one of them happened to do."""
    search = Search(knowledge, connected(puzzle), Random(seed), **options)
    while effort > 0:
        yield (played := search.play_round(4, 12_000))
        for game, route in played.routes.items() if isinstance(puzzle, HiddenLock) else ():
            knowledge.rare_code.note(route, sorted({state["hidden"]["point"] for state in game.states}))
        effort -= played.effort
