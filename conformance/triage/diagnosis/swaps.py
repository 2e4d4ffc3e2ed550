"""Random draws that both sides make, but in another order, so that each lands in another's field."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, permutations
from typing import Literal

from ...core.cases import Case
from ...core.differences import differences
from ...core.failure import Cause
from ...core.values import Json, keys_of, lookup, pointer, same, walk
from ...render.wording import listed
from .draws import INDEX, far_apart
from .experiments import Experiments, Step
from .families import family
from .generators import ONE_WORD, Words
from .inputs import are_numbers
from .occasions import detours, other_games
from .widths import integer

_DRAW_ORDER = family(
    "draw-order",
    "Two random values change places",
    others="two results that are stored in each other's field",
    fix="Make each draw a statement of its own, in the order of the rules: C and C++ evaluate arguments in "
    "any order.",
)

_SEEDS = 24
"""Two coins differ on half of the seeds, which must still leave `_CONVINCING` failures."""
_CONVINCING = 5
"""The different failures that must show one pattern. Even for two coins, that is seldom a coincidence."""
_MOST_FIELDS = 8
"""More fields than this change places in a shuffle or a sort, not among the arguments of a call."""
_MOST_DRAWS = 12  # The search for two draws grows with the square of this.
_WIDEST_RANGE = 1024  # Each range up to this is tried, which covers dice, percentages and most maps.

Column = tuple[float, ...]
"""One number for each of the failures that are studied."""


@dataclass(frozen=True)
class FailingStep:
    """One failing step, and where it has each of the fields at stake, whose indexes may vary."""

    step: Step
    paths: Mapping[str, str]


def swapped_draws(experiments: Experiments) -> Cause | None:
    """The cause, if the same fields show the same exchange in several failures near this one."""
    own = experiments.departure(experiments.case)
    if own is None or not 0 < len(_numeric_differences(own)) <= _MOST_FIELDS:
        return None
    found = _alike(own, _departures(experiments, experiments.with_other_seeds(_SEEDS)))
    if len(found) < _CONVINCING and _generators(own):
        # A late failure seldom shows on another seed. In other games, only a step that draws is evidence.
        games = chain(other_games(experiments), detours(experiments))
        found = _alike(own, filter(_generators, _departures(experiments, games)))
    if len(found) < _CONVINCING or len(found[0].paths) > _MOST_FIELDS:
        return None
    expected, actual = _columns(found, "expected"), _columns(found, "actual")
    gaps = {path: _minus(actual[path], expected[path]) for path in expected}
    if not all(min(gap) < 0 < max(gap) for gap in gaps.values()):
        return None  # A rule that sorts the values, or takes the larger, errs in one direction.
    seen = _exchanged_values(found, expected, actual) or _exchanged_draws(found, expected, gaps)
    return _DRAW_ORDER(f"In {len(found)} failures, {seen}.") if seen else None


def _columns(
    found: Sequence[FailingStep], state: Literal["before", "expected", "actual"]
) -> dict[str, Column]:
    return {
        field: tuple(lookup(getattr(one.step, state), one.paths[field]) for one in found)
        for field in found[0].paths
    }


def _departures(experiments: Experiments, cases: Iterable[Case]) -> Iterator[Step]:
    return filter(None, map(experiments.departure, cases))


def _numeric_differences(step: Step) -> set[str]:
    """The paths that differ, if all of them hold numbers."""
    places = differences(step.expected, step.actual, lined_up=False)
    numeric = all(are_numbers(place.expected, place.actual) for place in places)
    return {place.path for place in places} if numeric else set()


def _alike(own: Step, others: Iterable[Step]) -> list[FailingStep]:
    """The failures, each on other draws, that differ in the same fields as `own` and nowhere else.

    Two draws may be equal by chance, so no one failure need show all of the fields.
    """
    steps = [(step, _numeric_differences(step)) for step in (own, *others)]
    widest = max((paths for _, paths in steps if paths >= steps[0][1]), key=len)
    fields = sorted(widest)
    found = {}
    for step, differing in steps:
        paths = _relocated(fields, differing)
        values = [value for path in paths.values() for value in step.at(path)]
        if differing and differing <= {*paths.values()} and are_numbers(*values):
            draws = [lookup(step.before, path) for path in _generators(step)]
            found[str([step.case.seed, draws, values])] = FailingStep(step, paths)
    return list(found.values())


def _relocated(fields: Sequence[str], differing: set[str]) -> dict[str, str]:
    """The fields' paths, or those in another item of the same list if that is where a failure differs."""
    ours, theirs = ({path.rpartition("/")[0] for path in paths} for paths in (fields, differing))
    if len(ours) == len(theirs) == 1 and len({INDEX.sub("", owner) for owner in ours | theirs}) == 1:
        return {field: min(theirs) + field.removeprefix(min(ours)) for field in fields}
    return {field: field for field in fields}


def _minus(a: Sequence[float], b: Sequence[float]) -> Column:
    """The differences, rounded, since adding a fraction to two bases does not lose the same last bits."""
    return tuple(round(x - y, 9) for x, y in zip(a, b, strict=True))


def _changes(column: Column) -> Column:
    """The column without its constant part."""
    return _minus(column, [column[0]] * len(column))


def _exchanged_values(
    found: Sequence[FailingStep], expected: dict[str, Column], actual: dict[str, Column]
) -> str:
    """Evidence, if each field is its own base plus what the other side added to another field."""
    totals = (tuple(map(sum, zip(*side.values(), strict=True))) for side in (expected, actual))
    if any(_minus(*totals)):
        return ""
    known = {_changes(column) for column in _numbers_before([one.step for one in found]).values()}
    for bases in _bases(found):
        ours, theirs = (
            sorted(_changes(_minus(side[path], bases[path])) for path in side) for side in (expected, actual)
        )
        # An amount that is moved, or that the state already held, is not two draws.
        drawn = all(any(column) and column not in known for column in ours)
        if ours == theirs and drawn and any(map(sum, zip(*ours, strict=True))):
            plain = sorted(expected.values()) == sorted(actual.values())
            what = "each other's value" if plain else "each other's random part, added to their own base"
            return f"{listed(expected)} have {what}"
    return ""


