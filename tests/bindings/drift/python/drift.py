"""A body pushed along a line. Every product is rounded before it is added, unless a compiler fuses them."""


def start(config, seed):
    return {"position": seed / 7, "speed": 0.0}


def step(config, state, command):
    speed = state["speed"] * 0.9 + command / 3
    return {"position": state["position"] + speed * 0.016, "speed": speed}
