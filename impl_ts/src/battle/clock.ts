// Milliseconds and rounds (RULES.md, "Time").

import { removeArea } from "./areas.ts";
import type { Battle } from "./battle.ts";
import { behaviourOf, broadcast, dispatch } from "./callbacks.ts";
import { removeContainer } from "./containers.ts";
import { endPhase, stepUnit } from "./orders.ts";
import { stepProjectile } from "./projectiles.ts";
import type { Entities, Host, Periodic, Table } from "./state.ts";
import { die } from "./units.ts";

/** A field that holds a time or a round, and what happens when that comes. */
interface Timer {
  readonly stage: number;
  readonly table: Table;
  /** Gives infinity for an object that is gone or has no such time set. */
  time(battle: Battle, id: number): number;
  fire(battle: Battle, id: number): void;
}

function timer<T extends Table>(
  stage: number,
  table: T,
  field: keyof Entities[T],
  fire: (battle: Battle, entity: Entities[T]) => void,
): Timer {
  return {
    stage,
    table,
    time: (battle, id) => (battle.table(table).get(id)?.[field] as number | null | undefined) ?? Infinity,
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

const [PULSES, EXPIRIES, MOVEMENT, PHASES] = [0, 1, 2, 3];
const MILLISECONDS = [
  timer(PULSES, "containers", "nextPulse", pulseHost),
  timer(PULSES, "areas", "nextPulse", pulseHost),
  timer(PULSES, "periodics", "nextPulse", pulsePeriodic),
  timer(EXPIRIES, "containers", "expires", removeContainer),
  timer(EXPIRIES, "areas", "expires", removeArea),
  timer(EXPIRIES, "units", "expires", die),
  timer(MOVEMENT, "units", "nextStep", stepUnit),
  timer(MOVEMENT, "projectiles", "nextStep", stepProjectile),
  timer(PHASES, "units", "phaseEnds", endPhase),
];
const ROUNDS = [
  timer(EXPIRIES, "containers", "lastRound", removeContainer),
  timer(EXPIRIES, "areas", "lastRound", removeArea),
];

export function runUntil(battle: Battle, end: number): void {
  for (let list = due(battle, MILLISECONDS, end); list[0]; list = due(battle, MILLISECONDS, end)) {
    const first = list[0];
    battle.time = first.time;
    for (const { time, timer, id } of list) {
      if (time !== first.time || timer.stage !== first.timer.stage) break;
      fire(battle, timer, id, time);
    }
  }
  battle.time = end;
}

/** Gives the time at which the next timer fires, if that is `end` or earlier. */
export function nextTimer(battle: Battle, end: number): number | null {
  return due(battle, MILLISECONDS, end)[0]?.time ?? null;
}

export function nextRound(battle: Battle): void {
  if (battle.round > 0) {
    broadcast(battle, "roundEnd");
    for (const { time, timer, id } of due(battle, ROUNDS, battle.round)) fire(battle, timer, id, time);
  }
  battle.round++;
  battle.log("round", 0, { set: { round: battle.round } });
  broadcast(battle, "roundStart");
}

/** Lists the timers set for `end` or earlier, by time, stage and id. */
function due(battle: Battle, timers: readonly Timer[], end: number) {
  const list = [];
  for (const timer of timers) {
    for (const id of battle[timer.table].keys()) {
      const time = timer.time(battle, id);
      if (time <= end) list.push({ time, timer, id });
    }
  }
  return list.sort((a, b) => a.time - b.time || a.timer.stage - b.timer.stage || a.id - b.id);
}

function fire(battle: Battle, timer: Timer, id: number, now: number): void {
  battle.cause = id;
  // An earlier one may have removed or renewed it, and a phase of no length is due again at once.
  while (timer.time(battle, id) === now) timer.fire(battle, id);
  battle.cause = 0;
}
