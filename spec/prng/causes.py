"""Causes that only `prng` can recognise. A variant is named only if it predicts eight outputs exactly."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from conformance import Cause, Evidence

_INCREMENT = 0x6D2B79F5
_PROBE_DRAWS = 8
_PROBES: dict[str, dict[str, Any]] = {
    "mulberry32": {"state": 0x9E3779B9},
    "splitmix64": {"state": str(0xDEADBEEFCAFEF00D)},
    "pcg32": {"initState": str(0xDEADBEEFCAFEF00D), "initSequence": "54"},
    "xoshiro128starstar": {"state": [0x9E3779B9, 0xDEADBEEF, 0xCAFEF00D, 0x8BADF00D]},
}


def _signed(word: int, bits: int) -> int:
    return (word + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


@dataclass(frozen=True)
class _Variant:
    """The defaults are the rules."""

    signed_shifts: frozenset[int] = frozenset()
    """The distances of the right shifts that copy the sign bit."""
    rounded_products: frozenset[int] = frozenset()
    """Which of a draw's products, counted from 1, go through a double."""
    other_word: bool = False
    """The output is made from the state before it advances, after it in PCG32, or from `s0` in xoshiro."""

    def shift(self, word: int, distance: int, bits: int = 32) -> int:
        return (_signed(word, bits) if distance in self.signed_shifts else word) >> distance & (1 << bits) - 1

    def times(self, which: int, a: int, b: int, bits: int = 32) -> int:
        product = _signed(a, bits) * _signed(b, bits)
        return (int(float(product)) if which in self.rounded_products else product) % (1 << bits)

    def rotate_left(self, word: int, distance: int) -> int:
        return (word << distance | self.shift(word, 32 - distance)) % 2**32


def _mulberry32(variant: _Variant, state: int) -> Iterator[int]:
    while True:
        old, state = state, (state + _INCREMENT) % 2**32
        z = old if variant.other_word else state
        z = variant.times(1, z ^ variant.shift(z, 15), z | 1)
        z ^= (z + variant.times(2, z ^ variant.shift(z, 7), z | 61)) % 2**32
        yield z ^ variant.shift(z, 14)


def _splitmix64(variant: _Variant, state: int) -> Iterator[int]:
    while True:
        old, state = state, (state + 0x9E3779B97F4A7C15) % 2**64
        z = old if variant.other_word else state
        z = variant.times(1, z ^ variant.shift(z, 30, 64), 0xBF58476D1CE4E5B9, 64)
        z = variant.times(2, z ^ variant.shift(z, 27, 64), 0x94D049BB133111EB, 64)
        yield z ^ variant.shift(z, 31, 64)


def _pcg32(variant: _Variant, state: int, increment: int) -> Iterator[int]:
    while True:
        old, state = state, (variant.times(1, state, 6364136223846793005, 64) + increment) % 2**64
        z = state if variant.other_word else old
        mixed = variant.shift(z ^ variant.shift(z, 18, 64), 27, 64) % 2**32
        yield variant.rotate_left(mixed, 32 - (z >> 59))


def _xoshiro128starstar(variant: _Variant, s0: int, s1: int, s2: int, s3: int) -> Iterator[int]:
    while True:
        yield variant.rotate_left((s0 if variant.other_word else s1) * 5 % 2**32, 7) * 9 % 2**32
        s2, s3 = s2 ^ s0, s3 ^ s1
        s0, s1, s2, s3 = s0 ^ s3, s1 ^ s2, s2 ^ (s1 << 9) % 2**32, variant.rotate_left(s3, 11)


_OUTPUTS: dict[str, Callable[..., Iterator[int]]] = {
    "mulberry32": _mulberry32,
    "splitmix64": _splitmix64,
    "pcg32": _pcg32,
    "xoshiro128starstar": _xoshiro128starstar,
}
_SIGNED_SHIFT = Cause(
    "signed-shift",
    "A right shift copies the sign bit",
    "a signed shift",
    "Shift in zeros: >>> in JavaScript and Java, or an unsigned type.",
)
_ROUNDED_PRODUCT = Cause(
    "past-2-53",
    "An integer past 2^53 is rounded to a double",
    "products rounded to a double",
    "Multiply 32-bit words with Math.imul, and 64-bit words as BigInt.",
)
_OTHER_WORD = Cause(
    "generator-variant",
    "Another variant of the generator",
    "an output made from another word, or at another moment",
    "mulberry32 and SplitMix64 output after advancing, PCG32 before, and xoshiro128** 1.1 from s1.",
)
_VARIANTS = [
    (_SIGNED_SHIFT, _Variant(signed_shifts=frozenset(range(64)))),
    (_SIGNED_SHIFT, _Variant(signed_shifts=frozenset({7, 14, 15, 18, 27, 30, 31}))),
    *((_SIGNED_SHIFT, _Variant(signed_shifts=frozenset({n}))) for n in (7, 14, 15, 18, 21, 25, 27, 30, 31)),
    *((_ROUNDED_PRODUCT, _Variant(rounded_products=frozenset(which))) for which in ((1, 2), (1,), (2,))),
    (_OTHER_WORD, _Variant(other_word=True)),
]


def diagnose(evidence: Evidence) -> Cause | None:
    if evidence.failure.aspect != "state":
        return None
    return _unwrapped(evidence) or _known_variant(evidence)


def _unwrapped(evidence: Evidence) -> Cause | None:
    case, places = evidence.failure.case, evidence.failure.differences
    if case is None or case.config["algorithm"] != "mulberry32":
        return None
    draws = sum(1 if command == "next" else command["skip"] for command in case.commands)
    total = case.config["state"] + draws * _INCREMENT
    if any(place.path == "/words/0" and place.actual == total for place in places):
        seen = f"The state is {total}, the sum of all its increments."
    elif total > 2**53:
        seen = f"All agrees until the sum of the increments passes 2^53, within {draws:,} draws."
    else:
        return None
    fix = "Wrap it at every draw: state = (state + 0x6D2B79F5) >>> 0."
    return Cause("unwrapped-state", "The state of mulberry32 never wraps", seen, fix)


def _known_variant(evidence: Evidence) -> Cause | None:
    if (case := evidence.failure.case) is None:
        return None
    algorithm = case.config["algorithm"]
    config = {"algorithm": algorithm, **_PROBES[algorithm]}
    outcomes = evidence.run(replace(case, config=config, commands=["next"] * _PROBE_DRAWS))
    if outcomes is None or not all(isinstance(state, dict) for state in outcomes[1].states):
        return None
    words = [int(word) for word in outcomes[0].states[0]["words"]]
    actual = [str(state.get("output")) for state in outcomes[1].states[1:]]

    def outputs(variant: _Variant, skipped: int = 0) -> list[str]:
        return list(map(str, islice(_OUTPUTS[algorithm](variant, *words), skipped, skipped + _PROBE_DRAWS)))

    if actual == outputs(_Variant()):
        return None
    fix = "Seed and draw exactly as the rules say: only PCG32 drops an output, and only one."
    for seen, matches in (
        ("1 draw ahead of", actual == outputs(_Variant(), 1)),
        ("1 draw behind", actual[1:] == outputs(_Variant())[:-1]),
    ):
        if matches and outcomes[0].states[0] != outcomes[1].states[0]:
            title = "The generator has made too many or too few draws"
            return Cause("draw-count", title, f"From the start, its outputs are {seen} the reference's.", fix)
    for cause, variant in _VARIANTS:
        if actual == outputs(variant):
            return replace(cause, evidence=f"{_PROBE_DRAWS} outputs are exactly those of {cause.evidence}.")
    return None
