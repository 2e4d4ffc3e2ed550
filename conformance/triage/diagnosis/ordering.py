"""Lists with the wrong order or the wrong survivors, and containers that are shared."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from ...core.cases import Case
from ...core.failure import Cause
from ...core.values import Json, Keys, compact, fingerprint, keys_of, lookup, pointer, same, walk
from .experiments import Experiments, Sample
from .families import family
from .inputs import NumericInput, are_numbers, numeric_inputs, parts_of, with_part

_TEXT_SORT = partial(
    Cause,
    "text-sort",
    "Numbers are sorted as text",
    fix="Compare them as numbers. JavaScript's sort needs a comparator: (a, b) => a - b.",
)
_TIES = family(
    "reordered-ties",
    "Items that tie come in another order",
    others="a second sort key that one side lacks or turns round",
    fix="Use a stable sort (sort.SliceStable, std::stable_sort, OrderBy), do not reverse a sorted list, or "
    "break ties by a unique key on both sides.",
)
_REMOVAL = family(
    "removal-while-iterating",
    "Items are removed from a list while iterating over it",
    others="an index that is advanced twice",
    fix="Build a new list of the survivors, or iterate backwards or over a copy.",
)
_SHARED = partial(
    Cause,
    "aliasing",
    "Two parts of the state are one object",
    fix="Give each its own list or object. [[]] * n and Array(n).fill([]) repeat a single one.",
)


def _containers(experiments: Experiments) -> Iterator[tuple[str, Json, Json]]:
    """What holds the first difference, innermost first, with its value on each side."""
    frame, keys = experiments.failure.frames[-1], keys_of(experiments.failure.paths[0])
    for path in (pointer(keys[:depth]) for depth in reversed(range(len(keys) + 1))):
        expected, actual = lookup(frame.expected, path), lookup(frame.actual, path)
        if isinstance(expected, dict | list) and type(expected) is type(actual):
            yield path, expected, actual


def _holds_nearby(experiments: Experiments, sign: Callable[[Sample], bool]) -> bool:
    """Whether every nearby case that fails shows the same sign, which a coincidence would not."""
    return all(sample.agrees or sign(sample) for sample in experiments.neighbours())


def _reordered(expected: Json, actual: Json) -> bool:
    lists = isinstance(expected, list) and isinstance(actual, list)
    return lists and sorted(map(fingerprint, expected)) == sorted(map(fingerprint, actual))


def _sort_keys(expected: list[Json], actual: list[Json]) -> Iterator[tuple[str, list[Json], list[Json]]]:
    """Each numeric field of the items, or the items themselves, as it runs down both lists."""
    for field in (pointer(keys) for keys, _ in walk(expected[0])) if expected else ():
        ours, theirs = ([lookup(item, field) for item in items] for items in (expected, actual))
        if are_numbers(*ours):
            yield field, ours, theirs


def _is_sorted(values: list[Json]) -> bool:
    return values in (sorted(values), sorted(values, reverse=True))


def _sorted_as_text(expected: Json, actual: Json) -> bool:
    return _reordered(expected, actual) and any(
        numeric != textual
        and numeric == sorted(numeric, reverse=descending)
        and textual == sorted(numeric, key=compact, reverse=descending)
        for _, *sides in _sort_keys(expected, actual)
        for numeric, textual in (sides, sides[::-1])
        for descending in (False, True)
    )


def text_sort(experiments: Experiments) -> Cause | None:
    """The cause, if one side has a list in order of value and the other in order of spelling."""
    path, expected, actual = next(
        (found for found in _containers(experiments) if _sorted_as_text(*found[1:])), ("", None, None)
    )
    if expected and _holds_nearby(experiments, lambda sample: _sorted_as_text(*sample.at(path))):
        return _TEXT_SORT(
            f"{path} is {compact(actual)[:80]} for {compact(expected)[:80]}: one is in order of value, the "
            "other of spelling."
        )
    return None


def reordered_ties(experiments: Experiments) -> Cause | None:
    """The cause, if two sorted lists differ only in the order of items that tie."""
    for path, expected, actual in _containers(experiments):
        if not _reordered(expected, actual):
            continue
        for field, ours, theirs in _sort_keys(expected, actual):
            if ours == theirs and _is_sorted(ours) and len(set(ours)) > 1 and len(ours) > 5:
                return _TIES(f"Both sides have {path} in order of {field}; only items that tie have moved.")
        for tied in _tied_inputs(experiments.case):
            rising, falling = (_untied(experiments, order) for order in (tied, tied[::-1]))
            if rising and falling and rising.agrees and falling.agrees and _follows(rising, falling, path):
                return _TIES(
                    f"{path} has the same items in another order, and agrees once {tied[0].path} and its "
                    "like are all different."
                )
    return None


def _tied_inputs(case: Case) -> Iterator[list[NumericInput]]:
    """Groups of numbers that play the same part, such as each unit's speed, and are not all different."""
    groups: defaultdict[Keys, list[NumericInput]] = defaultdict(list)
    for variable in islice(numeric_inputs(case), 2000):
        groups[tuple("*" if isinstance(key, int) else key for key in variable.keys)].append(variable)
    return (
        variables
        for variables in groups.values()
        if len({variable.value for variable in variables}) < len(variables)
    )


