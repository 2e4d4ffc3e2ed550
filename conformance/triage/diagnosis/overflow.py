"""A product that outgrows its type on the way to a result that would fit."""

from collections.abc import Iterator
from itertools import product
from random import Random

from ...core.cases import Case
from ...core.failure import Cause
from ...core.values import Json, lookup, pointer, walk
from .experiments import Experiments, Sample
from .inputs import NumericInput, inputs_of
from .widths import FLOAT32, PAST_2_53, WRAP, close_as_float32, float32, integer

_WIDTHS = (31, 32, 63)  # The bits of size in int32, uint32 and int64.
_SCALES = (1, 2, 10, 100, 1000, 10_000)  # The usual constant factors, as of a percentage.
_SAMPLES = 24
"""The values that are tried in a range: enough for a fault that shows in a quarter of them."""
_LARGE = 2**16
"""A number that is smaller shows no sign of an overflow."""
_ODDS = 1000
"""A factor that is only a guess must be this many times smaller than the threshold that it explains."""


def narrow_intermediate(experiments: Experiments) -> Cause | None:
    """The cause, if the fault sets in where an input makes a product too large for a common type."""
    seed = [NumericInput(("seed",), experiments.case.seed)] if type(experiments.case.seed) is int else []
    variables = sorted([*experiments.variables, *seed], key=lambda variable: -abs(variable.value))[:4]
    operands = _operands(experiments, experiments.case)
    factors = sorted({*sorted(set(operands.values()))[-6:], *_SCALES})
    for variable in variables:
        if cause := _overflow(experiments, variable, operands):
            return cause
        if cause := next(filter(None, (_rounded_product(experiments, variable, n) for n in factors)), None):
            return cause
    if not any(abs(integer(place.expected) or 0) >= _LARGE for place in experiments.failure.differences):
        return None
    sizes = [(variable, abs(variable.value)) for variable in variables]
    surveys = [
        *(_between(experiments, variable, size, size * 2 + 100) for variable, size in sizes),
        # It may be at its schema's limit.
        *(_between(experiments, variable, size // 2, size) for variable, size in sizes),
    ]
    causes = (
        _noise(experiments, list(filter(None, survey)))
        for survey in (*surveys, experiments.reseeded(_SAMPLES))
    )
    return next(filter(None, causes), None)


def _operands(experiments: Experiments, case: Case) -> dict[str, int]:
    """The sizes of the integers that the last command could multiply by, under what to call each."""
    steps = experiments.steps(case, throughout=True)
    places: dict[str, Json] = {
        each.path: lookup(inputs_of(case), each.path) for each in experiments.variables
    }
    places |= {
        f"the state's {pointer(keys)}": part for step in steps[-1:] for keys, part in walk(step.before)
    }
    return {name: abs(part) for name, part in places.items() if type(part) is int and part}


def _overflow(experiments: Experiments, variable: NumericInput, operands: dict[str, int]) -> Cause | None:
    if (last := _threshold(experiments, variable)) is None:
        return None
    seen = f"The fault sets in as {variable.path} passes {variable.shown(_signed(variable, last))}"
    for bits, (name, factor) in product(_WIDTHS, operands.items()):
        if factor > 1 and _is_edge(last, bits, factor) and _moves_with(experiments, variable, name, bits):
            return WRAP(f"{seen}, where its product with {name} reaches 2^{bits}, whatever that is.")
    for bits in _WIDTHS:
        factor = round(2**bits / last)
        # A limit in the rules is often a power of two as well.
        telling = factor in (1, 2) or factor.bit_count() > 1
        if telling and factor * _ODDS <= last and _is_edge(last, bits, factor):
            return WRAP(f"{seen}, which is 2^{bits}{f' / {factor}' * (factor > 1)}.")
    return None


def _is_edge(last: int, bits: int, factor: int) -> bool:
    """Whether `last` is the largest operand whose product fits. A negative product reaches one further."""
    return last in ((2**bits - 1) // factor, 2**bits // factor)


def _signed(variable: NumericInput, size: int) -> int:
    return -size if variable.value < 0 else size


def _threshold(experiments: Experiments, variable: NumericInput) -> int | None:
    """The largest size at which the two sides agree, if they do just below it and differ just above."""
    low, high = 0, abs(variable.value)
    while high - low > 1 and high > _SAMPLES:
        middle = (low + high) // 2
        if experiments.diverges(variable.with_value(experiments.case, _signed(variable, middle))):
            high = middle
        else:
            low = middle
    return low if low > _SAMPLES and _sets_in(experiments, experiments.case, variable, low) else None


def _sets_in(experiments: Experiments, case: Case, variable: NumericInput, last: int) -> bool:
    fits = (variable.with_value(case, _signed(variable, last - step)) for step in range(8))
    spills = (variable.with_value(case, _signed(variable, last + step)) for step in range(2, 10))
    return all(map(experiments.diverges, spills)) and all(map(experiments.agrees, fits))


def _moves_with(experiments: Experiments, variable: NumericInput, name: str, bits: int) -> bool:
    """Whether the threshold follows an operand. Among many numbers, one may fit it once by chance."""
    limit = 2**bits - 1
    edge = limit // _operands(experiments, experiments.case).get(name, 1)
    for case in experiments.nearby_cases():
        if variable.value_in(case) == variable.value and (factor := _operands(experiments, case).get(name)):
            last = limit // factor
            if last > _SAMPLES and abs(last - edge) > 10 and _sets_in(experiments, case, variable, last):
                return True
    return False


def _rounded_product(experiments: Experiments, variable: NumericInput, factor: int) -> Cause | None:
    """The cause, if errors begin about where a product with `factor` passes 2^53."""
    size, last = abs(variable.value), 2**53 // factor
    if not _SAMPLES * 2 < last < size <= last * 64:
        return None
    # Some products past the limit are still exact, which sets this apart from a mere threshold.
    nearby = _between(experiments, variable, max(last, size - 1000), size + 1000)
    verdicts = [sample.agrees for sample in nearby if sample]
    wrong = verdicts.count(False)
    # A fault that is merely rare would also be missing from the samples below.
    if wrong < _SAMPLES // 4 or True not in verdicts[verdicts.index(False) :]:
        return None
    below = _between(experiments, variable, last // 2, last, 2 * _SAMPLES)
    if not all(sample and sample.agrees for sample in below):
        return None
    return PAST_2_53(
        f"The fault shows for {wrong} of {len(verdicts)} values of {variable.path} near this one, and for "
        f"none of {2 * _SAMPLES} below {variable.shown(last)}, as when large products lose their last bits."
    )


def _between(
    experiments: Experiments, variable: NumericInput, low: int, high: int, count: int = _SAMPLES
) -> Iterator[Sample | None]:
    random = Random(0)
    sizes = sorted(random.randint(low, high) for _ in range(count))
    return (experiments.sample_with(variable, _signed(variable, size)) for size in sizes)


def _noise(experiments: Experiments, samples: list[Sample]) -> Cause | None:
    """Tiny errors of either sign in large integers, as rounding leaves and no rule does."""
    for path in experiments.failure.paths[:4]:
        values = (map(integer, sample.at(path)) for sample in samples)
        pairs = {(ours, theirs) for ours, theirs in values if ours is not None and theirs is not None}
        wrong = {(ours, theirs) for ours, theirs in pairs if ours != theirs}
        # An error in an earlier step of the same case may have grown into any value.
        near = {(ours, theirs) for ours, theirs in wrong if abs(ours - theirs) * 2**12 <= abs(ours)}
        if len(near) < 4 or len({ours < theirs for ours, theirs in near}) < 2:
            continue
        ours, theirs = max(near)
        seen = f"In {len(near)} nearby cases {path} is slightly high or low, such as {theirs} for {ours}"
        if all(close_as_float32(*pair) and any(float32(x) == x for x in pair) for pair in wrong):
            return FLOAT32(f"{seen}, and always a float32.")
        if len(near) * 2 > len(wrong):
            return PAST_2_53(f"{seen}, as if a larger product had lost its low bits.")
    return None
