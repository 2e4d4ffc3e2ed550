"""Inputs for `prng`. Skips are short: the one long run is a hand-written case."""

from typing import Any

from hypothesis import strategies as st


def _words(bits: int) -> st.SearchStrategy[int]:
    edges = [0, 1, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1]
    uniform = st.binary(min_size=bits // 8, max_size=bits // 8).map(int.from_bytes)
    return uniform | st.sampled_from([edge for edge in edges if edge < 2**bits])


def configs() -> st.SearchStrategy[dict[str, Any]]:
    narrow, wide = _words(32), _words(64).map(str)
    seedings: dict[str, dict[str, st.SearchStrategy[Any]]] = {
        "mulberry32": {"state": narrow},
        "splitmix64": {"state": wide},
        "pcg32": {"initState": wide, "initSequence": wide},
        "xoshiro128starstar": {"state": st.lists(narrow, min_size=4, max_size=4)},
    }
    return st.one_of(
        [st.fixed_dictionaries({"algorithm": st.just(name), **seeding}) for name, seeding in seedings.items()]
    )


def commands(config: object) -> st.SearchStrategy[Any]:
    return st.just("next") | st.fixed_dictionaries({"skip": st.integers(1, 12)})
