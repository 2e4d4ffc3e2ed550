// How units appear, are hurt, heal and die (RULES.md, "Units").

import { SCALE } from "../formulas/index.ts";
import { updateMembership } from "./areas.ts";
import { computeStats, maxHp, maxMana, recompute } from "./attributes.ts";
import type { Battle } from "./battle.ts";
import { newBoard } from "./boards.ts";
import { notify } from "./callbacks.ts";
import { announce, attach, removeBuffs } from "./containers.ts";
import { cancel } from "./orders.ts";
import type { Placement } from "./rules.ts";
import type { Container, Unit } from "./state.ts";

/** Creates units. No callback runs until all of them are complete. */
export function spawn(battle: Battle, placements: readonly Placement[], expires: number | null = null): void {
  const units = placements.map((placement) => create(battle, placement, expires));
  const containers = units.flatMap((unit) => outfit(battle, unit));
  announce(battle, containers, "applied");
  for (const unit of units) updateMembership(battle, unit);
}

export function dealDamage(
  battle: Battle,
  dealer: number | null,
  victim: Unit,
  initial: number,
  flags: readonly string[],
): void {
  let amount = initial;
  for (const side of sides(dealer, victim)) {
    if (victim.hp === 0) return;
    const pending = { point: "beforeDamage", ...side, amount, flags };
    notify(battle, pending);
    amount = pending.amount;
  }
  if (amount && flags.includes("physical")) amount += Math.floor(-victim.attributes.defence / SCALE);
  const lost = Math.min(amount, victim.hp);
  if (lost <= 0) return;
  battle.update("damage", victim, { hp: victim.hp - lost }, { amount: lost, by: dealer, flags });
  if (victim.hp === 0) {
    notify(battle, { point: "beforeDeath", unit: victim.id, other: dealer, amount: lost, flags });
    if (victim.hp === 0 && victim.alive) die(battle, victim, dealer);
  }
  for (const side of sides(dealer, victim))
    notify(battle, { point: "afterDamage", ...side, amount: lost, flags });
}

export function restoreHp(battle: Battle, healer: number | null, unit: Unit, amount: number): void {
  const gained = Math.min(amount, maxHp(unit) - unit.hp);
  if (gained === 0) return;
  battle.update("heal", unit, { hp: unit.hp + gained }, { amount: gained, by: healer });
  for (const side of sides(healer, unit)) notify(battle, { point: "afterHeal", ...side, amount: gained });
}

export function die(battle: Battle, unit: Unit, killer: number | null = null): void {
  battle.update("death", unit, { alive: false, hp: 0, expires: null }, { by: killer });
  cancel(battle, unit);
  if (unit.carrier !== null) recompute(battle, unit, unit.containers, null);
  notify(battle, { point: "death", unit: unit.id, other: killer });
  notify(battle, { point: "kill", unit: killer, other: unit.id });
  removeBuffs(battle, unit, null);
  updateMembership(battle, unit);
}

function sides(dealer: number | null, receiver: Unit) {
  return [
    { unit: dealer, other: receiver.id, dealt: true },
    { unit: receiver.id, other: dealer, dealt: false },
  ];
}

function create(battle: Battle, { name, team, at }: Placement, expires: number | null): Unit {
  const stats = computeStats(battle, name, [], null);
  const unit: Unit = {
    id: battle.nextId,
    name,
    team,
    at,
    alive: true,
    hp: maxHp(stats),
    mana: maxMana(stats),
    ...stats,
    containers: [],
    areas: [],
    carrier: null,
    expires,
    ready: {},
    order: null,
    queue: [],
    phase: "idle",
    phaseEnds: null,
    nextStep: null,
  };
  battle.create("spawn", "units", unit);
  return unit;
}

function outfit(battle: Battle, unit: Unit): Container[] {
  const definition = battle.rules.units.at(unit.name);
  const containers = definition.containers.map((name) =>
    attach(battle, unit, name, newBoard(unit.id, unit.at)),
  );
  const hp = Math.min(definition.hp ?? Infinity, maxHp(unit));
  const mana = Math.min(definition.mana ?? Infinity, maxMana(unit));
  battle.update("ready", unit, { hp, mana });
  return containers;
}
