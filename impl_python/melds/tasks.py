"""Task cards (RULES.md, 9)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .cards import COLOURS, NUMBERS, PATTERNS, WILD, Card, having

TASKS_DEALT = {1: 0, 2: 5, 3: 4, 4: 3}


class Task(NamedTuple):
    goal: str
    letters: str
    reward: str


# The goal, the name of its reward in the score table, and the letters that each card counts.
_DECK = (
    ("most", "mostColour", COLOURS),
    ("most", "mostPattern", PATTERNS),
    ("most", "mostNumber", NUMBERS),
    ("most", "mostWild", WILD),
    ("fewest", "fewestColour", COLOURS),
    ("fewest", "fewestPattern", PATTERNS),
    ("fewest", "fewestNumber", NUMBERS),
    ("equal", "twoEqualColour", ("RG", "RB", "GB")),
    ("equal", "twoEqualPattern", ("DL", "DP", "LP")),
    ("equal", "twoEqualNumber", ("12", "23", "34", "45", "56", "67", "78", "89", "91")),
    ("equal", "threeEqualColour", (COLOURS,)),
    ("equal", "threeEqualPattern", (PATTERNS,)),
)
TASKS: Mapping[str, Task] = {
    f"{goal}-{letters}": Task(goal, letters, reward) for goal, reward, cards in _DECK for letters in cards
}


def claimant(task: Task, melded: Sequence[Sequence[Card]]) -> int | None:
    """The seat that wins a task, given each seat's melded cards."""
    claims = {}
    for seat, cards in enumerate(melded, 1):
        count, *unequal = {len(having(letter, cards)) for letter in task.letters}
        if task.goal == "fewest":
            claims[seat] = -count
        elif count and not unequal:
            claims[seat] = count
    leaders = [seat for seat, claim in claims.items() if claim == max(claims.values())]
    return leaders[0] if len(leaders) == 1 else None
