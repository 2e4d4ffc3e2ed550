"""One value written as the changes that make it from another, which `timeline.js` applies.

A patch is one of these:

    7, "a", null      the new value, where it has no parts
    [value]           the new value, where it has
    []                nothing: the field is gone
    {key: patch}      changes to the fields of an object, or to the items of a list that keep their places
    [runs, {...}]     a list made of runs of the old one, each [first index, count], and then changed.
                      A run whose first index is null holds new items

>>> patch({"hp": 9, "hand": [1, 2, 3]}, {"hp": 7, "hand": [1, 3]})
{'hp': 7, 'hand': [[[0, 1], [2, 1]], {}]}
"""

from collections.abc import Iterable, Sequence

from ...core.alignment import id_field
from ...core.values import ABSENT, Json, same

_Sources = Sequence[int | None]
"""For each item of a new list, its index in the old one."""


def patch(before: Json, after: Json) -> Json:
    """The changes that make `after` from `before`. They save space, and do not say which item is which."""
    if isinstance(before, dict) and isinstance(after, dict):
        changes = _changes((key, before.get(key, ABSENT), value) for key, value in after.items())
        return changes | {key: [] for key in before.keys() - after.keys()}
    if isinstance(before, list) and isinstance(after, list):
        if (sources := _sources(before, after)) is None:
            return _changes(zip(range(len(after)), before, after, strict=True))
        earlier = (ABSENT if source is None else before[source] for source in sources)
        return [_runs(sources), _changes(zip(range(len(after)), earlier, after, strict=True))]
    return [] if after is ABSENT else [after] if isinstance(after, dict | list) else after


def _changes(parts: Iterable[tuple[str | int, Json, Json]]) -> dict[str, Json]:
    # `same` decides, and the tests before it only spare most of the calls.
    return {
        str(key): patch(old, new)
        for key, old, new in parts
        if old is not new and (old != new or not (type(old) is type(new) is int or same(old, new)))
    }


def _sources(before: list[Json], after: list[Json]) -> _Sources | None:
    """A cheap guess at where each item came from, or `None` if every item keeps its place."""
    if len(before) == len(after) and id_field(before[-1:], after[-1:]):
        return None
    if field := id_field(before, after):
        places = {item[field]: index for index, item in enumerate(before)}
        return [places.get(item[field]) for item in after]
    if len(before) == len(after):
        return None
    shorter = min(len(before), len(after))
    kept_at_the_end = next((count for count in range(shorter) if before[~count] != after[~count]), shorter)
    start = shorter - kept_at_the_end
    return [
        *range(start),
        *[None] * (len(after) - shorter),
        *range(len(before) - kept_at_the_end, len(before)),
    ]


def _runs(sources: _Sources) -> list[list[Json]]:
    runs: list[list[Json]] = []
    for source in sources:
        if runs and source == (None if runs[-1][0] is None else sum(runs[-1])):
            runs[-1][1] += 1
        else:
            runs.append([source, 1])
    return runs
