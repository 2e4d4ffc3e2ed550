import struct
from ctypes import c_int32
from math import fsum, pi

import pytest


def int32(number):
    return c_int32(number).value


def float32(number):
    return struct.unpack("f", struct.pack("f", number))[0]


@pytest.mark.parametrize(
    ("cause", "reference", "port", "arguments"),
    [
        ("integer-width", lambda a: a, int32, [3_000_000_000]),
        ("integer-width", lambda a: a, lambda a: min(a, 2**31 - 1), [2**31]),
        ("integer-width", lambda a: str(a << 40), lambda a: str((a << 40) - 2**64), [2**23]),
        ("integer-width", lambda a, b: a * b // 100, lambda a, b: int32(a * b) // 100, [50_000, 43_000]),
        ("past-2-53", lambda a: str(a * a), lambda a: str(int(float(a * a))), [2**27 + 1]),
        ("past-2-53", lambda a, b: a * b % 97, lambda a, b: int(float(a * b)) % 97, [2**27 + 1, 2**26 + 1]),
        ("past-2-53", lambda a: a * 1103515245 % 2**31, lambda a: int(a * 1103515245.0 % 2**31), [8_200_001]),
        ("float32", lambda a: a, lambda a: int(float32(a)), [2**24 + 1]),
        ("float32", lambda a: a, lambda a: int(float32(a)), [2**31 - 1]),
        ("integer-width", lambda a: min(a, 2**31 - 1), lambda a: a, [2**31]),
        ("integer-width", lambda a: a, lambda a: a & 0xFFFF, [65_919]),
        (None, lambda a: a, lambda a: 0 if a > 65_000 else a, [65_536]),
        (None, lambda a: a, lambda a: a - 1, [2**24 + 1]),
        (None, lambda a: a, lambda a: a + (a > 10**9), [2**31 + 1]),
        (None, lambda a, b: a * b % 97, lambda a, b: (a * b + 1) % 97, [2**27 + 1, 2**26 + 1]),
        (None, lambda a: a // 2, lambda a: (a + 1) // 2, [2**40 + 1]),
    ],
)
def test_integers(cause_of, cause, reference, port, arguments):
    assert cause_of(reference, port, *arguments) == cause


@pytest.mark.parametrize(
    ("cause", "reference", "port", "arguments"),
    [
        ("last-bits", lambda *parts: fsum(parts), lambda a, b, c: a + b + c, [0.1, 0.2, 0.3]),
        ("last-bits", lambda a: a * 115 / 100, lambda a: a * 1.15, [100]),
        ("float32", lambda a: a / 10, lambda a: float32(a / 10), [1]),
        ("float32", lambda a: a / 3, lambda a: float(f"{float32(a / 3):.8g}"), [1]),
        (None, lambda a: a / 10, lambda a: a / 11, [1]),
        (None, lambda a: a * pi, lambda a: a * 3.141593, [1]),
        (None, lambda a: a + 0.5, lambda a: a, [10**7]),
        (None, lambda a: int(a) * 1.0000001, int, [1]),
        (None, lambda a: a / 3, lambda a: round(a / 3, 3), [1]),
    ],
)
def test_fractions(cause_of, cause, reference, port, arguments):
    assert cause_of(reference, port, *arguments, fractions=True) == cause


def int16(number):
    return (number + 2**15) % 2**16 - 2**15


def clamp16(number):
    return max(-(2**15), min(number, 2**15 - 1))


@pytest.mark.parametrize(
    ("cause", "reference", "port", "argument"),
    [
        ("integer-width", lambda a: int16(a * 4096), lambda a: clamp16(a * 4096), 8),
        ("integer-width", lambda a: int16(a * 5000), lambda a: clamp16(a * 5000), 7),
        ("integer-width", lambda a: a * 115 // 100, lambda a: int32(a * 115) // 100, 20_000_000),
        (None, lambda a: a, lambda a: -a, 2**15),
        (None, lambda a: a, lambda a: -a - 1, 2**15 - 1),
        (None, lambda a: a, lambda a: a - 1 if a >= 2**20 else a, 2**20),
    ],
)
def test_the_ends_of_a_type(cause_of, cause, reference, port, argument):
    assert cause_of(reference, port, argument) == cause


def test_a_threshold_that_some_number_happens_to_fit_is_no_product(cause_of):
    assert cause_of(lambda a, gold: a, lambda a, gold: min(a, 50), 51, 2**31 // 50) is None


@pytest.mark.parametrize("seed", [145_369_047, 156_523_730])
def test_a_rare_fault_beside_large_numbers_is_no_rounded_product(cause_in_game, seed):
    def step(state, command, faulty):
        state["rng"] = state["rng"] * 48271 % 2147483647
        state["lucky"] = state["rng"] % 12 == 0 and not faulty

    assert cause_in_game(step, {"lucky": False}, ["roll"] * 2, seed=seed) is None


def test_a_product_is_named_with_the_operand_that_moves_its_edge(cause_in_game):
    def step(state, command, faulty):
        if command == "haggle":
            state["rate"] += state["step"]
        else:
            state["due"] = (int32 if faulty else int)(state["gold"] * state["rate"]) // 100

    config = {"gold": 60_000, "rate": 20_000, "step": 23_000, "due": 0}
    cause = cause_in_game(step, config, ["haggle", "pay"])
    assert "passes 49941, where its product with the state's /rate reaches 2^31" in cause.evidence


@pytest.mark.parametrize("expected", [1, 0.5, "1"])
def test_a_number_too_large_for_a_double_has_no_cause(cause_of, expected):
    actual = 3**700 if expected != "1" else str(3**700)
    assert cause_of(lambda: expected, lambda: actual, fractions=True) is None
    assert cause_of(lambda: actual, lambda: expected, fractions=True) is None
