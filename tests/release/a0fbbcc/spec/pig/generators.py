from hypothesis import strategies as st


def configs():
    return st.fixed_dictionaries({"sides": st.integers(2, 8), "target": st.integers(5, 40)})


def commands(config):
    return st.sampled_from(["roll", "roll", "hold"])


def seeds():
    return [1, 2147483646]
