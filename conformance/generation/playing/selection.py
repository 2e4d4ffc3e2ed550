"""Choosing, from the many games of a search, the few that reach the most."""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache, partial

from ...core.cases import Case
from .archive import Archive
from .facts import family, is_event
from .games import GOAL, Feature, Route

_COST_OF_A_CASE = 300
"""In commands. It weighs one long case against several short ones."""
_VALUE_OF_A_GOAL = 100


def _value(archive: Archive, feature: Feature) -> float:
    """Every event is a rule at work, however common. A fact is worth less the more alternatives it has."""
    if isinstance(feature, tuple):
        event, other = feature
        return archive.weight(event) * (2 if is_event(other) else 1 / archive.alternatives(other))
    if family(feature) == GOAL:
        return _VALUE_OF_A_GOAL
    return 1 + 3 * archive.weight(feature) if is_event(feature) else 1 / archive.alternatives(feature)


def best_cases(
    suite: str, routes: Iterable[Route], archive: Archive, covered: set[Feature]
) -> Iterator[tuple[Case, list[Feature]]]:
    """Each case adds the most to what is `covered`, and comes with what it adds, best first.

    A route knows only what it was among the first to reach, so the caller may add more after each case.
    """
    archive.refresh()
    routes = list(routes)
    value = cache(partial(_value, archive))

    def additions(route: Route) -> dict[Feature, int]:
        return {feature: length for length, feature in reversed(route.finds) if feature not in covered}

    def worth(route: Route) -> float:
        added = additions(route)
        return sum(map(value, added)) / (max(added.values(), default=0) + _COST_OF_A_CASE)

    # A route's worth seldom rises as others are chosen, so most need not be weighed again.
    queue = [(-worth(route), index) for index, route in enumerate(routes)]
    heapq.heapify(queue)
    while queue:
        _, index = heapq.heappop(queue)
        route = routes[index]
        if not (present := worth(route)):
            continue
        if queue and present < -queue[0][0]:
            heapq.heappush(queue, (-present, index))
            continue
        added = additions(route)
        covered.update(added)
        case = Case(suite, route.config, route.seed, route.played(max(added.values())))
        yield case, sorted(added, key=value, reverse=True)
