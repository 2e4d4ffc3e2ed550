// A unit's attributes, form and tags, always recomputed from what counts now (RULES.md, "Attributes").

import { FIXED, layers } from "../formulas/index.ts";
import { type Battle, checked } from "./battle.ts";
import { whole } from "./boards.ts";
import { cancel } from "./orders.ts";
import type { Stats, Unit, Values } from "./state.ts";

export function maxHp(stats: Stats): number {
  return Math.max(1, whole(stats.attributes.maxHp));
}

export function maxMana(stats: Stats): number {
  return whole(stats.attributes.maxMana);
}

export function computeStats(
  battle: Battle,
  name: string,
  containers: readonly number[],
  carrier: number | null,
): Stats {
  const { rules } = battle;
  const base = rules.units.at(name);
  let form = base.form ?? name;
  const tags = new Set(base.tags);
  const additions = new Map(base.attributes);
  const ratios = new Map<string, number>();
  const overrides = new Map<string, number>();
  for (const id of containers) {
    const container = battle.containers.at(id);
    accumulate(additions, container.add, container.stacks);
    accumulate(ratios, container.ratio, container.stacks);
    for (const [attribute, value] of Object.entries(container.override)) overrides.set(attribute, value);
    form = rules.containers.at(container.name).form ?? form;
    for (const tag of rules.containers.at(container.name).tags) tags.add(tag);
  }
  if (carrier !== null) tags.add("disabled");

  const instance = base.bare.copy();
  for (const [attribute, value] of additions) instance.set(layers(attribute).addition, value);
  for (const [attribute, value] of ratios) instance.set(layers(attribute).ratio, value);
  for (const [attribute, value] of overrides) instance.override(attribute, value);
  const values = Array.from(rules.sheet.layered.keys(), (attribute) => [
    attribute,
    checked(instance.get(attribute), attribute),
  ]);
  return { attributes: Object.fromEntries(values), form, tags: [...tags] };
}

/** Gives a unit these containers and this carrier, and whatever follows from them. */
export function recompute(
  battle: Battle,
  unit: Unit,
  containers: readonly number[],
  carrier: number | null,
): void {
  const stats = computeStats(battle, unit.name, containers, carrier);
  const pools = { hp: Math.min(unit.hp, maxHp(stats)), mana: Math.min(unit.mana, maxMana(stats)) };
  battle.update("stats", unit, { containers, carrier, ...stats, ...pools });
  if (stats.tags.includes("disabled")) cancel(battle, unit);
}

function accumulate(totals: Map<string, number>, contributions: Values, stacks: number): void {
  for (const [attribute, value] of Object.entries(contributions)) {
    const product = checked(FIXED.fit(value * stacks), attribute);
    totals.set(attribute, checked(FIXED.add(totals.get(attribute) ?? 0, product), attribute));
  }
}
