// Buffs, passives, equipment and whatever else holds reversible effects (RULES.md, "Containers").

import { recompute } from "./attributes.ts";
import type { Battle } from "./battle.ts";
import { evaluateAll, withValues } from "./boards.ts";
import { containersOf, dispatch, lease, newHost } from "./callbacks.ts";
import type { Board, Container, Unit } from "./state.ts";

/** Installs a container, or reapplies a buff that the unit has already. */
export function apply(
  battle: Battle,
  unit: Unit,
  name: string,
  board: Board,
  item: number | null = null,
): void {
  const { kind, reapply, maxStacks, behaviour } = battle.rules.containers.at(name);
  const held = containersOf(battle, unit).find((each) => each.name === name);
  if (!held || kind !== "buff" || reapply === "independent") {
    announce(battle, [attach(battle, unit, name, board, item)], "applied");
    return;
  }
  const stacks = reapply === "stack" ? Math.min(held.stacks + 1, maxStacks) : 1;
  const renewed = lease(battle, behaviour, heldBy(battle, unit, name, board));
  battle.update("reapply", held, { ...renewed, stacks });
  recompute(battle, unit, unit.containers, unit.carrier);
}

/** Creates a container and makes it count, without running its callback. */
export function attach(
  battle: Battle,
  unit: Unit,
  name: string,
  from: Board,
  item: number | null = null,
): Container {
  const definition = battle.rules.containers.at(name);
  const board = heldBy(battle, unit, name, from);
  const container = {
    ...newHost(battle, name, definition.behaviour, board),
    holder: unit.id,
    item,
    stacks: 1,
    add: evaluateAll(battle, board, definition.add),
    ratio: evaluateAll(battle, board, definition.ratio),
    override: evaluateAll(battle, board, definition.override),
  };
  battle.create("attach", "containers", container);
  if (item === null || unit.containers.includes(item)) {
    recompute(battle, unit, [...unit.containers, container.id], unit.carrier);
  }
  return container;
}

export function announce(battle: Battle, containers: readonly Container[], point: string): void {
  for (const container of containers) dispatch(battle, [container], { point });
}

export function counts(battle: Battle, container: Container): boolean {
  return battle.units.at(container.holder).containers.includes(container.id);
}

export function activate(battle: Battle, container: Container): void {
  const unit = battle.units.at(container.holder);
  const group = withSockets(battle, container);
  recompute(battle, unit, [...unit.containers, ...group.map(({ id }) => id)], unit.carrier);
  announce(battle, group, "applied");
}

export function deactivate(battle: Battle, container: Container): void {
  const unit = battle.units.at(container.holder);
  const group = withSockets(battle, container);
  const remaining = unit.containers.filter((id) => !group.some((each) => each.id === id));
  recompute(battle, unit, remaining, unit.carrier);
  announce(battle, group, "removed");
}

export function removeContainer(battle: Battle, container: Container): void {
  if (counts(battle, container)) deactivate(battle, container);
  for (const each of withSockets(battle, container)) battle.delete("detach", "containers", each);
}

/** Removes a unit's buffs of one name, or all of them. */
export function removeBuffs(battle: Battle, unit: Unit, name: string | null): void {
  for (const container of containersOf(battle, unit)) {
    const isBuff = battle.rules.containers.at(container.name).kind === "buff";
    // The callback of an earlier one may have removed it.
    if (isBuff && (name === null || name === container.name) && counts(battle, container)) {
      removeContainer(battle, container);
    }
  }
}

function heldBy(battle: Battle, unit: Unit, name: string, board: Board): Board {
  const { values } = battle.rules.containers.at(name).behaviour;
  return withValues(battle, { ...board, holder: unit.id, target: unit.id }, values);
}

function withSockets(battle: Battle, container: Container): Container[] {
  return [container, ...[...battle.containers.values()].filter(({ item }) => item === container.id)];
}
