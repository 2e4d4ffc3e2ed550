// Casting, moving and stopping (RULES.md, "Orders").

import { updateMembership } from "./areas.ts";
import { type Battle, Rejected } from "./battle.ts";
import { newBoard, whole, withValues } from "./boards.ts";
import { notify } from "./callbacks.ts";
import { STEP_MS, stepToward, within } from "./geometry.ts";
import type { Ability } from "./rules.ts";
import { type Board, type Cast, type Move, type Order, own, type Unit } from "./state.ts";

const MAX_QUEUE = 16;
const IDLE = { order: null, phase: "idle", phaseEnds: null, nextStep: null } as const;

/** Gives the reason why this order would be rejected, if there is one. */
export function obstacle(battle: Battle, unit: Unit, order: Order, queued: boolean): string | null {
  if (!unit.alive) return "dead";
  if (unit.tags.includes("disabled")) return "disabled";
  const reason = order.type === "cast" && castObstacle(battle, unit, order);
  if (reason) return reason;
  if (queued) return unit.queue.length === MAX_QUEUE ? "queue" : null;
  return unit.phase === "backSwing" && abilityInUse(battle, unit).locked ? "locked" : null;
}

export function giveOrder(battle: Battle, unit: Unit, order: Order, queued: boolean): void {
  const reason = obstacle(battle, unit, order, queued);
  if (reason) throw new Rejected(reason);
  if (queued && unit.order) {
    battle.update("queue", unit, { queue: [...unit.queue, order] });
  } else {
    cancel(battle, unit);
    begin(battle, unit, order, []);
  }
}

export function cancel(battle: Battle, unit: Unit): void {
  if (!unit.order) return;
  endChannel(battle, unit);
  battle.update("cancel", unit, { ...IDLE, queue: [] });
}

export function stepUnit(battle: Battle, unit: Unit): void {
  const goal = (unit.order as Move).point;
  const at = stepToward(unit.at, goal, whole(unit.attributes.speed));
  battle.update("step", unit, { at, nextStep: battle.time + STEP_MS });
  updateMembership(battle, unit);
  if (unit.order && within(at, goal, 0)) finish(battle, unit);
}

export function endPhase(battle: Battle, unit: Unit): void {
  if (unit.phase === "windUp") {
    completeWindUp(battle, unit);
  } else if (unit.phase === "channel") {
    endChannel(battle, unit);
    const phaseEnds = battle.time + abilityInUse(battle, unit).backSwing;
    battle.update("backSwing", unit, { phase: "backSwing", phaseEnds });
  } else {
    finish(battle, unit);
  }
}

function abilityInUse(battle: Battle, unit: Unit): Ability<Battle> {
  return battle.rules.abilities.at((unit.order as Cast).ability);
}

function castObstacle(battle: Battle, unit: Unit, cast: Cast): string | null {
  if (!battle.rules.units.at(unit.name).abilities.includes(cast.ability)) return "ability";
  const ability = battle.rules.abilities.at(cast.ability);
  if (battle.time < (own(unit.ready, cast.ability) ?? 0)) return "cooldown";
  if (unit.mana < ability.cost) return "cost";
  const board = aim(battle, unit, cast);
  if (!board || !ability.condition(battle, board)) return "target";
  return within(unit.at, board.point, ability.range) ? null : "range";
}

/** Gives the board of a cast, unless it lacks the target or the point that it needs. */
function aim(battle: Battle, unit: Unit, cast: Cast): Board | null {
  const ability = battle.rules.abilities.at(cast.ability);
  let board = newBoard(unit.id, unit.at);
  if (ability.aim === "unit") {
    const target = battle.living(cast.target);
    if (!target) return null;
    board = { ...board, target: target.id, point: target.at };
  } else if (ability.aim === "point") {
    if (!cast.point) return null;
    board = { ...board, target: null, point: cast.point };
  }
  return withValues(battle, board, ability.values);
}

function begin(battle: Battle, unit: Unit, order: Order, queue: Order[]): void {
  if (order.type === "cast") {
    const phaseEnds = battle.time + battle.rules.abilities.at(order.ability).windUp;
    battle.update("windUp", unit, { ...IDLE, order, queue, phase: "windUp", phaseEnds });
  } else if (order.type === "move") {
    battle.update("move", unit, { ...IDLE, order, queue, phase: "move", nextStep: battle.time + STEP_MS });
  } else {
    battle.update("idle", unit, { ...IDLE, queue: [] });
  }
}

function finish(battle: Battle, unit: Unit): void {
  const [next = { type: "stop" }, ...rest] = unit.queue;
  begin(battle, unit, next, rest);
}

function completeWindUp(battle: Battle, unit: Unit): void {
  const cast = unit.order as Cast;
  const reason = castObstacle(battle, unit, cast);
  if (reason) {
    battle.log("fail", unit.id, { note: { reason } });
    finish(battle, unit);
    return;
  }
  const board = aim(battle, unit, cast) as Board;
  const ability = abilityInUse(battle, unit);
  const paid: Partial<Unit> = {
    mana: unit.mana - ability.cost,
    ready: { ...unit.ready, [cast.ability]: battle.time + ability.cooldown },
    phase: ability.channel ? "channel" : "backSwing",
    phaseEnds: battle.time + (ability.channel || ability.backSwing),
  };
  battle.update("cast", unit, paid, { ability: cast.ability });
  notify(battle, { point: "cast", unit: unit.id, other: board.target, flags: [cast.ability] });
  battle.run(ability.effects, board);
}

function endChannel(battle: Battle, unit: Unit): void {
  for (const periodic of battle.periodics.values()) {
    if (periodic.channel === unit.id) battle.delete("end", "periodics", periodic);
  }
}
