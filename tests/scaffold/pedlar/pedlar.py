"""A trading game that shares nothing with the built-in suites: a pedlar on a ring of towns."""

from conformance.adapter import serve


class Pedlar:
    def start(self, config, seed):
        return {"town": 0, "purse": config["purse"], "weather": seed, "orders": []}

    def step(self, config, state, command):
        match command:
            case "rest":
                state["weather"] = (state["weather"] * 1103515245 + 12345) % 2**31
            case ["travel", distance]:
                state["town"] = (state["town"] + distance) % config["towns"]
            case ["trade", profit]:
                state["purse"] += profit
            case ["share", partners]:
                state["purse"] //= partners
            case ["toll", weight]:
                state["purse"] -= round(weight / 4)
            case ["order", price]:
                state["orders"].append({"ticket": len(state["orders"]), "price": price})
                state["orders"].sort(key=lambda order: -order["price"])
            case {"plan": commands}:
                for part in commands:
                    self.step(config, state, part)
        return state


serve({"pedlar": Pedlar()})
