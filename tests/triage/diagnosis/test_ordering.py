import pytest

UNITS = [{"name": "a", "speed": 0}, {"name": "b", "speed": 0}]


def names(units):
    return [unit["name"] for unit in units]


def by_speed(units):
    return sorted(units, key=lambda unit: unit["speed"])


def living(units):
    return [hp for hp in units if hp > 0]


def removed_in_place(units):
    for hp in units:
        if hp <= 0:
            units.remove(hp)
    return units


def first_removed(units):
    return [*living(units), *[hp for hp in units if hp <= 0][1:]]


@pytest.mark.parametrize(
    ("cause", "reference", "port", "argument"),
    [
        ("text-sort", sorted, lambda items: sorted(items, key=str), [2, 10]),
        (None, sorted, lambda items: sorted(items, reverse=True), [2, 10]),
        (None, sorted, list, [10, 2]),
        ("reordered-ties", lambda us: names(by_speed(us)), lambda us: names(by_speed(us[::-1])), UNITS),
        ("reordered-ties", by_speed, lambda us: by_speed(us[::-1]), UNITS),
        (None, lambda us: names(by_speed(us)), lambda us: names(by_speed(us))[::-1], UNITS),
        (None, names, lambda us: names(us)[::-1], UNITS),
        ("removal-while-iterating", living, removed_in_place, [0, 0]),
        (None, living, first_removed, [0, 0]),
        (None, living, lambda units: [hp for hp in units if hp >= 0], [0]),
    ],
)
def test_lists(cause_of, cause, reference, port, argument):
    assert cause_of(reference, port, argument) == cause
