"""What holds in every state of `battle`."""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]

SCALE = 10_000
TABLES = ("units", "containers", "areas", "periodics", "projectiles")
TIMERS = ("nextPulse", "expires", "nextStep", "phaseEnds")


def check(config: Json, state: Json) -> Iterator[str]:
    objects = [each for table in TABLES for each in state[table].values()]
    ids = [each["id"] for each in objects]
    if len(set(ids)) < len(ids) or any(key >= state["nextId"] for key in ids):
        yield "ids are distinct and come from the counter"
    if any(
        each.get(timer) is not None and each[timer] <= state["time"] for each in objects for timer in TIMERS
    ):
        yield "no timer is overdue"
    events = state["events"]
    if [event["n"] for event in events] != list(range(state["nextEvent"] - len(events), state["nextEvent"])):
        yield "events are numbered without gaps"
    times = [*(event["time"] for event in events), state["time"]]
    if times != sorted(times):
        yield "events are in order of time"
    for periodic in state["periodics"].values():
        if periodic["channel"] and state["units"][str(periodic["channel"])]["phase"] != "channel":
            yield "a channelled periodic ends with its channel"
    for container in state["containers"].values():
        counting = state["units"][str(container["holder"])]["containers"]
        if container["item"] and (container["id"] in counting) != (container["item"] in counting):
            yield "a gem counts exactly while its item is equipped"
    for unit in state["units"].values():
        yield from _check_unit(config, state, unit)


def _check_unit(config: Json, state: Json, unit: Json) -> Iterator[str]:
    attributes = unit["attributes"]
    if not 0 <= unit["hp"] <= max(1, attributes["maxHp"] // SCALE):
        yield "HP stays within its maximum"
    if not 0 <= unit["mana"] <= max(0, attributes["maxMana"] // SCALE):
        yield "mana stays within its maximum"
    if unit["alive"] != (unit["hp"] > 0):
        yield "a unit is alive exactly when it has HP"
    if (unit["order"] or unit["queue"]) and (not unit["alive"] or "disabled" in unit["tags"]):
        yield "dead and disabled units have no orders"
    if unit["carrier"] and str(unit["carrier"]) not in state["projectiles"]:
        yield "a unit is released when its carrier ends"
    covering = [area["id"] for area in state["areas"].values() if unit["alive"] and _covers(area, unit["at"])]
    if unit["areas"] != sorted(covering):
        yield "membership of areas follows position"

    held = [state["containers"].get(str(key)) for key in unit["containers"]]
    if None in held:
        yield "only containers that exist count"
        return
    if not unit["alive"] and any(
        _inherited(config["containers"], each["name"], "kind") in (None, "buff") for each in held
    ):
        yield "the dead have no buffs"
    for name, value in attributes.items():
        if _recomputed(config, unit, held, name) not in (None, value):
            yield "attributes follow from the containers that count now"


def _covers(area: Json, at: list[int]) -> bool:
    (x, y), radius = area["at"], area["radius"]
    return bool(radius is None or (at[0] - x) ** 2 + (at[1] - y) ** 2 <= radius**2)


def _inherited(table: Json, name: str | None, field: str) -> Any:
    while name is not None and field not in table[name]:
        name = table[name].get("parent")
    return None if name is None else table[name][field]


def _recomputed(config: Json, unit: Json, held: list[Json], name: str) -> int | None:
    """Work out an attribute without the formula calculator, or give None where that would be needed."""
    overrides: list[int] = [each["override"][name] for each in held if name in each["override"]]
    if overrides:
        return overrides[-1]
    definition = config["units"][unit["name"]]
    base = config.get("attributes", {}).get(name, 0)
    own = definition.get("attributes", {}).get(name, None if "parent" in definition else 0)
    if not isinstance(base, int) or not isinstance(own, int):
        return None
    added, ratio = (
        sum(each[layer].get(name, 0) * each["stacks"] for each in held) for layer in ("add", "ratio")
    )
    product: int = ((base + own) * SCALE + added) * (SCALE + ratio)
    return product // SCALE if product >= 0 else -(-product // SCALE)
