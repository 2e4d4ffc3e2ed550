"""Inputs for `canonical`: the values on which JSON libraries disagree, among ordinary ones."""

from typing import Any

from hypothesis import strategies as st

MAX_INTEGER = 2**53 - 1

# Where 32 bits end, and where libraries that hold numbers as doubles turn to exponents or drop digits.
EDGES = [0, 1, 2**31 - 1, 2**31, 2**32, 10**14, 10**15, 123_456_789_012_345, MAX_INTEGER]
# Characters that must be escaped, and those that one library or another escapes although it must not.
CHARACTERS = "\"\\\b\t\n\f\r\x00\x0b\x1f /<>&'+=\x7f\x80é\u0301中\u2028\u2029\ufeff\ufffd\uffff😀\U0010ffffa"
# Strings that a loosely typed library may take for something else.
LOOKALIKES = ["", "5", "-0", "1.0", "1e3", "true", "null", "[]", "\\u0041", "2026-10-14T00:00:00Z"]
# Each group sorts differently by number, by locale, by code point or by escaped text, or has inherited names.
KEY_GROUPS = [
    ["10", "9", "1", "2", "01", "-1"],
    ["a", "B", "A", "b", "_", "ch", "d", "é", "z"],
    ["\uffff", "😀", "\ue000", "\U00010000", "\ud7ff"],
    ["", "a", "a ", "a!", 'a"', "a\n", "a\x00", "aa"],
    ["__proto__", "constructor", "toJSON", "length", "value", "n"],
]

_strings = st.text(CHARACTERS, max_size=8) | st.sampled_from(LOOKALIKES) | st.text(max_size=12)
_leaves: st.SearchStrategy[Any] = st.one_of(
    st.sampled_from([None, True, False, 0, 1, "", [], {}]),
    st.sampled_from([sign * edge for edge in EDGES for sign in (1, -1)]),
    st.integers(-MAX_INTEGER, MAX_INTEGER),
    _strings,
)


def _containers(values: st.SearchStrategy[Any]) -> st.SearchStrategy[Any]:
    rivals = st.sampled_from(KEY_GROUPS).flatmap(
        lambda keys: st.dictionaries(st.sampled_from(keys), values, min_size=2, max_size=4)
    )
    return st.lists(values, max_size=4) | st.dictionaries(_strings, values, max_size=4) | rivals


def commands(config: object) -> st.SearchStrategy[Any]:
    flat = _containers(_leaves)
    nested = _containers(st.booleans().flatmap(lambda deeper: flat if deeper else _leaves))
    return st.fixed_dictionaries({"value": _leaves | flat | nested})
