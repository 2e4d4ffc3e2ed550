"""The reference of a game that is all pitfalls. caravan.mjs is its port."""

import sys

from conformance.adapter import serve


def start(config, seed):
    return {
        **dict.fromkeys(("day", "gold", "tile", "price", "ledger", "vault", "weight", "nextId"), 0),
        **{pile: [] for pile in ("dice", "bids", "order", "spices", "sold")},
        "bag": {},
        "leader": None,
        "rich": False,
        "luck": seed,
    }


def die(game):
    game["luck"] = (game["luck"] * 1103515245 + 12345) % 2**31
    return game["luck"] // 65536 % 6 + 1


def step(config, game, command):
    match command:
        case "rest":
            game["day"] += 1
            spices = [{**spice, "days": spice["days"] - 1} for spice in game["spices"]]
            game["spices"] = [spice for spice in spices if spice["days"] > 0]
        case "roll":
            game["dice"] = [die(game), die(game)]
        case "race":
            camels = sorted(config["camels"], key=lambda camel: -camel["speed"])
            game["order"] = [camel["name"] for camel in camels]
        case {"trade": amount}:
            game["gold"] += amount // config["tax"]
        case {"move": tiles}:
            game["tile"] = (game["tile"] + tiles) % config["tiles"]
        case {"tip": amount}:
            game["gold"] += (amount * config["rate"] + 50) // 100
        case {"bid": amount}:
            if amount > game["price"]:
                game["leader"] = game["day"]
            game["bids"] = sorted([*game["bids"], amount])
        case {"appraise": worth}:
            game["price"] = worth * 115 // 100
        case {"pack": days}:
            game["spices"].append({"id": game["nextId"], "days": days})
            game["nextId"] += 1
        case {"buy": name, "count": count}:
            game["bag"][name] = game["bag"].get(name, 0) + count
        case {"invest": amount, "times": times}:
            game["ledger"] = amount * times % 1_000_003
            game["vault"] += amount
        case {"weigh": load}:
            game["weight"] = game["weight"] * 0.9 + load / 10
    game["rich"] = game["gold"] >= 100
    return game


serve({"caravan": sys.modules[__name__]})
