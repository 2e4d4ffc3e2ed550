import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.comparison.outcomes import may_hold_odd_numbers
from conformance.core.values import ABSENT, differences, lookup, normalised, same

values = st.recursive(
    st.sampled_from([None, True, False, 0, -0.0, 1, 1.0, 0.5, "", "1"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "__b", "0", "~/'\""]), inner)
    ),
    max_leaves=6,
)


@given(values, values)
def test_sameness_is_that_of_the_json_text_and_every_difference_is_real(a, b):
    assert same(a, b) == (
        json.dumps(normalised(a), sort_keys=True) == json.dumps(normalised(b), sort_keys=True)
    )
    places = differences(a, b)
    assert bool(places) != same(a, b)
    assert not any(same(lookup(a, place.path), lookup(b, place.path)) for place in places)


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ({"a": [1, True]}, {"a": [1.0, 1]}, [("/a/1", True, 1)]),
        ({"a/b": None}, {}, [("/a~1b", None, ABSENT)]),
        ([1, 2], [2, 1, 3], [("/0", 1, 2), ("/1", 2, 1), ("/2", ABSENT, 3)]),
        ([0] * 100_000, [0] * 99_999 + [False], [("/99999", 0, False)]),
        ({"a": []}, {"a": {}}, [("/a", [], {})]),
    ],
)
def test_differences_are_json_pointers(a, b, expected):
    assert [(place.path, place.expected, place.actual) for place in differences(a, b)] == expected


@given(st.lists(st.sampled_from([1, 0.5, 1e30, 2**53, "1.5", "\\", '"', '\\"', "1" * 20, "0e"])))
def test_the_quick_test_for_odd_numbers_is_not_misled_by_strings(items):
    odd = any(item != 1 and not isinstance(item, str) for item in items)
    assert may_hold_odd_numbers(json.dumps(items).encode()) == odd
