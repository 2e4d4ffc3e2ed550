import math
from random import Random

import pytest


def nudged(function):
    """The function as a library that rounds it the other way has it."""
    return lambda *arguments: math.nextafter(function(*arguments), math.inf)


@pytest.mark.parametrize(
    ("function", "rule", "arguments"),
    [
        (math.sin, lambda f, x: f(x), [7.2]),
        (math.cos, lambda f, degrees, speed: speed * f(degrees * math.pi / 180), [37, 3.917263]),
        (math.exp, lambda f, rate, time: -256 * f(rate * time), [0.37, 3]),
        (math.pow, lambda f, x, y: f(x, y), [1.07, 3.5]),
        (math.hypot, lambda f, x, y: f(x, y), [10, 9]),
    ],
)
def test_a_function_that_is_rounded_the_other_way_is_named(cause_of, function, rule, arguments):
    sides = [lambda *values, f=f: rule(f, *values) for f in (function, nudged(function))]
    assert cause_of(*sides, *arguments, fractions=True) == "math-library"


@pytest.mark.parametrize(
    ("reference", "port"),
    [
        (lambda a, b, c: a + b + c, lambda a, b, c: a + (b + c)),
        (lambda a, b, c: a * a * c, lambda a, b, c: a * (a * c)),
        (lambda a, b, c: a / b * c, lambda a, b, c: a * c / b),
    ],
)
def test_plain_arithmetic_in_another_order_is_not_blamed_on_a_function(cause_of, reference, port):
    random = Random(0)
    inputs = ([round(random.uniform(0.1, 9), digits) for _ in range(3)] for digits in (0, 1, 2, 15) * 15)
    differing = [values for values in inputs if all(values) and reference(*values) != port(*values)]
    assert {cause_of(reference, port, *values, fractions=True) for values in differing} == {"last-bits"}
