"""Tells a user which goals the vectors miss, and what to do about each."""

from collections.abc import Iterator, Sequence

from ...corpus.store import Vector
from ...project.suite import Suite


def missed_goals(suite: Suite, vectors: Sequence[Vector], *, searched: bool) -> Iterator[str]:
    """Give a warning, with advice, for each of the suite's goals that no vector reaches."""
    states = [state for vector in vectors for state in vector.states]
    for goal in suite.settings.goals:
        if any(goal.distance(state) == 0 for state in states):
            continue
        if absent := goal.paths_absent_from(states):
            advice = f"None of their states has {' or '.join(absent)}, so check the spelling."
        elif searched:
            advice = "Raise `search` in suite.toml, or add a hand-written case that leads to it."
        else:
            advice = "`conformance vectors --redraw` searches for it."
        yield f"{suite.name}: no vector reaches the goal {goal.name!r}. {advice}"
