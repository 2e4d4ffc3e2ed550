"""The common random generators, and how many draws lie between two states of one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from itertools import product
from random import Random

from ...core.values import Json
from .widths import integer

MAX_DRAWS = 3000
"""Further apart than this, two states of a 31-bit generator would too often be linked by chance."""

_HEXADECIMAL = re.compile("(?:0x)?[0-9a-f]+", re.IGNORECASE)
_TWISTER_WORDS = 624
TWISTER_VALUES = _TWISTER_WORDS + 1

Words = tuple[int, ...]


@dataclass(frozen=True)
class Generator:
    """A generator whose state is `words` numbers below `modulus`, and its step from one state to the next."""

    modulus: int
    words: int
    advance: Callable[[Words], Words]

    def draws_between(self, first: Words, last: Words, limit: int = MAX_DRAWS) -> int | None:
        """How many draws, from 1 to `limit`, lead from one state to the other."""
        state = first
        for draws in range(1, limit + 1) if first != last else ():
            if (state := self.advance(state)) == last:
                return draws
        return None


def _linear(multiplier: int, increment: int, modulus: int) -> Generator:
    return Generator(modulus, 1, lambda state: ((state[0] * multiplier + increment) % modulus,))


def _shifted(word: int, bits: int, *shifts: int) -> int:
    """The word after an exclusive or with each shift of itself. A negative shift goes to the right."""
    for shift in shifts:
        word ^= (word << shift) % 2**bits if shift > 0 else word >> -shift
    return word


def _rotated(word: int, bits: int, places: int) -> int:
    return (word << places | word >> (bits - places)) % (1 << bits)


def _xorshift(bits: int, *shifts: int) -> Generator:
    return Generator(2**bits, 1, lambda state: (_shifted(state[0], bits, *shifts),))


def _xorshift128(bits: int, left: int, right: int, last: int, state: Words) -> Words:
    return *state[1:], _shifted(state[0], bits, left, -right) ^ _shifted(state[-1], bits, -last)


def _xoroshiro(bits: int, first: int, shift: int, second: int, state: Words) -> Words:
    mixed = state[0] ^ state[1]
    return _rotated(state[0], bits, first) ^ _shifted(mixed, bits, shift), _rotated(mixed, bits, second)


def _xoshiro(bits: int, shift: int, rotation: int, state: Words) -> Words:
    a, b, c, d = state
    return a ^ b ^ d, a ^ b ^ c, a ^ c ^ (b << shift) % (1 << bits), _rotated(b ^ d, bits, rotation)


def _small_fast_counting(bits: int, shift: int, rotation: int, early: int, state: Words) -> Words:
    """A step of sfc. `early` is 1 for the variants that raise the counter before they use it."""
    a, b, c, counter = state
    words = (
        _shifted(b, bits, -shift),
        c * 9,
        _rotated(c, bits, rotation) + a + b + counter + early,
        counter + 1,
    )
    return tuple(word % (1 << bits) for word in words)


_PCG32, _PCG64 = 6_364_136_223_846_793_005, 0x2360ED051FC65DA44385DF649FCCF645
_PCG64_DXSM = 0xDA942042E4DD58B5

ONE_WORD = (
    *(_linear(multiplier, 0, 2**31 - 1) for multiplier in (48_271, 16_807)),  # MINSTD
    *(_linear(1_103_515_245, 12_345, 2**bits) for bits in (31, 32)),  # The C standard's
    *(_linear(214_013, 2_531_011, 2**bits) for bits in (31, 32)),  # Microsoft's
    _linear(1_664_525, 1_013_904_223, 2**32),  # Numerical Recipes
    _linear(0x5DEECE66D, 11, 2**48),  # Java and drand48
    _linear(_PCG32, 1_442_695_040_888_963_407, 2**64),  # PCG's default stream
    _linear(1, 0x6D2B79F5, 2**32),  # mulberry32
    _linear(1, 0x9E3779B9, 2**32),  # SplitMix32
    _linear(1, 0x9E3779B97F4A7C15, 2**64),  # SplitMix64
    _xorshift(32, 13, -17, 5),
    _xorshift(64, 13, -7, 17),
    _xorshift(64, -12, 25, -27),
)
_SEVERAL_WORDS = (
    Generator(2**32, 4, partial(_xorshift128, 32, 11, 8, 19)),  # Marsaglia's
    Generator(2**64, 2, partial(_xorshift128, 64, 23, 17, 26)),  # xorshift128+
    Generator(2**64, 2, partial(_xorshift128, 64, 23, 18, 5)),
    Generator(2**64, 2, partial(_xoroshiro, 64, 24, 16, 37)),  # xoroshiro128+ and **
    Generator(2**64, 2, partial(_xoroshiro, 64, 49, 21, 28)),  # xoroshiro128++
    Generator(2**32, 4, partial(_xoshiro, 32, 9, 11)),
    Generator(2**64, 4, partial(_xoshiro, 64, 17, 45)),
    *(Generator(2**32, 4, partial(_small_fast_counting, 32, 9, 21, early)) for early in (0, 1)),  # sfc32
    Generator(2**64, 4, partial(_small_fast_counting, 64, 11, 24, 0)),  # sfc64
)


def draws_ahead(expected: Sequence[Json], actual: Sequence[Json], constants: Sequence[Json]) -> int | None:
    """By how many draws the `actual` words of a generator are ahead of the `expected`. Behind is below 0.

    The `constants` are the values beside them, among which a PCG keeps its increment.
    """
    for generator in (*ONE_WORD, *_SEVERAL_WORDS, *_streams(constants)):
        shape = generator.modulus, generator.words
        for ours, theirs in dict.fromkeys(
            zip(_readings(expected, *shape), _readings(actual, *shape), strict=True)
        ):
            # Numbers that fill only the low bits belong to a narrower generator, or to none.
            if ours and theirs and max(*ours, *theirs) > generator.modulus >> 24:
                if draws := generator.draws_between(ours, theirs):
                    return draws
                if draws := generator.draws_between(theirs, ours):
                    return -draws
    return None


def _streams(constants: Sequence[Json]) -> Iterator[Generator]:
    """A PCG for each increment that one constant spells, or two or four in a row."""
    runs = [
        constants[start : start + size] for size in (1, 2, 4) for start in range(len(constants) + 1 - size)
    ]
    for multiplier, modulus in ((_PCG32, 2**64), (_PCG64, 2**128), (_PCG64_DXSM, 2**128)):
        increments = {words[0] | 1 for run in runs for words in _readings(run, modulus, 1) if words}
        yield from (_linear(multiplier, increment, modulus) for increment in sorted(increments))


def _readings(values: Sequence[Json], modulus: int, words: int) -> Iterator[Words | None]:
    """The state that some values spell: in decimal or in hexadecimal, with the high part first or last.

    A word may be split over several values, and one value may hold all the words.
    """
    for read, order in product((integer, _hexadecimal), (1, -1)):
        numbers = [number for value in values if (number := read(value)) is not None]
        yield _regrouped(numbers, modulus, words, order) if len(numbers) == len(values) else None


def _hexadecimal(value: Json) -> int | None:
    return int(value, 16) if isinstance(value, str) and _HEXADECIMAL.fullmatch(value) else None


def _regrouped(numbers: Sequence[int], modulus: int, words: int, order: int) -> Words | None:
    parts, rest = divmod(len(numbers), words)
    if len(numbers) == 1 and words > 1:
        fits = modulus <= numbers[0] < modulus**words
        return (
            tuple(numbers[0] // modulus**place % modulus for place in range(words))[::-order]
            if fits
            else None
        )
    size = modulus if parts == 1 else 1 << (modulus.bit_length() - 1) // max(parts, 1)
    if rest or size**parts != modulus or (parts > 1 and size < 2**32) or any(abs(n) >= size for n in numbers):
        return None
    groups = (numbers[start : start + parts][::order] for start in range(0, len(numbers), parts))
    return tuple(reduce(lambda high, low: high * size + low % size, group, 0) for group in groups)


def twister_draws_ahead(expected: Sequence[Json], actual: Sequence[Json]) -> int | None:
    """By how many draws a Mersenne Twister is ahead, given its words with the position before or after."""
    if not len(expected) == len(actual) == TWISTER_VALUES:
        return None
    for start in (0, 1):
        ours, theirs = (_twister([*values[start:], *values[:start]]) for values in (expected, actual))
        if ours and theirs:
            draws = _twister_draws(ours, theirs)
            return draws or -_twister_draws(theirs, ours) or None
    return None


def _twister(values: Sequence[Json]) -> Words | None:
    *words, position = values
    fits = all(type(value) is int for value in values) and 0 <= position <= _TWISTER_WORDS
    # A list of small numbers with an index beside it is a map or a deck.
    return (*(word % 2**32 for word in words), position) if fits and max(map(abs, words)) >= 2**30 else None


def _twister_draws(first: Words, last: Words) -> int:
    """The draws from one state of a Twister to a later one, or 0. Its words change once in 624 draws."""
    random = Random()
    random.setstate((Random.VERSION, first, None))
    for renewals in range(MAX_DRAWS // _TWISTER_WORDS + 1):
        if random.getstate()[1][:-1] == last[:-1]:
            return max(0, renewals * _TWISTER_WORDS + last[-1] - first[-1])
        random.getrandbits(32 * (_TWISTER_WORDS + 1 - random.getstate()[1][-1]))
    return 0
