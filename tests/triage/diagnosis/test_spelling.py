import pytest


@pytest.mark.parametrize(
    ("cause", "expected", "actual"),
    [
        ("json-spacing", '{"a":[1,2]}', '{"a": [1, 2]}\n'),
        ("key-order", '{"10":1,"9":2}', '{"9":2,"10":1}'),
        ("key-order", '[{"😀":1,"\uffff":2}]', '[{"\uffff":2,"😀":1}]'),
        ("json-escaping", '["é</"]', r'["\u00e9\u003c\/"]'),
        ("json-escaping", r'"\u001f"', r'"\u001F"'),
        ("json-escaping", r'"\u001f"', '"\x1f"'),
        ("json-spelling", "[1,0]", "[1.0,-0]"),
        ("json-spelling", '{"a":true}', "{'a':True}"),
        ("json-type", '{"a":true}', '{"a":1}'),
        ("empty-container", '{"a":[]}', '{"a":null}'),
        ("absent-null-zero", '{"a":0,"b":1}', '{"b":1}'),
        ("digits-lost", "[1234567890123456]", "[1.2345678901235e+15]"),
        ("integer-width", "[2147483648]", "[-2147483648]"),
        (None, '{"a":1}', '{"a": 2}'),
        (None, "[1,0]", "[1]"),
        (None, '["a b"]', '["ab"]'),
        (None, "[1]", "[NaN]"),
        (None, "1", "Infinity"),
        (None, "1e999", "1"),
        (None, r'"\ud800"', '"a"'),
        (None, "hit for 3", "hit  for 4"),
    ],
)
def test_two_texts(cause_of, cause, expected, actual):
    assert cause_of(lambda: expected, lambda: actual) == cause
