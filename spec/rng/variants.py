"""Known ways to get MINSTD wrong, for the `causes.py` of every suite that draws from it.

A variant is named only if it predicts exactly what the implementation did, in every trial.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import fmod
from typing import Any

from conformance import Cause, Evidence

MODULUS = 2_147_483_647
MULTIPLIER = 48_271

_ADVICE = {
    "product-overflow": (
        "The generator's product overflows 32 bits",
        "Multiply in 64 bits or in a double: the product needs 47. In JavaScript, avoid Math.imul or | 0.",
    ),
    "generator-variant": (
        "Another variant of the generator",
        "Set state = state * 48271 mod 2147483647, and then output the new state.",
    ),
    "seed-handling": (
        "The seed is handled another way",
        "Refuse a seed outside 1..2147483646, and take any other as the state: unchanged, with no draw.",
    ),
    "range-mapping": (
        "Outputs are mapped to a range another way",
        "A number below n is output mod n. Do not scale, and do not use the language's own function.",
    ),
    "shuffle-variant": (
        "Another variant of the shuffle",
        "For i from the last index down to 1, swap items i and output mod (i + 1).",
    ),
}


def _cause(name: str, evidence: str) -> Cause:
    title, fix = _ADVICE[name]
    return Cause(name, title, evidence, fix)


def _signed(number: int) -> int:
    return (number + 2**31) % 2**32 - 2**31


def _remainder(number: int, divisor: int) -> int:
    return int(fmod(number, divisor))


@dataclass(frozen=True)
class Variant:
    """The defaults are the rules."""

    seeded: Callable[[int], int] = lambda seed: seed
    advanced: Callable[[int], int] = lambda state: state * MULTIPLIER % MODULUS
    outputs_first: bool = False
    ranged: Callable[[int, int], int] = _remainder
    ranged_in_shuffle: Callable[[int, int], int] = _remainder
    swaps: Callable[[int], Sequence[tuple[int, int, int]]] = lambda n: [
        (i, 0, i + 1) for i in range(n - 1, 0, -1)
    ]
    """For a list of n items: each index, and the start and size of the range of its partner."""


class Generator:
    def __init__(self, variant: Variant, seed: int) -> None:
        self.variant = variant
        self.state = variant.seeded(seed)

    def next(self) -> int:
        old, self.state = self.state, self.variant.advanced(self.state)
        return old if self.variant.outputs_first else self.state

    def below(self, bound: int) -> int:
        return self.variant.ranged(self.next(), bound)

    def shuffled(self, items: Sequence[Any]) -> list[Any]:
        # A mapping, because a negative output leads to an index that no list has.
        places = dict(enumerate(items))
        for i, start, size in self.variant.swaps(len(items)):
            j = start + self.variant.ranged_in_shuffle(self.next(), size)
            places[i], places[j] = places.get(j), places.get(i)
        return [places[index] for index in range(len(items))]


_OVERFLOWS: dict[str, Callable[[int], int]] = {
    "a signed 32-bit product": lambda state: _remainder(_signed(state * MULTIPLIER), MODULUS),
    "a signed 32-bit product, made positive": lambda state: _signed(state * MULTIPLIER) % MODULUS,
    "the size of a signed 32-bit product": lambda state: abs(_signed(state * MULTIPLIER)) % MODULUS,
    "an unsigned 32-bit product": lambda state: state * MULTIPLIER % 2**32 % MODULUS,
}
_RECURRENCES: dict[str, Callable[[int], int]] = {
    "the multiplier 16807, as in minstd_rand0": lambda state: state * 16_807 % MODULUS,
    "the multiplier 69621": lambda state: state * 69_621 % MODULUS,
    "the modulus 2^31, or a mask in its place": lambda state: state * MULTIPLIER % 2**31,
}
_SEEDINGS: dict[str, Callable[[int], int]] = {
    "the seed plus 1": lambda seed: seed + 1,
    "the seed mod 2147483646, plus 1": lambda seed: seed % (MODULUS - 1) + 1,
    "the seed mod 2147483646": lambda seed: seed % (MODULUS - 1),
    "the seed mod 2147483646, or else 1": lambda seed: seed % (MODULUS - 1) or 1,
    "the seed made odd": lambda seed: seed | 1,
}
_MAPPINGS: dict[str, Callable[[int, int], int]] = {
    "scaling by output / 2147483647": lambda output, n: int(output / MODULUS * n),
    "scaling by output / 2^31": lambda output, n: output * n >> 31,
    "scaling by (output - 1) / 2147483646": lambda output, n: int((output - 1) / (MODULUS - 1) * n),
    "scaling for a power of two and mod n otherwise, as in Java": lambda output, n: (
        output % n if n & (n - 1) else output * n >> 31
    ),
    "(output - 1) mod n": lambda output, n: (output - 1) % n,
}
_SHUFFLES: dict[str, Callable[[int], Sequence[tuple[int, int, int]]]] = {
    "a shuffle that goes up, swapping with an earlier item": lambda n: [(i, 0, i + 1) for i in range(1, n)],
    "a shuffle that goes up from index 0": lambda n: [(i, 0, i + 1) for i in range(n)],
    "a shuffle that goes up, swapping with a later item": lambda n: [(i, i, n - i) for i in range(n - 1)],
    "a shuffle that goes up to the last index": lambda n: [(i, i, n - i) for i in range(n)],
    "a shuffle that draws mod i": lambda n: [(i, 0, i) for i in range(n - 1, 0, -1)],
    "a shuffle that draws mod n": lambda n: [(i, 0, n) for i in range(n - 1, 0, -1)],
    "a shuffle that goes up and draws mod n": lambda n: [(i, 0, n) for i in range(n)],
}


def _variants() -> Iterator[tuple[str, str, Variant]]:
    rules = Variant()
    for name, advanced in _OVERFLOWS.items():
        yield "product-overflow", name, replace(rules, advanced=advanced)
    for name, advanced in _RECURRENCES.items():
        yield "generator-variant", name, replace(rules, advanced=advanced)
    yield "generator-variant", "output before advancing", replace(rules, outputs_first=True)
    for name, seeded in _SEEDINGS.items():
        yield "seed-handling", f"starting from {name}", replace(rules, seeded=seeded)
    for name, ranged in _MAPPINGS.items():
        yield "range-mapping", name, replace(rules, ranged=ranged)
        yield "shuffle-variant", f"a shuffle that uses {name}", replace(rules, ranged_in_shuffle=ranged)
        yield "range-mapping", name, replace(rules, ranged=ranged, ranged_in_shuffle=ranged)
    for name, swaps in _SHUFFLES.items():
        yield "shuffle-variant", name, replace(rules, swaps=swaps)


Trial = Callable[[Variant], bool]
"""Whether a variant predicts what the implementation did in one case."""


def known_variant(trials: Sequence[Trial]) -> Cause | None:
    """The first trial is the failing case, which the rules themselves must fail to predict."""
    if not trials[0](Variant()):
        for name, description, variant in _variants():
            if all(trial(variant) for trial in trials):
                return _cause(
                    name, f"In {len(trials)} cases, the results are exactly those of {description}."
                )
    return None


def mishandled_seed(evidence: Evidence) -> Cause | None:
    failure = evidence.failure
    if failure.aspect != "error" or failure.case is None:
        return None
    [place] = failure.differences
    refused = {"error": "invalid_seed"}
    if place.expected == refused and not isinstance(place.actual, dict):
        return _cause("seed-handling", f"It accepts the seed {failure.case.seed}.")
    if place.actual == refused and not isinstance(place.expected, dict):
        return _cause("seed-handling", f"It refuses the seed {failure.case.seed}.")
    return None
