def check(config, state):
    if state["pot"] == 1:
        yield "a one is never banked"
