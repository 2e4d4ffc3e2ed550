def moves(config, state):
    return [] if state["winner"] is not None else ["roll", "hold"]
