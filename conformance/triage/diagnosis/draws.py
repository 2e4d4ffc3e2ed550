"""A generator that is out of step with the reference's, in any game that keeps it in the state."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from ...core.cases import Case
from ...core.differences import differences
from ...core.failure import Cause, Frame
from ...core.values import ABSENT, Difference, Json, compact, keys_of, lookup, pointer, same, walk
from ...render.wording import counted
from .experiments import Experiments, Step
from .families import family
from .generators import TWISTER_VALUES, draws_ahead, twister_draws_ahead
from .inputs import are_numbers
from .occasions import occasions
from .widths import integer

_DRAW_COUNT = family(
    "draw-count",
    "The generator has made too many or too few draws",
    others="a wrong rule that decides whether to draw",
    fix="Draw exactly when the rules do, even if the result is unused or the range has one value. Give "
    "cosmetic effects a generator of their own. A `log` of the draws in suite.toml shows which one it is.",
)

INDEX = re.compile("(?<=/)[0-9]+(?=/|$)")
"""An index in a JSON Pointer."""

_MAX_PLACES = 6
"""So many of the differing fields are tried as the generator, since each trial plays dozens of games."""
_SMALLEST_STATE = 2**15
"""Two smaller numbers could follow one another in some generator by chance."""
_MOST_WORDS = 8
"""256 bits, in the 32-bit words that JavaScript needs."""
_GENERATOR_NAME = re.compile("rng|random", re.IGNORECASE)
_SPARE_HALF = re.compile("/has[^/]*32$", re.IGNORECASE)
"""NumPy's flag for the unused half of a 64-bit draw."""


def draw_count(experiments: Experiments) -> Cause | None:
    """The cause, if one side's generator is a later state of the other's and all else differs at random."""
    places = experiments.failure.differences
    for paths, seen in _generators_out_of_step(experiments):
        own = tuple(f"{path}/" for path in paths)
        others = [place for place in places if not f"{place.path}/".startswith(own)]
        if not others:
            return _DRAW_COUNT(f"{seen} Nothing else differs.")
        if _all_random(experiments, paths[0], others):
            return _DRAW_COUNT(f"{seen} All else that differs does so at random.")
    return None


def _generators_out_of_step(experiments: Experiments) -> Iterator[tuple[list[str], str]]:
    """The JSON Pointers of each generator that is out of step, with the evidence for it."""
    frame = experiments.failure.frames[-1]
    for holder in dict.fromkeys(map(_holder, experiments.failure.paths)):
        if seen := _counted_as_a_whole(
            holder, *(lookup(side, holder) for side in (frame.expected, frame.actual))
        ):
            yield [holder], seen
            return
    for path in islice((place.path for place in _possible_generators(experiments)), _MAX_PLACES):
        if found := _counted_by_words(frame, path):
            words, draws = found
            yield [_holder(path), *words], _apart(path if len(words) == 1 else _holder(path), draws)
            return
        if seen := _same_stream(experiments, path):
            yield [_holder(path)], seen


def _holder(path: str) -> str:
    """The whole generator that a field may be one word of: what is named like one, or else its parent."""
    keys = keys_of(path)
    named = (depth for depth, key in enumerate(keys, 1) if _GENERATOR_NAME.search(key))
    return pointer(keys[: next(named, max(1, len(keys) - 1))])


def _leaves(value: Json, path: str) -> dict[str, Json]:
    return {path + pointer(keys): part for keys, part in walk(value) if not isinstance(part, dict | list)}


def _apart(path: str, draws: int) -> str:
    word = "ahead of" if draws > 0 else "behind"
    return f"The generator in {path} is {counted(abs(draws), 'draw')} {word} the reference's."


def _counted_as_a_whole(holder: str, expected: Json, actual: Json) -> str | None:
    """Evidence of a generator out of step in one small number: a Twister's position, or NumPy's flag."""
    ours, theirs = _leaves(expected, holder), _leaves(actual, holder)
    if ours.keys() != theirs.keys():
        return None
    differing = [path for path in ours if not same(ours[path], theirs[path])]
    if (
        len(differing) == 1
        and _SPARE_HALF.search(flag := differing[0])
        and bool(ours[flag]) != bool(theirs[flag])
    ):
        return _apart(holder, 1 if ours[flag] else -1)
    numbers = [path for path, value in ours.items() if type(value) is int]
    # Python puts a version before the Twister, and NumPy its cache of normal draws after it.
    for paths in (numbers[start : start + TWISTER_VALUES] for start in (0, 1)):
        draws = twister_draws_ahead([ours[path] for path in paths], [theirs[path] for path in paths])
        if draws:
            return _apart(holder, draws)
    return None


