"""A level between 0 and a top. The port differs from it in each way that the project forgives."""


def start(config, seed):
    return _state(config, 0, 0, [0], [])


def step(config, state, command):
    level = max(0, min(config["top"], state["level"] + {"up": 1, "down": -1, "tick": 0}[command]))
    seen = sorted({*state["seen"], level})
    return _state(config, level, state["ticks"] + (command == "tick"), seen, [command])


def _state(config, level, ticks, seen, calls):
    return {
        "level": level,
        "ticks": ticks,
        "share": level / config["top"],
        "seen": seen,
        "sum": f"{level}/{ticks}",
        "calls": calls,
        "language": "python",
        "label": "meter",
    }
