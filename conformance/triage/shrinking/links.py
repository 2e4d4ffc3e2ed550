"""Commands that move one piece from place to place, as in chess, and edits that change them together."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, permutations, zip_longest

from ...core.values import ABSENT, Json, encoded

# Both bound a search through pairs: of a piece's moves, and of the fields of a command.
_REACH_OF_A_MERGE = 60
_MOST_FIELDS = 6

Edit = Mapping[int, Json]
"""By index, the command to put in its place, or `ABSENT` for none."""


def journeys(commands: Sequence[Json]) -> tuple[str, list[list[int]]]:
    """The field that says where a move begins, and each piece's moves, which begin where the last ended.

    The fields for the two ends are those that link the most moves.
    """
    fields = dict.fromkeys(key for command in commands if type(command) is dict for key in command)
    ways = ((pair[0], _journeys(commands, *pair)) for pair in permutations(islice(fields, _MOST_FIELDS), 2))
    origin, best = max(ways, key=lambda way: _links(way[1]), default=("", []))
    return (origin, best) if 4 * _links(best) >= len(commands) else ("", [])


def _journeys(commands: Sequence[Json], origin: str, target: str) -> list[list[int]]:
    found: list[list[int]] = []
    standing: dict[bytes, list[int]] = {}
    for index, command in enumerate(commands):
        if type(command) is dict and origin in command and target in command:
            if not (journey := standing.pop(encoded(command[origin]), [])):
                found.append(journey)
            journey.append(index)
            standing[encoded(command[target])] = journey
    return found


def _links(found: Sequence[Sequence[int]]) -> int:
    return sum(len(journey) - 1 for journey in found)


def merges(commands: Sequence[Json]) -> Iterator[Edit]:
    """The edits that make a move from a to b and the next from b to c one from a to c, or none if c is a."""
    for index, first in enumerate(commands):
        links = (
            (later, second, origin, target)
            for later, second in enumerate(commands[index + 1 : index + _REACH_OF_A_MERGE], index + 1)
            if type(first) is type(second) is dict and first.keys() == second.keys()
            for origin, target in permutations(first, 2)
            if first[origin] != first[target] == second[origin]
        )
        for later, second, origin, target in islice(links, 2):
            if first[origin] == second[target]:
                yield {index: ABSENT, later: ABSENT}
            else:
                merged = {**first, target: second[target]}
                yield {index: merged, later: ABSENT}
                yield {index: ABSENT, later: merged}


def lead_of(edit: Edit) -> int:
    """How many more commands the first of two players who take turns loses than the second."""
    return sum(-1 if index % 2 else 1 for index, command in edit.items() if command is ABSENT)


def edited(commands: Sequence[Json], edit: Edit, lanes: int) -> list[Json]:
    """The commands after an edit. With two `lanes`, a gap closes within one player's turns."""
    changed = [edit.get(index, command) for index, command in enumerate(commands)]
    kept = [[command for command in changed[lane::lanes] if command is not ABSENT] for lane in range(lanes)]
    return [
        command for turn in zip_longest(*kept, fillvalue=ABSENT) for command in turn if command is not ABSENT
    ]
