from math import ceil, copysign, floor, fmod, trunc

import pytest


def half_up(x):
    return floor(x + 0.5)


def half_away(x):
    return int(copysign(half_up(abs(x)), x))


@pytest.mark.parametrize(
    ("cause", "reference", "port", "arguments"),
    [
        ("negative-division", lambda a: a // 2, lambda a: trunc(a / 2), [-1]),
        ("negative-division", lambda a: trunc(a / 7), lambda a: a // 7, [-3]),
        ("negative-division", lambda a, b: (a - b) // 3, lambda a, b: trunc((a - b) / 3), [0, 1]),
        ("negative-division", lambda a: 50 - 5 * (a // 10), lambda a: 50 - 5 * trunc(a / 10), [-1]),
        ("negative-division", lambda a: a * 7 // 100, lambda a: trunc(a * 7 / 100), [-1]),
        ("negative-division", lambda a: max(0, 9 + a // 2), lambda a: max(0, 9 + trunc(a / 2)), [-1]),
        ("negative-division", lambda a: int(a[4:]) // 4, lambda a: trunc(int(a[4:]) / 4), ["add -1"]),
        ("modulo-sign", lambda a: a % 2, lambda a: int(fmod(a, 2)), [-1]),
        ("modulo-sign", lambda a: a % 360, lambda a: int(fmod(a, 360)), [-1]),
        ("modulo-sign", lambda a, b: 1 + (a - b) % 5, lambda a, b: 1 + int(fmod(a - b, 5)), [0, 1]),
        ("negative-operand", lambda a: "NESW"[a % 4], lambda a: "NESW???"[int(fmod(a, 4))], [-1]),
        ("rounding-halves", lambda a: round(a / 2), lambda a: half_up(a / 2), [1]),
        ("rounding-halves", lambda a: round(a * 15 / 100), lambda a: half_up(a * 15 / 100), [30]),
        ("rounding-halves", lambda a: round(a / 10), lambda a: half_away(a / 10), [5]),
        ("rounding-halves", lambda a: half_up(a / 2), lambda a: half_away(a / 2), [-1]),
        ("rounding-halves", lambda a: half_up(a / 4), lambda a: half_away(a / 4), [-2]),
        ("rounding-halves", round, half_up, [0.5]),
        ("rounding-stage", lambda a: a * 115 // 100, lambda a: floor(a * 1.15), [100]),
        ("rounding-stage", lambda a: a * 115 // 100, lambda a: floor(a * 1.15), [380]),
    ],
)
def test_a_rhythm_names_its_family(cause_of, cause, reference, port, arguments):
    assert cause_of(reference, port, *arguments) == cause


@pytest.mark.parametrize(
    ("reference", "port", "arguments"),
    [
        (lambda a: a // 2, lambda a: a // 2 + 1, [-1]),
        (lambda a: a // 2, lambda a: ceil(a / 2), [-1]),
        (lambda a: a // 4, lambda a: (a + 1) // 4, [3]),
        (lambda a: a // 3, lambda a: a // 4, [3]),
        (lambda a: a * 115 // 100, lambda a: a * 116 // 100, [19]),
        (lambda a: a % 360, lambda a: a, [-1]),
        (lambda a: max(0, a // 2), lambda a: max(0, ceil(a / 2)), [1]),
        (lambda a: max(0, a // 4), lambda a: max(0, (a + 1) // 4), [3]),
        (lambda a: a, lambda a: a + (a < 0), [-1]),
        (lambda a: a, lambda a: a + (a % 4 == 1), [1]),
        (lambda a: a, abs, [-1]),
        (lambda a: max(a, 0), lambda a: a, [-1]),
        (lambda a: a % 5, lambda a: a % 6, [5]),
        (lambda a: a % 5, lambda a: (a + 1) % 5, [-1]),
        (lambda a: a % 5, lambda a: max(a, 0) % 5, [-1]),
        (lambda a: a % 2, lambda a: max(a, 0) % 2, [-1]),
        (lambda a, b: a < b, lambda a, b: a <= b, [0, 0]),
        (lambda a: a if a > 0 else -1, lambda a: a if a >= 0 else -1, [0]),
        (lambda a: min(a, 1_000_000), lambda a: min(a, 999_999), [1_000_000]),
        (lambda a, b: (a + b) * 2, lambda a, b: a * 2 + b, [0, 1]),
    ],
)
def test_a_plain_fault_gets_no_cause(cause_of, reference, port, arguments):
    assert cause_of(reference, port, *arguments) is None
