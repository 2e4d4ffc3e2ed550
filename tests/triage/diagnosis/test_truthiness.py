import pytest


@pytest.mark.parametrize(
    ("cause", "reference", "port", "arguments"),
    [
        ("falsy-zero", lambda n: n * 3, lambda n: (n or 1) * 3, [0]),
        ("falsy-zero", lambda n: n, lambda n: n or 100, [0]),
        (
            "falsy-zero",
            lambda cost, gold: max(gold - cost, 0),
            lambda c, gold: max(gold - (c or 1), 0),
            [0, 1],
        ),
        (None, lambda n: n, lambda n: max(n, 1), [0]),
        (None, lambda cost, gold: cost <= gold, lambda cost, gold: cost < gold, [0, 0]),
        ("inherited-name", lambda key: 1, lambda key: 1 + (key == "constructor"), ["constructor"]),
        (None, lambda key: 1, lambda key: 1 + (len(key) > 10), ["constructor"]),
    ],
)
def test_special_values(cause_of, cause, reference, port, arguments):
    assert cause_of(reference, port, *arguments) == cause
