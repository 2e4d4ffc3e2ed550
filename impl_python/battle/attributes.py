"""A unit's attributes, form and tags, always recomputed from what counts now (RULES.md, "Attributes")."""

from collections.abc import Sequence

from ..formulas import FIXED, layers
from .battle import Battle, checked
from .boards import whole
from .orders import cancel
from .state import Stats, Unit, Values


def max_hp(stats: Stats) -> int:
    return max(1, whole(stats["attributes"]["maxHp"]))


def max_mana(stats: Stats) -> int:
    return whole(stats["attributes"]["maxMana"])


def compute_stats(battle: Battle, name: str, container_ids: Sequence[int], carrier: int | None) -> Stats:
    rules = battle.rules
    form, tags = rules.units[name].form or name, [*rules.units[name].tags]
    additions = rules.units[name].attributes.copy()
    ratios: Values = {}
    overrides: Values = {}
    for key in container_ids:
        container = battle.containers[key]
        _accumulate(additions, container["add"], container["stacks"])
        _accumulate(ratios, container["ratio"], container["stacks"])
        overrides |= container["override"]
        form = rules.containers[container["name"]].form or form
        tags += rules.containers[container["name"]].tags
    if carrier is not None:
        tags.append("disabled")

    instance = rules.units[name].bare.copy()
    for attribute, value in additions.items():
        instance.set(layers(attribute).addition, value)
    for attribute, value in ratios.items():
        instance.set(layers(attribute).ratio, value)
    for attribute, value in overrides.items():
        instance.override(attribute, value)
    attributes = {attribute: checked(instance.get(attribute), attribute) for attribute in rules.sheet.layered}
    return {"attributes": attributes, "form": form, "tags": list(dict.fromkeys(tags))}


def recompute(battle: Battle, unit: Unit, container_ids: list[int], carrier: int | None) -> None:
    """Give a unit these containers and this carrier, and whatever follows from them."""
    stats = compute_stats(battle, unit["name"], container_ids, carrier)
    pools = {"hp": min(unit["hp"], max_hp(stats)), "mana": min(unit["mana"], max_mana(stats))}
    battle.update("stats", unit, {"containers": container_ids, "carrier": carrier, **stats, **pools})
    if "disabled" in stats["tags"]:
        cancel(battle, unit)


def _accumulate(totals: Values, contributions: Values, stacks: int) -> None:
    for attribute, value in contributions.items():
        product = checked(FIXED.fit(value * stacks), attribute)
        totals[attribute] = checked(FIXED.add(totals.get(attribute, 0), product), attribute)
