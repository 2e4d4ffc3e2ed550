// Milliseconds and rounds (RULES.md, "Time").

import { removeArea } from "./areas.ts";
import type { Battle } from "./battle.ts";
import { behaviourOf, broadcast, dispatch } from "./callbacks.ts";
import { removeContainer } from "./containers.ts";
import { endPhase, stepUnit } from "./orders.ts";
import { stepProjectile } from "./projectiles.ts";
import type { Entities, Host, Periodic, Table } from "./state.ts";
import { die } from "./units.ts";

interface Timer {
  readonly table: Table;
  /** Gives infinity for an object that is gone or has no such time set. */
  due(battle: Battle, id: number): number;
  fire(battle: Battle, id: number): void;
}

function timer<T extends Table>(
  table: T,
  field: keyof Entities[T],
  fire: (battle: Battle, entity: Entities[T]) => void,
): Timer {
  return {
    table,
    due: (battle, id) => (battle.table(table).get(id)?.[field] as number | null | undefined) ?? Infinity,
    fire: (battle, id) => fire(battle, battle.table(table).at(id)),
  };
}

function pulseHost(battle: Battle, host: Host): void {
  battle.update("pulse", host, { nextPulse: battle.time + (behaviourOf(battle, host).interval as number) });
  dispatch(battle, [host], { point: "pulse" });
}

function pulsePeriodic(battle: Battle, periodic: Periodic): void {
  const left = periodic.left === null ? null : periodic.left - 1;
  battle.update("pulse", periodic, { nextPulse: battle.time + periodic.interval, left });
  if (left === 0) battle.delete("end", "periodics", periodic);
  battle.run(battle.rules.scripts.at(periodic.script).effects, periodic.board);
}

const PULSES = [
  timer("containers", "nextPulse", pulseHost),
  timer("areas", "nextPulse", pulseHost),
  timer("periodics", "nextPulse", pulsePeriodic),
];
const EXPIRIES = [
  timer("containers", "expires", removeContainer),
  timer("areas", "expires", removeArea),
  timer("units", "expires", die),
];
const MOVEMENT = [timer("units", "nextStep", stepUnit), timer("projectiles", "nextStep", stepProjectile)];
const PHASES = [timer("units", "phaseEnds", endPhase)];
const STAGES = [PULSES, EXPIRIES, MOVEMENT, PHASES];
const ROUND_EXPIRIES = [
  timer("containers", "lastRound", removeContainer),
  timer("areas", "lastRound", removeArea),
];

export function runUntil(battle: Battle, end: number): void {
  for (let instant = nextInstant(battle); instant <= end; instant = nextInstant(battle)) {
    battle.time = instant;
    for (const stage of STAGES) fire(battle, stage, instant);
  }
  battle.time = end;
}

export function nextRound(battle: Battle): void {
  if (battle.round > 0) {
    broadcast(battle, "roundEnd");
    fire(battle, ROUND_EXPIRIES, battle.round);
  }
  battle.round++;
  battle.log("round", 0, { set: { round: battle.round } });
  broadcast(battle, "roundStart");
}

function nextInstant(battle: Battle): number {
  let instant = Infinity;
  for (const stage of STAGES) {
    for (const { table, due } of stage) {
      for (const id of battle[table].keys()) instant = Math.min(instant, due(battle, id));
    }
  }
  return instant;
}

function fire(battle: Battle, timers: readonly Timer[], now: number): void {
  const collected = timers.flatMap((each) =>
    [...battle[each.table].keys()].filter((id) => each.due(battle, id) <= now).map((id) => ({ id, each })),
  );
  for (const { id, each } of collected.sort((a, b) => a.id - b.id)) {
    battle.cause = id;
    // An earlier one may have removed or renewed it, and a phase of no length is due again at once.
    while (each.due(battle, id) <= now) each.fire(battle, id);
  }
  battle.cause = 0;
}
