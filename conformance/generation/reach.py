"""The reach of stored vectors, which hold every state and so need no playing."""

from collections.abc import Iterable
from itertools import chain

from ..core.reach import Reach
from ..corpus.store import Vector
from ..project.suite import Suite
from .kinds import Kinds
from .pool import Pool


def reach_of(suite: Suite, pool: Pool, vectors: Iterable[Vector]) -> Reach:
    kinds, goals = Kinds.of(suite.command, chain(*pool.commands)), suite.settings.goals
    reach = Reach.blank((), goals)
    for vector in vectors:
        length = 0
        for command, changes in zip(vector.case.commands, vector.changes, strict=False):
            length += bool(changes)
            reach.count(kinds(command), effective=bool(changes), length=length)
        if not vector.error:
            reach.count_game(length)
        reach.goals.update(
            goal.name for goal in goals if any(not goal.distance(one) for one in vector.states)
        )
    return reach
