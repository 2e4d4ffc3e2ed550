from math import sqrt

import pytest

from tests.triage.diagnosis.test_widths import float32


def written(rule, form):
    return lambda *arguments: float(format(rule(*arguments), form))


@pytest.mark.parametrize("form", [".6f", ".10f", ".6g", ".14g", ".15g"])
@pytest.mark.parametrize(
    ("rule", "arguments"),
    [
        (lambda a: a / 3, [10]),
        (lambda a: 100 + sqrt(a), [2]),
        (lambda a, b: a + b, [0.1, 0.2]),
    ],
)
def test_a_writer_that_keeps_too_few_digits(cause_of, rule, arguments, form):
    port = written(rule, form)
    assert cause_of(rule, port, *arguments, fractions=True) == "digits-lost"
    assert cause_of(port, rule, *arguments, fractions=True) == "digits-lost"


def test_the_precision_is_named_though_no_input_varies(cause_in_game):
    def step(state, command, faulty):
        state["x"] = round(10 / 3, 6) if faulty else 10 / 3

    cause = cause_in_game(step, {"x": None}, ["walk"])
    assert "The port's number is the other's rounded to 6 decimals." in cause.evidence


@pytest.mark.parametrize(
    ("cause", "reference", "port", "argument"),
    [
        ("float32", lambda a: a / 3, lambda a: float32(a / 3), 100),
        ("last-bits", lambda a: a * 3 / 10, lambda a: a * 0.1 * 3, 1),
        (None, lambda a: 1_234_569, lambda a: 1_234_570, 1),
        (None, lambda a: a, lambda a: a + 1, 1_234_569),
        (None, lambda a: a / 3, lambda a: a * 0.33333, 1),
    ],
)
def test_a_look_alike(cause_of, cause, reference, port, argument):
    assert cause_of(reference, port, argument, fractions=True) == cause