def _counted_by_words(frame: Frame, path: str) -> tuple[list[str], int] | None:
    """The fields that make up a common generator with this one, and by how many draws the port is ahead."""
    holder = _holder(path)
    if holder == path:  # The other words may stand beside it.
        holder = path.rpartition("/")[0]
    ours, theirs = (_leaves(lookup(side, holder), holder) for side in (frame.expected, frame.actual))
    differing = [at for at in ours if at in theirs and not same(ours[at], theirs[at])]
    if path not in differing or not far_apart(ours[path], theirs[path]):
        return None
    outer = holder.rpartition("/")[0]
    around = ours | _leaves(lookup(frame.expected, outer), outer)
    constants = [value for at, value in around.items() if _is_wide(value) and at not in differing]
    for words in _runs(differing, differing.index(path)):
        expected, actual = ([side[word] for word in words] for side in (ours, theirs))
        if draws := draws_ahead(expected, actual, constants[:_MOST_WORDS]):
            return words, draws
    return None


def _runs(paths: list[str], index: int) -> Iterator[list[str]]:
    """Each run of 1, 2, 4 or 8 neighbours that includes the one at `index`."""
    for size in (1, 2, 4, _MOST_WORDS):
        starts = range(max(0, index + 1 - size), min(index, len(paths) - size) + 1)
        yield from (paths[start : start + size] for start in starts)


def _possible_generators(experiments: Experiments) -> Iterator[Difference]:
    """The fields that differ as a generator would. A small one's states lie close on some seeds only."""
    places = experiments.failure.differences
    near = [place for place in places if not far_apart(place.expected, place.actual)]
    yield from (place for place in places if place not in near)
    samples = list(experiments.reseeded(16)) if near else []
    yield from (place for place in near if any(far_apart(*sample.at(place.path)) for sample in samples))


def far_apart(expected: Json, actual: Json) -> bool:
    """Whether two values could be different states of a generator, or of one of its words."""
    ours, theirs = integer(expected), integer(actual)
    if ours is None or theirs is None:
        return _is_wide(expected) and _is_wide(actual) and expected != actual
    return 0 not in (ours, theirs) and abs(ours - theirs) >= _SMALLEST_STATE


def _is_wide(value: Json) -> bool:
    """Whether a value could be a generator's word, which often travels as hexadecimal text."""
    return len(value) >= 8 if isinstance(value, str) else abs(integer(value) or 0) >= _SMALLEST_STATE


def _same_stream(experiments: Experiments, path: str) -> str | None:
    """Evidence for any generator: the side that is behind comes to the other's states as play goes on."""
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
    """Whether the places differ either way, as other draws make them. A wrong rule errs the same way."""
    apart = [step for step in occasions(experiments) if not same(*step.at(generator))]
    steps = list({compact([step.expected, step.actual]): step for step in apart}.values())
    # An item that one side lacks is judged by what holds it.
    paths = (
        place.path.rpartition("/")[0] if ABSENT in (place.expected, place.actual) else place.path
        for place in places
    )
    return all(_differs_at_random(steps, path) for path in dict.fromkeys(paths))


def _differs_at_random(steps: Sequence[Step], path: str) -> bool:
    """Whether a field differs at random. A grid's cell that seldom differs is judged with its like."""
    pairs = [step.at(path) for step in steps]
    if _is_random(pairs) or sum(not same(*pair) for pair in pairs) * 2 > len(pairs):
        return _is_random(pairs)
    places = (place for step in steps for place in differences(step.expected, step.actual, lined_up=False))
    field = INDEX.sub("", path)
    return _is_random([(one.expected, one.actual) for one in places if INDEX.sub("", one.path) == field])


def _is_random(pairs: Sequence[tuple[Json, Json]]) -> bool:
    if all(isinstance(value, list | dict) for pair in pairs for value in pair):
        # Always more things, or always fewer, take more or fewer draws through no fault of the generator.
        sizes = [(len(ours), len(theirs)) for ours, theirs in pairs]
        pairs = sizes if any(ours != theirs for ours, theirs in sizes) else pairs
    if all(are_numbers(*pair) for pair in pairs):
        return any(ours < theirs for ours, theirs in pairs) and any(ours > theirs for ours, theirs in pairs)
    return all(len({str(pair[side]) for pair in pairs}) > 1 for side in (0, 1))
