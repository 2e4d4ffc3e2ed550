"""How units appear, are hurt, heal and die (RULES.md, "Units")."""

from collections.abc import Sequence

from ..formulas import SCALE
from .areas import update_membership
from .attributes import compute_stats, max_hp, max_mana, recompute
from .battle import Battle, Signal
from .boards import new_board
from .callbacks import notify
from .containers import announce, attach, remove_buffs
from .orders import cancel
from .rules import Placement
from .state import Container, Unit


def spawn(battle: Battle, placements: Sequence[Placement], expires: int | None = None) -> None:
    """Create units. No callback runs until all of them are complete."""
    units = [_create(battle, placement, expires) for placement in placements]
    containers = [container for unit in units for container in _outfit(battle, unit)]
    announce(battle, containers, "applied")
    for unit in units:
        update_membership(battle, unit)


def deal_damage(battle: Battle, dealer: int | None, victim: Unit, amount: int, flags: Sequence[str]) -> None:
    for party, other, dealt in _sides(dealer, victim):
        if victim["hp"] == 0:
            return
        pending = Signal("beforeDamage", party, other, amount, flags, dealt)
        notify(battle, pending)
        amount = pending.amount
    if amount and "physical" in flags:
        amount += -victim["attributes"]["defence"] // SCALE
    lost = min(amount, victim["hp"])
    if lost <= 0:
        return
    battle.update("damage", victim, {"hp": victim["hp"] - lost}, amount=lost, by=dealer, flags=list(flags))
    if victim["hp"] == 0:
        notify(battle, Signal("beforeDeath", victim["id"], dealer, lost, flags))
        if victim["hp"] == 0 and victim["alive"]:
            die(battle, victim, dealer)
    for party, other, dealt in _sides(dealer, victim):
        notify(battle, Signal("afterDamage", party, other, lost, flags, dealt))


def restore_hp(battle: Battle, healer: int | None, unit: Unit, amount: int) -> None:
    gained = min(amount, max_hp(unit) - unit["hp"])
    if gained:
        battle.update("heal", unit, {"hp": unit["hp"] + gained}, amount=gained, by=healer)
        for party, other, dealt in _sides(healer, unit):
            notify(battle, Signal("afterHeal", party, other, gained, dealt=dealt))


def die(battle: Battle, unit: Unit, killer: int | None = None) -> None:
    battle.update("death", unit, {"alive": False, "hp": 0, "expires": None}, by=killer)
    cancel(battle, unit)
    if unit["carrier"] is not None:
        recompute(battle, unit, unit["containers"], None)
    notify(battle, Signal("death", unit["id"], killer))
    notify(battle, Signal("kill", killer, unit["id"]))
    remove_buffs(battle, unit, None)
    update_membership(battle, unit)


def _sides(dealer: int | None, receiver: Unit) -> list[tuple[int | None, int | None, bool]]:
    return [(dealer, receiver["id"], True), (receiver["id"], dealer, False)]


def _create(battle: Battle, placement: Placement, expires: int | None) -> Unit:
    stats = compute_stats(battle, placement.name, [], None)
    unit: Unit = {
        "id": battle.next_id,
        "name": placement.name,
        "team": placement.team,
        "at": placement.at,
        "alive": True,
        "hp": max_hp(stats),
        "mana": max_mana(stats),
        **stats,
        "containers": [],
        "areas": [],
        "carrier": None,
        "expires": expires,
        "ready": {},
        "order": None,
        "queue": [],
        "phase": "idle",
        "phaseEnds": None,
        "nextStep": None,
    }
    battle.create("spawn", "units", unit)
    return unit


def _outfit(battle: Battle, unit: Unit) -> list[Container]:
    definition, board = battle.rules.units[unit["name"]], new_board(unit["id"], unit["at"])
    containers = [attach(battle, unit, name, board) for name in definition.containers]
    hp = max_hp(unit) if definition.hp is None else min(definition.hp, max_hp(unit))
    mana = max_mana(unit) if definition.mana is None else min(definition.mana, max_mana(unit))
    battle.update("ready", unit, {"hp": hp, "mana": mana})
    return containers
