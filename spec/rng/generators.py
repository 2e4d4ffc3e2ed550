"""Inputs for `rng`. Long skips and shuffles are rare, as they cost much and find little more."""

from typing import Any

from hypothesis import strategies as st

MODULUS = 2_147_483_647
INVERSE_MULTIPLIER = 1_899_818_559


def seeds() -> list[int]:
    # Boundaries of the 32-bit product, of float32, of scaling a d6, and of the range itself.
    outputs = [1, 2, 44_488, 44_489, 88_977, 2**24 + 1, 2**30, MODULUS // 6 + 1, MODULUS - 2, MODULUS - 1]
    return [1, 44_488, 44_489, MODULUS - 1] + [output * INVERSE_MULTIPLIER % MODULUS for output in outputs]


def commands(config: object) -> st.SearchStrategy[Any]:
    bounds = (
        st.integers(1, 20) | st.integers(1, MODULUS - 1) | st.sampled_from([6, 2**16, 2**30, MODULUS - 1])
    )
    return st.one_of(
        st.just("next"),
        st.fixed_dictionaries({"below": bounds}),
        st.fixed_dictionaries({"shuffle": st.sampled_from([*range(13), *range(13), 17, 21, 52, 257])}),
        st.fixed_dictionaries({"skip": st.sampled_from([*range(1, 30), 300])}),
    )