def _numbers_before(steps: Sequence[Step]) -> dict[str, Column]:
    paths = (pointer(keys) for keys, value in walk(steps[0].before) if are_numbers(value))
    columns = {path: tuple(lookup(step.before, path) for step in steps) for path in paths}
    return {path: column for path, column in columns.items() if are_numbers(*column)}


def _bases(found: Sequence[FailingStep]) -> Iterator[dict[str, Column]]:
    """What the draws may be added to: constants, the fields' old values, or another object's like fields."""
    steps, paths = [one.step for one in found], found[0].paths
    yield dict.fromkeys(paths, (0,) * len(steps))
    old = _columns(found, "before")
    if all(are_numbers(*column) for column in old.values()):
        yield old
    before = _numbers_before(steps)
    fields = {path: pointer(keys_of(path)[-1:]) for path in paths}
    for owner in dict.fromkeys(path.rpartition("/")[0] for path in before):
        if all(owner + field in before for field in fields.values()):
            yield {path: before[owner + field] for path, field in fields.items()}
    gone = [_removed(step, list(fields.values())) for step in steps]
    if all(gone):
        yield {path: tuple(lookup(item, field) for item in gone) for path, field in fields.items()}


def _removed(step: Step, fields: Sequence[str]) -> Json:
    """The first object with numbers in these fields that the step took out of the state, or `None`."""

    def holders(state: Json) -> Iterator[tuple[list[Json], Json]]:
        parts = (([lookup(part, field) for field in fields], part) for _, part in walk(state))
        return ((values, part) for values, part in parts if are_numbers(*values))

    left = [values for values, _ in holders(step.expected)]
    return next((part for values, part in holders(step.before) if values not in left), None)


def _generators(step: Step) -> list[str]:
    """The fields that the step has moved as a draw moves a generator, and alike on both sides."""
    fields = ((pointer(keys), value) for keys, value in walk(step.before))
    return [path for path, old in fields if same(*step.at(path)) and far_apart(old, step.at(path)[0])]


def _exchanged_draws(
    found: Sequence[FailingStep], expected: dict[str, Column], gaps: dict[str, Column]
) -> str:
    """Evidence, for a common generator whose state is its output, that fields take each other's draws.

    This needs no base, and allows each field a range of its own.
    """
    steps = [one.step for one in found]
    for generator in _generators(steps[0]):
        for modulus, draws in _draws_made(steps, generator):
            if len(gaps) == 1:
                if _is_a_difference(found, expected, gaps, draws, modulus):
                    return (
                        f"{listed(gaps)} takes the difference of two draws of {generator} the other way round"
                    )
            elif _is_an_exchange([_two_draws(gap, draws, modulus) for gap in gaps.values()]):
                return f"{listed(gaps)} are made from each other's draws of {generator}"
    return ""


def _draws_made(steps: Sequence[Step], path: str) -> Iterator[tuple[int, list[Column]]]:
    """For each common generator that fits, its modulus and each draw that all of the steps have made."""
    ends = [(integer(lookup(step.before, path)), integer(step.at(path)[0])) for step in steps]
    for generator in ONE_WORD:
        rows = []
        for first, last in ends:
            states: list[Words] = [((first or 0) % generator.modulus,)]
            count = generator.draws_between(states[0], ((last or 0) % generator.modulus,), _MOST_DRAWS * 10)
            while len(states) <= min(count or 0, _MOST_DRAWS):
                states.append(generator.advance(states[-1]))
            rows.append([state for (state,) in states[1:]])
        if all(rows):
            yield generator.modulus, list(zip(*rows, strict=False))


def _cuts(draws: Sequence[Column], modulus: int) -> Iterator[list[Column]]:
    """The draws as they are cut down to each range, by a remainder and by scaling."""
    for size in range(2, _WIDEST_RANGE + 1):
        yield [tuple(state % size for state in draw) for draw in draws]
        yield [tuple(state * size // modulus for state in draw) for draw in draws]


def _two_draws(gap: Column, draws: Sequence[Column], modulus: int) -> tuple[int, int] | None:
    """The reference's draw and the port's, if taking one for the other makes this gap in every failure."""
    pairs = (
        (i, j)
        for cut in _cuts(draws, modulus)
        for i, j in permutations(range(len(cut)), 2)
        if all(b - a == size for a, b, size in zip(cut[i], cut[j], gap, strict=True))
    )
    return next(pairs, None)


def _is_an_exchange(pairs: Sequence[tuple[int, int] | None]) -> bool:
    """Whether the port uses the same draws as the reference, none of them twice."""
    ours, theirs = ([pair[side] for pair in pairs if pair] for side in (0, 1))
    return len({*ours}) == len(pairs) and sorted(ours) == sorted(theirs)


def _is_a_difference(
    found: Sequence[FailingStep],
    expected: dict[str, Column],
    gaps: dict[str, Column],
    draws: Sequence[Column],
    modulus: int,
) -> bool:
    """Whether the one field is its base plus `a - b` on the reference, and plus `b - a` on the port."""
    [(path, gap)] = gaps.items()
    half = tuple(-size / 2 for size in gap)
    base = _changes(_minus(expected[path], half))
    known = (_changes(bases[path]) for bases in _bases(found))
    return base in known and _two_draws(half, draws, modulus) is not None
