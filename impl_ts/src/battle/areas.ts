// Circles and terrain, and who is in them (RULES.md, "Areas").

import type { Battle } from "./battle.ts";
import { withValues } from "./boards.ts";
import { containersOf, dispatch, newHost } from "./callbacks.ts";
import { within } from "./geometry.ts";
import type { Area, Board, Point, Unit } from "./state.ts";

export function createArea(battle: Battle, name: string, at: Point, board: Board): void {
  const { radius, behaviour } = battle.rules.areas.at(name);
  const area = {
    ...newHost(battle, name, behaviour, withValues(battle, board, behaviour.values)),
    at,
    radius,
  };
  battle.create("open", "areas", area);
  dispatch(battle, [area], { point: "applied" });
  for (const unit of [...battle.units.values()]) enter(battle, unit, area);
}

export function removeArea(battle: Battle, area: Area): void {
  battle.closing = area.id;
  for (const unit of [...battle.units.values()]) leave(battle, unit, area);
  dispatch(battle, [area], { point: "removed" });
  battle.delete("close", "areas", area);
}

export function updateMembership(battle: Battle, unit: Unit): void {
  const areas = [...battle.areas.values()];
  for (const area of areas) leave(battle, unit, area);
  for (const area of areas) enter(battle, unit, area);
}

function covers(battle: Battle, unit: Unit, area: Area): boolean {
  return unit.alive && area.id !== battle.closing && within(area.at, unit.at, area.radius);
}

function enter(battle: Battle, unit: Unit, area: Area): void {
  if (unit.areas.includes(area.id) || !covers(battle, unit, area)) return;
  const areas = [...unit.areas, area.id].sort((a, b) => a - b);
  cross(battle, "enter", unit, area, areas);
}

function leave(battle: Battle, unit: Unit, area: Area): void {
  if (!unit.areas.includes(area.id) || covers(battle, unit, area)) return;
  const areas = unit.areas.filter((id) => id !== area.id);
  cross(battle, "leave", unit, area, areas);
}

function cross(battle: Battle, point: string, unit: Unit, area: Area, areas: number[]): void {
  battle.update(point, unit, { areas }, { area: area.id });
  const signal = { point, unit: unit.id, other: unit.id, flags: [area.name] };
  dispatch(battle, [area, ...containersOf(battle, unit)], signal);
}
