"""Measures how far stored vectors get into a game. They hold every state, so nothing is played."""

from collections.abc import Sequence
from itertools import chain, pairwise

from ..core.reach import Reach
from ..corpus.store import Vector
from ..generation.kinds import Kinds
from ..generation.pool import Pool
from ..project.suite import Suite
from .gauges import gauges_of
from .memory import stored_profile
from .profile import Profile
from .profiler import Profiler


def reach_of(suite: Suite, pool: Pool, vectors: Sequence[Vector]) -> Reach:
    """Count the vectors' commands that had an effect, the lengths of their games and the goals reached."""
    kinds, goals = Kinds.of(suite.command, chain(*pool.commands, pool.even_commands)), suite.settings.goals
    reach, profile = Reach.blank((), goals), stored_profile(suite, pool.memory) or _profile_of(vectors)
    for vector in vectors:
        length, states = 0, map(profile.without_clocks, vector.states)
        for command, changes, (before, after) in zip(
            vector.case.commands, vector.changes, pairwise(states), strict=False
        ):
            effective = bool(changes) and (not profile.clocks or before != after)
            length += effective
            reach.count(kinds(command), effective=effective, length=length)
        if not vector.error:
            reach.count_game(length)
        reach.goals.update(
            goal.name for goal in goals if any(not goal.distance(one) for one in vector.states)
        )
    return reach


def _profile_of(vectors: Sequence[Vector]) -> Profile:
    profiler = Profiler()
    for vector in vectors:
        gauges = list(map(gauges_of, vector.states))
        for changes, (before, after) in zip(vector.changes, pairwise(gauges), strict=True):
            if changes:
                profiler.observe(before, after, gauges[0], 1)
    return profiler.profile
