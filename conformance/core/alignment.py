"""Lines up two lists, so that one missing item is one difference and not one for each item after it."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations, groupby, product
from math import comb
from typing import NamedTuple

from .values import Json, normalised, shared_start, sorted_line

_ID_NAMES = ("id", "uid", "uuid", "guid", "key", "name")
_MOST_REPEATING_ITEMS = 400  # Past this, matching takes cubic time, so items are compared in place.
_FEW_CHANGES = 4  # Lists of one length with no more changes read better in place than shifted.
_MOST_PAIRINGS, _MOST_CHANGED_ITEMS = 50, 20  # These bound the calls of DeepDiff for one run of changes.


class Link(NamedTuple):
    """An item's index in each list, or `None` where that list lacks it."""

    expected: int | None
    actual: int | None
    moved: bool = False


def id_field(expected: Sequence[Json], actual: Sequence[Json]) -> str | None:
    """The field that tells the items of each list apart, if the lists share most of its values."""
    items = [*expected, *actual]
    if not items or not all(isinstance(item, dict) for item in items):
        return None
    names = [name for wanted in _ID_NAMES for name in items[0] if name.lower() == wanted]
    for name in names + [name for name in items[0] if name.endswith(("Id", "ID", "_id"))]:
        if all(type(normalised(item.get(name))) in (int, str) for item in items):
            ours, theirs = ({item[name] for item in side} for side in (expected, actual))
            distinct = len(ours) + len(theirs) == len(items)
            # Where few ids are shared, it is the ids that are wrong.
            if distinct and 2 * len(ours & theirs) >= min(len(ours), len(theirs)):
                return str(name)
    return None


def by_position(expected: int, actual: int) -> list[Link]:
    """Links that pair two lists of these lengths index by index."""
    return [
        Link(index if index < expected else None, index if index < actual else None)
        for index in range(max(expected, actual))
    ]


def by_id(expected: Sequence[Json], actual: Sequence[Json], field: str) -> list[Link]:
    """Links between lists whose items have an id in `field`."""
    ours, theirs = ([sorted_line(item[field]) for item in side] for side in (expected, actual))
    removed, added, changed = _edits(ours, theirs)
    both = set(ours) & set(theirs)
    # An item whose id alone is new has been given another id, and the others have come or gone.
    swapped = [(i, j) for i, j in changed if ours[i] in both or theirs[j] in both]
    return _links(ours, theirs, removed | {i for i, _ in swapped}, added | {j for _, j in swapped})


def by_content(
    expected: Sequence[Json], actual: Sequence[Json], outline: Callable[[Json], str]
) -> list[Link]:
    """Links between lists without ids. `outline` gives a text that equal items share."""
    ours, theirs = [*map(outline, expected)], [*map(outline, actual)]
    in_place = by_position(len(ours), len(theirs))
    changes = sum(a != b for a, b in zip(ours, theirs, strict=False))
    fixed_length = len(ours) == len(theirs)
    if fixed_length and changes <= _FEW_CHANGES:
        return in_place
    removed, added, changed = _edits(ours, theirs)
    # The squares of a board keep their places, so lists of one length shift only on strong evidence.
    if fixed_length and 2 * (len(removed) + len(added) + len(changed)) > changes:
        return in_place
    links = _links(ours, theirs, removed, added)

    def is_unchanged(link: Link) -> bool:
        return (
            link.expected is not None
            and link.actual is not None
            and ours[link.expected] == theirs[link.actual]
        )

    return [
        link
        for unchanged, run in groupby(links, is_unchanged)
        for link in (run if unchanged else _by_likeness(expected, actual, [*run]))
    ]


def _by_likeness(expected: Sequence[Json], actual: Sequence[Json], run: list[Link]) -> list[Link]:
    """Pair off neighbouring changed items so that the fewest fields differ. The rest are missing or extra."""
    from deepdiff import DeepDiff

    ours = [link.expected for link in run if link.expected is not None]
    theirs = [link.actual for link in run if link.actual is not None]
    count = sum(link.expected is not None and link.actual is not None for link in run)
    pairings = comb(len(ours), count) * comb(len(theirs), count)
    if not 1 < pairings <= _MOST_PAIRINGS or len(run) > _MOST_CHANGED_ITEMS:
        return run

    @cache
    def distance(i: int, j: int) -> int:
        return len(DeepDiff(expected[i], actual[j], ignore_numeric_type_changes=True).affected_paths)

    choices = product(combinations(ours, count), combinations(theirs, count))
    partners = dict(zip(*min(choices, key=lambda choice: sum(map(distance, *choice))), strict=True))
    extra = [Link(None, j) for j in theirs if j not in partners.values()]
    return [Link(i, partners.get(i)) for i in ours] + extra


def _edits(ours: Sequence[str], theirs: Sequence[str]) -> tuple[set[int], set[int], list[tuple[int, int]]]:
    """The indices removed from one list, those added to the other, and the pairs changed in place."""
    start = shared_start(ours, theirs)
    end = shared_start(ours[start:][::-1], theirs[start:][::-1])
    ours, theirs = ours[start : len(ours) - end], theirs[start : len(theirs) - end]
    if not ours or not theirs:
        return set(range(start, start + len(ours))), set(range(start, start + len(theirs))), []

    from deepdiff import DeepDiff  # Slow to import, and a green run never needs it.

    # Matching takes cubic time at worst where items repeat.
    slow = len(theirs) - len(set(theirs)) > _MOST_REPEATING_ITEMS
    tree = DeepDiff(ours, theirs, view="tree", zip_ordered_iterables=slow)
    removed, added, changed = (
        [
            [start + level.path(output_format="list", use_t2=side)[0] for side in (False, True)]
            for level in tree.get(kind, ())
        ]
        for kind in ("iterable_item_removed", "iterable_item_added", "values_changed")
    )
    return {i for i, _ in removed}, {j for _, j in added}, [(i, j) for i, j in changed]


def _links(ours: Sequence[str], theirs: Sequence[str], removed: set[int], added: set[int]) -> list[Link]:
    """The links that some edits make. An item that is removed here and added there has moved."""
    arrivals: defaultdict[str, deque[int]] = defaultdict(deque)
    for index in sorted(added):
        arrivals[theirs[index]].append(index)
    staying = (index for index in range(len(theirs)) if index not in added)
    links = []
    for index, text in enumerate(ours):
        if index not in removed:
            links.append(Link(index, next(staying)))
        elif arrivals[text]:
            links.append(Link(index, arrivals[text].popleft(), moved=True))
        else:
            links.append(Link(index, None))
    extra = deque(sorted(set[int]().union(*arrivals.values())))
    return [*_in_order(links, extra), *(Link(None, index) for index in extra)]


def _in_order(links: Sequence[Link], extra: deque[int]) -> Iterator[Link]:
    """The links, with each extra item before the first item that follows it and has stayed."""
    for link in links:
        while extra and link.actual is not None and not link.moved and extra[0] < link.actual:
            yield Link(None, extra.popleft())
        yield link
