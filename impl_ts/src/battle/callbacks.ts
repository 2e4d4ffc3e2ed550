// Who hears a signal, and in what order (RULES.md, "Callbacks").

import type { Battle, Signal } from "./battle.ts";
import type { Behaviour, Listener } from "./rules.ts";
import type { Area, Board, Container, Host, Lease, Unit } from "./state.ts";

const MAX_DEPTH = 8;
export const POINTS = [
  ...["battleStart", "roundStart", "roundEnd", "applied", "removed", "pulse", "enter", "leave", "cast"],
  ...["beforeDamage", "afterDamage", "afterHeal", "beforeDeath", "death", "kill"],
];
export const TWO_SIDED = ["beforeDamage", "afterDamage", "afterHeal"];

export function behaviourOf(battle: Battle, host: Host): Behaviour<Battle> {
  const types = battle.areas.has(host.id) ? battle.rules.areas : battle.rules.containers;
  return types.at(host.name).behaviour;
}

export function lease(battle: Battle, { duration, clock }: Behaviour<Battle>, board: Board): Lease {
  return {
    caster: board.caster,
    stored: board.stored,
    expires: duration && clock === "ms" ? battle.time + duration : null,
    lastRound: duration && clock === "rounds" ? Math.max(battle.round, 1) + duration - 1 : null,
  };
}

export function newHost(battle: Battle, name: string, behaviour: Behaviour<Battle>, board: Board): Host {
  const limited = [...behaviour.listeners].flatMap(([point, { uses }]) => (uses ? [[point, uses]] : []));
  return {
    id: battle.nextId,
    name,
    ...lease(battle, behaviour, board),
    nextPulse: behaviour.interval ? battle.time + behaviour.interval : null,
    uses: Object.fromEntries(limited),
  };
}

export function containersOf(battle: Battle, unit: Unit): Container[] {
  return unit.containers.map((id) => battle.containers.at(id));
}

export function areasOf(battle: Battle, unit: Unit): Area[] {
  return unit.areas.map((id) => battle.areas.at(id));
}

/** Tells the containers of the signal's unit, and the areas that it is in. */
export function notify(battle: Battle, signal: Signal): void {
  if (!signal.unit) return;
  const unit = battle.units.at(signal.unit);
  dispatch(battle, [...containersOf(battle, unit), ...areasOf(battle, unit)], signal);
}

export function broadcast(battle: Battle, point: string): void {
  dispatch(battle, [...battle.containers.values(), ...battle.areas.values()], { point });
}

export function dispatch(battle: Battle, hosts: readonly Host[], signal: Signal): void {
  const { point, dealt = false } = signal;
  const heard = hosts.flatMap((host) => {
    const listener = behaviourOf(battle, host).listeners.get(point);
    return listener?.dealt === dealt ? [{ host, listener }] : [];
  });
  heard.sort((a, b) => b.listener.priority - a.listener.priority || a.host.id - b.host.id);
  for (const { host, listener } of heard) {
    if (point === "beforeDamage" && signal.amount === 0) break;
    if (listening(battle, host, point) && host.uses[point] !== 0) call(battle, host, listener, signal);
  }
}

function listening(battle: Battle, host: Host, point: string): boolean {
  if (battle.areas.has(host.id) || point === "removed") return true;
  const container = battle.containers.get(host.id);
  if (!container) return false;
  const holder = battle.units.at(container.holder);
  return holder.containers.includes(host.id) && (holder.alive || point === "death");
}

function call(battle: Battle, host: Host, listener: Listener<Battle>, signal: Signal): void {
  const board = boardFor(battle, host, signal);
  if (!listener.condition(battle, board)) return;
  const outerCause = battle.cause;
  battle.cause = host.id;
  if (battle.signals.length === MAX_DEPTH) {
    battle.log("limit", host.id, { note: { point: signal.point } });
  } else {
    const left = host.uses[signal.point];
    if (left) battle.update("use", host, { uses: { ...host.uses, [signal.point]: left - 1 } });
    battle.signals.push(signal);
    battle.run(listener.effects, board);
    battle.signals.pop();
  }
  battle.cause = outerCause;
}

function boardFor(battle: Battle, host: Host, signal: Signal): Board {
  const { unit = null, other = null, amount = 0, flags = [] } = signal;
  const container = battle.containers.get(host.id);
  const holder = container ? container.holder : unit;
  const source = container ? battle.units.at(container.holder).at : battle.areas.at(host.id).at;
  const target = unit === null ? holder : other;
  return {
    caster: host.caster,
    target,
    holder,
    source,
    point: target === null ? source : battle.units.at(target).at,
    amount,
    flags,
    stacks: container?.stacks ?? 1,
    stored: host.stored,
  };
}
