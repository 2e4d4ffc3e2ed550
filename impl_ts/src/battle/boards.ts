// The context that effects run in (RULES.md, "The board").

import { SCALE } from "../formulas/index.ts";
import type { Amounts, Battle, Condition } from "./battle.ts";
import { squaredDistance, within } from "./geometry.ts";
import type { Board, Point, Unit, Values } from "./state.ts";

export const ROLES = ["target", "caster", "holder"] as const;
export const PLACES = [...ROLES, "source", "point"] as const;
export type Role = (typeof ROLES)[number];
export type Place = (typeof PLACES)[number];

export function newBoard(caster: number | null, at: Point): Board {
  return {
    caster,
    target: caster,
    holder: null,
    source: at,
    point: at,
    amount: 0,
    flags: [],
    stacks: 1,
    stored: {},
  };
}

/** Gives the unit in a role, dead or alive. */
export function unitOf(battle: Battle, board: Board, role: Role): Unit | null {
  const unitId = board[role];
  return unitId === null ? null : battle.units.at(unitId);
}

export function locate(battle: Battle, board: Board, place: Place): Point | null {
  if (place === "source" || place === "point") return board[place];
  return unitOf(battle, board, place)?.at ?? null;
}

export function evaluateAll(battle: Battle, board: Board, amounts: Amounts): Values {
  return Object.fromEntries(Array.from(amounts, ([name, amount]) => [name, amount(battle, board)]));
}

export function withValues(battle: Battle, board: Board, values: Amounts): Board {
  return { ...board, stored: { ...board.stored, ...evaluateAll(battle, board, values) } };
}

/** Rounds ten-thousandths down to a whole number that is not negative. */
export function whole(value: number): number {
  return Math.max(0, Math.floor(value / SCALE));
}

export function search(
  battle: Battle,
  board: Board,
  centre: Point,
  radius: number | null,
  condition: Condition,
): number[] {
  return [...battle.units.values()]
    .filter(
      ({ id, at, alive }) =>
        alive && within(centre, at, radius) && condition(battle, { ...board, target: id }),
    )
    .sort((a, b) => squaredDistance(centre, a.at) - squaredDistance(centre, b.at) || a.id - b.id)
    .map(({ id }) => id);
}
