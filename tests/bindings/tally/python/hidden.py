"""A counter that saves only half of itself, and so cannot be restored. It has no digest and no moves."""


def start(config, seed):
    return seed


def step(config, state, command):
    return state + 1


def save(state):
    return {"shown": {"half": state // 2}}