def _untied(experiments: Experiments, variables: list[NumericInput]) -> Sample | None:
    case, lowest = experiments.case, min(variable.value for variable in variables)
    for value, variable in enumerate(variables, lowest):
        case = variable.with_value(case, value)
    return experiments.sample(case)


def _follows(rising: Sample, falling: Sample, path: str) -> bool:
    """Whether the numbers decide the order of a list, and not what is in it."""
    first, second = rising.at(path)[0], falling.at(path)[0]
    if not isinstance(first, list) or not isinstance(second, list) or len(first) != len(second):
        return False
    return len(first) > 1 and not same(first, second)


def removal_while_iterating(experiments: Experiments) -> Cause | None:
    """The cause, if every second one stays of some neighbours that should all leave a list."""
    for path, expected, actual in _containers(experiments):
        if not isinstance(expected, list) or abs(len(actual) - len(expected)) != 1:
            continue
        for grow in _ways_to_grow(experiments):
            excesses = (_excess(experiments.sample(grow(extra)), path) for extra in range(1, 6))
            shortest = min(len(expected), len(actual))
            if all(found == (shortest, count // 2) for count, found in enumerate(excesses, 3)):
                return _REMOVAL(f"Of 2 to 7 neighbours that should leave {path}, every second one stays.")
    return None


def _ways_to_grow(experiments: Experiments) -> Iterator[Callable[[int], Case]]:
    def repeating(keys: Keys, items: list[Json], index: int, extra: int) -> Case:
        return with_part(experiments.case, keys, [*items[:index], *[items[index]] * extra, *items[index:]])

    def raising(variable: NumericInput, extra: int) -> Case:
        return variable.with_value(experiments.case, variable.value + extra)

    for keys, part in [(("commands",), list(experiments.case.commands)), *parts_of(experiments.case)]:
        if isinstance(part, list):
            yield from (partial(repeating, keys, part, index) for index in range(min(len(part), 4)))
    yield from (partial(raising, variable) for variable in experiments.variables)


def _excess(sample: Sample | None, path: str) -> tuple[int, int] | None:
    lengths = sorted(len(side) for side in (sample.at(path) if sample else ()) if isinstance(side, list))
    return (lengths[0], lengths[1] - lengths[0]) if len(lengths) == 2 else None


def shared_container(experiments: Experiments) -> Cause | None:
    """The cause, if a list or object that should stay as it was changes just as an equal one does."""
    if len(experiments.failure.frames) < 2:
        return None
    before, now = experiments.failure.frames[-2].expected, experiments.failure.frames[-1]
    for path, expected, actual in _containers(experiments):
        if not same(lookup(before, path), expected):
            continue
        for twin in (pointer(keys) for keys, part in walk(now.expected) if same(part, actual)):
            if same(lookup(before, twin), expected) and _holds_nearby(
                experiments, partial(_twins, path, twin)
            ):
                return _SHARED(f"{path} should not change, but changes exactly as {twin} does.")
    return None


def _twins(path: str, twin: str, sample: Sample) -> bool:
    return same(sample.at(path)[1], sample.at(twin)[1])
