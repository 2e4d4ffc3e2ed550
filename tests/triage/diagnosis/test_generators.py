"""The states come from NumPy and Python, or from the algorithms as their authors published them."""

import random

import numpy as np
import pytest


def halves(number):
    return [number >> 32 * place & 0xFFFFFFFF for place in reversed(range(4))]


def from_numpy(kind, saved):
    def state(seed, draws):
        generator = kind(seed)
        generator.random_raw(draws)
        return saved(generator.state)

    return state


def from_python(seed, draws):
    generator = random.Random(seed)
    generator.getrandbits(32 * (620 + draws))
    version, words, spare = generator.getstate()
    return [version, list(words), spare]


def as_text(state):
    return {**state, "state": {name: str(word) for name, word in state["state"].items()}}


def stepped(advance, bits, count):
    def state(seed, draws):
        source = random.Random(seed)
        words = [source.getrandbits(bits) for _ in range(count)]
        for _ in range(draws):
            words = [word % 2**bits for word in advance(words)]
        return [f"{word:016x}" if bits > 32 else word - (word >> 31 << 32) for word in words]

    return state


def xoshiro(bits, shift, turn):
    def advance(s):
        t = s[1] << shift
        s[2] ^= s[0]
        s[3] ^= s[1]
        s[1] ^= s[2]
        s[0] ^= s[3]
        return s[0], s[1], s[2] ^ t, s[3] << turn | s[3] >> bits - turn

    return stepped(advance, bits, 4)


def xoroshiro128(s):
    t = s[0] ^ s[1]
    return (s[0] << 24 | s[0] >> 40) ^ t ^ t << 16, t << 37 | t >> 27


def xorshift128(s):
    t = (s[0] ^ s[0] << 11) % 2**32
    return *s[1:], s[3] ^ s[3] >> 19 ^ t ^ t >> 8


GENERATORS = {
    "PCG64": from_numpy(np.random.PCG64, as_text),
    "PCG64DXSM": from_numpy(np.random.PCG64DXSM, as_text),
    "PCG64 in hexadecimal": from_numpy(np.random.PCG64, lambda s: [hex(n) for n in s["state"].values()]),
    "PCG64 in quarters": from_numpy(np.random.PCG64, lambda s: {k: halves(n) for k, n in s["state"].items()}),
    "SFC64": from_numpy(np.random.SFC64, lambda s: list(map(str, s["state"]["state"]))),
    "MT19937": from_numpy(
        np.random.MT19937, lambda s: {"at": s["state"]["pos"], "key": s["state"]["key"].tolist()}
    ),
    "Python": from_python,
    "xoshiro128": xoshiro(32, 9, 11),
    "xoshiro256": xoshiro(64, 17, 45),
    "xoshiro256 as one text": lambda *start: "".join(xoshiro(64, 17, 45)(*start)),
    "xoroshiro128": stepped(xoroshiro128, 64, 2),
    "xorshift128": stepped(xorshift128, 32, 4),
}


def dealing(saved, draws):
    """A game that draws once, so that playing on shows nothing."""

    def step(state, command, faulty):
        state.setdefault("dice", saved(state["rng"], draws[faulty]))

    return step


@pytest.mark.parametrize("saved", GENERATORS.values(), ids=GENERATORS)
@pytest.mark.parametrize(("draws", "words"), [((3, 4), "1 draw ahead"), ((9, 2), "7 draws behind")])
def test_the_draws_of_a_generator_of_several_words_are_counted(cause_in_game, saved, draws, words):
    cause = cause_in_game(dealing(saved, draws), {}, ["deal"])
    assert cause.id == "draw-count"
    assert words in cause.evidence


@pytest.mark.parametrize("name", ["PCG64", "Python", "xoshiro128"])
def test_another_seed_is_not_a_count_of_draws(cause_in_game, name):
    def step(state, command, faulty):
        state.setdefault("dice", GENERATORS[name](state["rng"] + faulty, 3))

    assert cause_in_game(step, {}, ["deal"]) is None


@pytest.mark.parametrize(("draws", "words"), [((1, 2), "ahead"), ((3, 2), "behind")])
def test_half_of_a_numpy_draw_counts(cause_in_game, draws, words):
    def step(state, command, faulty):
        generator = np.random.default_rng(state["rng"])
        generator.integers(2**20, size=draws[faulty])
        state.setdefault("np_random", as_text(generator.bit_generator.state))

    assert f"1 draw {words}" in cause_in_game(step, {}, ["deal"]).evidence


@pytest.mark.parametrize(("forgotten", "expected"), [(0, "draw-count"), (5, None)])
def test_the_words_may_stand_among_other_fields(cause_in_game, forgotten, expected):
    def step(state, command, faulty):
        words = GENERATORS["xoshiro128"](state["rng"], 2 + faulty)
        state.update(hp=10 + forgotten * faulty, **{f"s{at}": word for at, word in enumerate(words)})

    cause = cause_in_game(step, {}, ["deal"])
    assert (cause and cause.id) == expected


def test_a_field_beside_a_nested_generator_is_not_taken_for_one_of_its_words(cause_in_game):
    def step(state, command, faulty):
        state["world"] = {"rng": state["rng"] * 48271 ** (2 + faulty) % 2147483647, "hp": 10 + faulty}

    assert cause_in_game(step, {}, ["deal"]) is None
