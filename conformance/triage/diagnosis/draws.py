"""A generator that is out of step with the reference's, in any game that keeps it in the state."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...core.cases import Case
from ...core.report import Cause
from ...core.values import ABSENT, Difference, Json, compact, same
from .experiments import Experiments
from .families import family
from .occasions import occasions
from .widths import integer

_DRAW_COUNT = family(
    "draw-count",
    "The generator has made too many or too few draws",
    others="a wrong rule that decides whether to draw",
    fix="Draw exactly when the rules do, even if the result is unused or the range has one value. Give "
    "cosmetic effects a generator of their own. A `log` of the draws in suite.toml shows which one it is.",
)

_MAX_DRAWS = 3000
_MAX_PLACES = 6
_SMALLEST_STATE = 2**15
"""Two smaller numbers could follow one another in some generator by chance."""

_Recurrence = tuple[int, Callable[[int], int]]
"""The number of states, and the step from one to the next."""


def _linear(multiplier: int, increment: int, modulus: int) -> _Recurrence:
    return modulus, lambda state: (state * multiplier + increment) % modulus


def _xorshift(bits: int, *shifts: int) -> _Recurrence:
    """A negative shift goes to the right."""

    def advance(state: int) -> int:
        for shift in shifts:
            state ^= (state << shift) % 2**bits if shift > 0 else state >> -shift
        return state

    return 2**bits, advance


_RECURRENCES = (
    *(_linear(multiplier, 0, 2**31 - 1) for multiplier in (48_271, 16_807)),  # MINSTD
    *(_linear(1_103_515_245, 12_345, 2**bits) for bits in (31, 32)),  # The C standard's
    *(_linear(214_013, 2_531_011, 2**bits) for bits in (31, 32)),  # Microsoft's
    _linear(1_664_525, 1_013_904_223, 2**32),  # Numerical Recipes
    _linear(0x5DEECE66D, 11, 2**48),  # Java and drand48
    _linear(6_364_136_223_846_793_005, 1_442_695_040_888_963_407, 2**64),  # PCG's default stream
    _linear(1, 0x6D2B79F5, 2**32),  # mulberry32
    _linear(1, 0x9E3779B9, 2**32),  # SplitMix32
    _linear(1, 0x9E3779B97F4A7C15, 2**64),  # SplitMix64
    _xorshift(32, 13, -17, 5),
    _xorshift(64, 13, -7, 17),
    _xorshift(64, -12, 25, -27),
)


def draw_count(experiments: Experiments) -> Cause | None:
    places = experiments.failure.differences
    for place in islice(_possible_generators(experiments), _MAX_PLACES):
        if seen := _draws_apart(place) or _same_stream(experiments, place.path):
            holder = place.path.rpartition("/")[0] or place.path  # A generator may have several words.
            others = [other for other in places if not f"{other.path}/".startswith(f"{holder}/")]
            if not others:
                return _DRAW_COUNT(f"{seen} Nothing else differs.")
            if _all_random(experiments, place.path, others):
                return _DRAW_COUNT(f"{seen} All else that differs does so at random.")
    return None


def _possible_generators(experiments: Experiments) -> Iterator[Difference]:
    """A small generator's two states may lie close by chance, but not on every seed."""
    places = experiments.failure.differences
    near = [place for place in places if not _far_apart(place.expected, place.actual)]
    yield from (place for place in places if place not in near)
    samples = list(experiments.reseeded(16)) if near else []
    yield from (place for place in near if any(_far_apart(*sample.at(place.path)) for sample in samples))


def _far_apart(expected: Json, actual: Json) -> bool:
    ours, theirs = integer(expected), integer(actual)
    if ours is None or theirs is None:  # Wide states often travel in hexadecimal.
        return all(isinstance(text, str) and len(text) >= 8 for text in (expected, actual))
    return 0 not in (ours, theirs) and abs(ours - theirs) >= _SMALLEST_STATE


def _draws_apart(place: Difference) -> str | None:
    """How far one state is from the other under a common generator."""
    expected, actual = integer(place.expected), integer(place.actual)
    if expected is None or actual is None or not _far_apart(expected, actual):
        return None
    for size, advance in _RECURRENCES:
        if max(abs(expected), abs(actual)) >= size or (expected - actual) % size == 0:
            continue
        for first, last, word in ((expected, actual, "ahead of"), (actual, expected, "behind")):
            state = first % size
            for draws in range(1, _MAX_DRAWS):
                if (state := advance(state)) == last % size:
                    count = "1 draw" if draws == 1 else f"{draws} draws"
                    return f"The generator in {place.path} is {count} {word} the reference's."
    return None


def _same_stream(experiments: Experiments, path: str) -> str | None:
    """Whatever the generator, the side that is behind comes to the other's states if the game goes on."""
    for ending in _endings(experiments.case.commands):
        cases = (experiments.case, *experiments.with_other_seeds(6))
        meetings = (_meeting(experiments, case, ending, path) for case in cases)
        if first := next(meetings):
            # A counter also comes to the same values later, but whatever the seed.
            found = {first, *filter(None, meetings)}
            if len(found) > 2 and len({word for word, _ in found}) == 1:
                return (
                    f"The generator in {path} is {first[0]} the reference's: played on, on each of "
                    f"{len(found)} seeds, they reach the same state at different steps."
                )
    return None


def _endings(commands: Sequence[Json]) -> Iterator[list[Json]]:
    """Ways to play on. The short ones are for games that soon refuse a repeated command."""
    if commands:
        yield from ([commands[-1]] * count for count in (24, 4, 1))
        yield [*commands[-20:]] * 3


def _meeting(experiments: Experiments, case: Case, ending: list[Json], path: str) -> tuple[str, str] | None:
    """Which side is ahead, and the first state after they part that both come to."""
    steps = experiments.steps(replace(case, commands=[*case.commands, *ending]), throughout=True)
    ours, theirs = (
        [compact(step.at(path)[side]) for step in steps if ABSENT not in step.at(path)] for side in (0, 1)
    )
    parting = next((at for at, state in enumerate(ours) if state != theirs[at]), len(ours))
    for at, state in enumerate(ours[parting:], parting):
        if state not in ours[:at] and state in theirs and theirs.index(state) != at:
            return "behind" if theirs.index(state) > at else "ahead of", state
    return None


def _all_random(experiments: Experiments, generator: str, places: Sequence[Difference]) -> bool:
    """Other draws give other results either way. A rule that went another way leaves the same trace."""
    steps = [step for step in occasions(experiments) if not same(*step.at(generator))]
    # An item that one side lacks is judged by what holds it.
    paths = (
        place.path.rpartition("/")[0] if ABSENT in (place.expected, place.actual) else place.path
        for place in places
    )
    return all(_is_random([step.at(path) for step in steps]) for path in dict.fromkeys(paths))


def _is_random(pairs: Sequence[tuple[Json, Json]]) -> bool:
    if all(isinstance(value, list | dict) for pair in pairs for value in pair):
        # Always more things, or always fewer, take more or fewer draws through no fault of the generator.
        sizes = [(len(ours), len(theirs)) for ours, theirs in pairs]
        pairs = sizes if any(ours != theirs for ours, theirs in sizes) else pairs
    if all(type(value) in (int, float) for pair in pairs for value in pair):
        return any(ours < theirs for ours, theirs in pairs) and any(ours > theirs for ours, theirs in pairs)
    return all(len({str(pair[side]) for pair in pairs}) > 1 for side in (0, 1))
