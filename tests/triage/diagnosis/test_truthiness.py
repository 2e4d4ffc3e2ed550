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


def test_a_minimum_of_one_is_named_too_where_no_input_can_be_negative(toy):
    toy.edit("spec/climb/command.schema.json", '"minimum": -3', '"minimum": 0')
    toy.edit("port.py", 'command["add"]', 'max(1, command["add"])')
    assert "raised to a minimum" in toy.run("replay", toy.case([{"add": 0}]), "--impl", "port").out
