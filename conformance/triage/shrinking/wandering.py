"""A random walk among failing cases that never grow longer.

Commands hold each other in place: a queen's move cannot go while a knight answers it. Trying other commands
and other orders, which gains nothing by itself, loosens such knots until a removal works.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from random import Random

from ...core.cases import Case
from ...core.values import ABSENT, Json, lookup, pointer
from .links import Edit, edited, journeys, lead_of, merges
from .shrinker import Predicate, Shrinker

_SHORTEST = 6
"""The passes try everything that could be done with fewer commands."""
_BATCH = 16
"""Only the first that fails is used, so more in a request would be wasted."""
# Most variations remove something, since only that gains. These five were chosen on games of chess.
_SHARE_OF_SWAPS = 0.1
_SHARE_OF_REPLACEMENTS = 0.15
_SHARE_REDIRECTED = 0.6
_LOST_MOVES = (1, 1, 1, 2, 3, 100)
_MOST_EDITS = 4


def wander(shrinker: Shrinker, predicate: Predicate, random: Random, patience: float) -> None:
    """Vary the shrinker's case until `patience` candidates for each command have brought no shorter one."""
    neighbours, in_vain = _Neighbours(shrinker.case, predicate, random), 0
    while predicate.screens and (length := len(shrinker.case.commands)) >= _SHORTEST:
        if (in_vain := in_vain + _BATCH) > patience * length:
            return
        batch = sorted((neighbours.draw() for _ in range(_BATCH)), key=lambda case: len(case.commands))
        if (case := next(iter(predicate.suspects(batch)), None)) is None:
            continue
        # A step that gains nothing gets no close look. If it strays to another fault, the next gain fails.
        if len(case.commands) < length:
            in_vain = 0 if shrinker.attempt(case) else in_vain
            case = shrinker.case
        neighbours = _Neighbours(case, predicate, random)


class _Neighbours:
    """Draws cases that differ a little from one, and are no longer."""

    def __init__(self, case: Case, predicate: Predicate, random: Random) -> None:
        self._case = case
        self._commands = case.commands
        self._random = random
        self._legal: Callable[[int], Sequence[Json]] = cache(partial(predicate.legal_moves, case))
        self._origin, found = journeys(case.commands)
        self._pieces = found or [[index] for index in range(len(case.commands))]
        turns = {frozenset(index % 2 for index in piece) for piece in found}
        self._lanes = 2 if turns == {frozenset({0}), frozenset({1})} else 1
        """Two where each piece moves in the turns of only one of two players."""
        self._merges = list(merges(case.commands)) if found else []

    def draw(self) -> Case:
        while True:
            share = self._random.random()
            if share < _SHARE_OF_SWAPS:
                edit = self._swap()
            elif share < _SHARE_OF_SWAPS + _SHARE_OF_REPLACEMENTS:
                edit = self._replacement(self._random.choice(self._pieces)[-1])
            else:
                edit = self._balanced_removal() if self._lanes == 2 else self._removal()
            if (commands := edited(self._commands, edit, self._lanes)) != self._commands:
                return replace(self._case, commands=commands)

    def _near(self, index: int) -> int:
        distance = self._lanes * (1 + int(self._random.expovariate(1 / 3)))
        return (index + self._random.choice((-distance, distance))) % len(self._commands)

    def _swap(self) -> Edit:
        second = self._near(first := self._random.randrange(len(self._commands)))
        return {first: self._commands[second], second: self._commands[first]}

    def _replacement(self, index: int) -> Edit:
        """Another legal move, and more often than not one of the same piece."""
        moves, path = self._legal(index), pointer([self._origin])
        if self._origin and self._random.random() < 0.7:
            moves = [move for move in moves if lookup(move, path) == lookup(self._commands[index], path)]
        return {index: self._random.choice(moves)} if moves else {}

    def _shortening(self, lane: int | None = None) -> Edit:
        """An edit by which a piece takes a shortcut, or stops early, or stops somewhere else."""
        random = self._random
        shortcuts = [one for one in self._merges if lane is None or all(index % 2 == lane for index in one)]
        if shortcuts and random.random() < 0.5:
            return random.choice(shortcuts)
        piece = random.choice([one for one in self._pieces if lane in (None, one[0] % 2)])
        kept = max(0, len(piece) - random.choice(_LOST_MOVES))
        edit = dict.fromkeys(piece[kept:], ABSENT)
        if kept and random.random() < _SHARE_REDIRECTED:
            edit |= self._replacement(piece[kept - 1])
        return edit

    def _removal(self) -> Edit:
        """One removal, alone or with another or a replacement close by."""
        edit, share = self._shortening(), self._random.random()
        other = self._near(min(edit))
        if share < 0.6:
            return {other: ABSENT, **edit}
        return {**self._replacement(other), **edit} if share < 0.8 else edit

    def _balanced_removal(self) -> Edit:
        edit = dict(self._shortening())
        for _ in range(_MOST_EDITS):
            if not (lead := lead_of(edit)):
                return edit
            edit |= self._shortening(lane=int(lead > 0))
        return {}
