"""Python's own values, which the protocol cannot carry. tests/spec/test_oracles.py has the rest."""

import pytest

from impl_python.canonical import OutsideDomain, canonical_text


@pytest.mark.parametrize("value", [float("nan"), float("inf"), (1, 2), {1}, b"a", {1: 2}, "\udc00"])
def test_a_value_that_is_not_json_is_refused_with_its_path(value):
    with pytest.raises(OutsideDomain, match=" at /a/1 "):
        canonical_text({"a": [None, value]})


def test_a_lone_surrogate_in_a_key_is_refused():
    with pytest.raises(OutsideDomain, match=r"ud800.* at /a~1b "):
        canonical_text({"a/b": {"\ud800": 2}})
