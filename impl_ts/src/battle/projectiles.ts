// Homing and straight projectiles, and the units that they carry (RULES.md, "Projectiles").

import { updateMembership } from "./areas.ts";
import { recompute } from "./attributes.ts";
import type { Battle } from "./battle.ts";
import { search } from "./boards.ts";
import { STEP_MS, stepToward, within } from "./geometry.ts";
import type { Projectile, Unit } from "./state.ts";

export function launch(battle: Battle, projectile: Projectile): void {
  battle.create("launch", "projectiles", projectile);
  const cargo = battle.living(projectile.cargo);
  if (cargo) recompute(battle, cargo, cargo.containers, projectile.id);
}

export function stepProjectile(battle: Battle, projectile: Projectile): void {
  const quarry = battle.living(projectile.homing);
  const goal = quarry ? quarry.at : projectile.aim;
  if (!goal) {
    land(battle, projectile, "vanish");
    return;
  }
  const at = stepToward(projectile.at, goal, projectile.speed);
  battle.update("fly", projectile, { at, nextStep: battle.time + STEP_MS });
  const cargo = cargoOf(battle, projectile);
  if (cargo) {
    battle.update("drag", cargo, { at });
    updateMembership(battle, cargo);
  }

  const script = battle.rules.scripts.at(projectile.script);
  const board = { ...projectile.board, source: at, point: at };
  const arrived = within(at, goal, 0);
  let struck: number | undefined;
  if (quarry) {
    struck = arrived && quarry.alive ? quarry.id : undefined;
  } else {
    const found = search(battle, board, at, projectile.radius, script.condition);
    struck = found.find((id) => id !== board.caster && id !== projectile.cargo);
  }
  if (struck) {
    land(battle, projectile, "hit");
    battle.run(script.effects, { ...board, target: struck });
  } else if (arrived) {
    land(battle, projectile, "vanish");
  }
}

/** Gives the unit that it carries, unless that has died or a newer projectile has taken it. */
function cargoOf(battle: Battle, projectile: Projectile): Unit | null {
  const cargo = battle.living(projectile.cargo);
  return cargo?.carrier === projectile.id ? cargo : null;
}

function land(battle: Battle, projectile: Projectile, type: string): void {
  battle.delete(type, "projectiles", projectile);
  const cargo = cargoOf(battle, projectile);
  if (cargo) recompute(battle, cargo, cargo.containers, null);
}
