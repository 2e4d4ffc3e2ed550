"""Homing and straight projectiles, and the units that they carry (RULES.md, "Projectiles")."""

from .areas import update_membership
from .attributes import recompute
from .battle import Battle
from .boards import search
from .geometry import STEP_MS, step_toward
from .state import Board, Projectile, Unit


def launch(battle: Battle, projectile: Projectile) -> None:
    battle.create("launch", "projectiles", projectile)
    if cargo := battle.living(projectile["cargo"]):
        recompute(battle, cargo, cargo["containers"], projectile["id"])


def step_projectile(battle: Battle, projectile: Projectile) -> None:
    quarry = battle.living(projectile["homing"])
    goal = quarry["at"] if quarry else projectile["aim"]
    if goal is None:
        _land(battle, projectile, "vanish")
        return
    at = step_toward(projectile["at"], goal, projectile["speed"])
    battle.update("fly", projectile, {"at": at, "nextStep": battle.time + STEP_MS})
    if cargo := _cargo(battle, projectile):
        battle.update("drag", cargo, {"at": at})
        update_membership(battle, cargo)

    script = battle.rules.scripts[projectile["script"]]
    board: Board = {**projectile["board"], "source": at, "point": at}
    if quarry:
        struck = [quarry["id"]] if at == goal and quarry["alive"] else []
    else:
        found = search(battle, board, at, projectile["radius"], script.condition)
        struck = [key for key in found if key not in (board["caster"], projectile["cargo"])]
    if struck:
        _land(battle, projectile, "hit")
        battle.run(script.effects, {**board, "target": struck[0]})
    elif at == goal:
        _land(battle, projectile, "vanish")


def _cargo(battle: Battle, projectile: Projectile) -> Unit | None:
    """Give the unit that it carries, unless that has died or a newer projectile has taken it."""
    cargo = battle.living(projectile["cargo"])
    return cargo if cargo and cargo["carrier"] == projectile["id"] else None


def _land(battle: Battle, projectile: Projectile, kind: str) -> None:
    battle.delete(kind, "projectiles", projectile)
    if cargo := _cargo(battle, projectile):
        recompute(battle, cargo, cargo["containers"], None)
