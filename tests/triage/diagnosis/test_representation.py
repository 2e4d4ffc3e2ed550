import pytest

NO_NULLS = {"properties": {"value": {"not": {"type": "null"}}}}


@pytest.mark.parametrize(
    ("cause", "expected", "actual", "schema"),
    [
        ("json-type", True, 1, True),
        ("json-type", 5, "5", True),
        ("json-type", ["a"], {"1": "a"}, True),
        ("empty-container", [], {}, True),
        ("empty-container", [], None, NO_NULLS),
        ("absent-null-zero", {"target": None}, {}, True),
        ("absent-null-zero", 0, None, NO_NULLS),
        ("digits-lost", 1_234_567_890_123_456, 1.23456789012346e15, True),
        ("text-encoding", "é", "Ã©", True),
        (None, 0, None, True),  # Player 0 has won, or nobody has.
        (None, {}, {"poison": 0}, True),  # It lasts a turn too long.
        (None, [None], [], True),
        (None, {"hp": 0}, {"Hp": 0}, {"properties": {"value": {"required": ["hp"]}}}),
        (None, True, False, True),
        (None, True, 2, True),
        (None, [True, 1], [1, 2], True),
    ],
)
def test_two_values(cause_of, cause, expected, actual, schema):
    assert cause_of(lambda: expected, lambda: actual, state=schema) == cause


def test_null_is_an_empty_list_only_if_longer_lists_are_right(cause_of):
    assert cause_of(lambda n: [7] * n, lambda n: [7] * n or None, 0) == "empty-container"
    assert cause_of(lambda n: [7] * n, lambda n: None, 0) is None
