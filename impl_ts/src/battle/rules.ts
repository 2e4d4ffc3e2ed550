// A loaded config (RULES.md, "Definitions"). It never changes, so any number of battles can share it.

import type { Instance, Sheet } from "../formulas/index.ts";
import type { Battle } from "./battle.ts";
import type { Board, Point } from "./state.ts";

/** Gives ten-thousandths. */
export type Amount = (battle: Battle, board: Board) => number;
export type Amounts = ReadonlyMap<string, Amount>;
export type Condition = (battle: Battle, board: Board) => boolean;
export type Effect = (battle: Battle, board: Board) => void;

export const SOCKETED: readonly string[] = ["gem", "enhancement"];

/** A map whose references were checked on loading, or are kept valid by the engine. */
export class Index<K, V> extends Map<K, V> {
  at(key: K): V {
    const value = this.get(key);
    if (value === undefined) throw new RangeError(`nothing is known as ${key}`);
    return value;
  }
}

/** What a periodic or a projectile runs later. A state names it by its path in the config. */
export interface Script {
  readonly effects: readonly Effect[];
  readonly condition: Condition;
}

export interface Ability {
  readonly aim: "none" | "unit" | "point";
  readonly cost: number;
  readonly cooldown: number;
  readonly range: number | null;
  readonly windUp: number;
  readonly channel: number;
  readonly backSwing: number;
  readonly locked: boolean;
  readonly values: Amounts;
  readonly condition: Condition;
  readonly effects: readonly Effect[];
}

export interface Listener {
  readonly dealt: boolean;
  readonly priority: number;
  readonly uses: number | null;
  readonly condition: Condition;
  readonly effects: readonly Effect[];
}

/** What containers and areas have in common: a lifetime and callbacks. */
export interface Behaviour {
  readonly duration: number | null;
  readonly clock: "ms" | "rounds";
  readonly interval: number | null;
  readonly values: Amounts;
  readonly listeners: ReadonlyMap<string, Listener>;
}

export interface ContainerType {
  readonly kind: string;
  readonly reapply: "refresh" | "stack" | "independent";
  readonly maxStacks: number;
  readonly add: Amounts;
  readonly ratio: Amounts;
  readonly override: Amounts;
  readonly form: string | null;
  readonly tags: readonly string[];
  readonly behaviour: Behaviour;
}

export interface AreaType {
  readonly radius: number | null;
  readonly behaviour: Behaviour;
}

export interface UnitType {
  readonly attributes: ReadonlyMap<string, number>;
  /** Evaluated already, so a copy recomputes only what containers change. */
  readonly bare: Instance;
  readonly hp: number | null;
  readonly mana: number | null;
  readonly form: string | null;
  readonly tags: readonly string[];
  readonly abilities: readonly string[];
  readonly containers: readonly string[];
}

export interface Placement {
  readonly name: string;
  readonly at: Point;
  readonly team: number;
}

export interface Limits {
  readonly effects: number;
  readonly events: number;
  readonly objects: number;
}

export interface Rules {
  readonly sheet: Sheet;
  readonly abilities: Index<string, Ability>;
  readonly containers: Index<string, ContainerType>;
  readonly areas: Index<string, AreaType>;
  readonly units: Index<string, UnitType>;
  readonly roster: readonly Placement[];
  readonly terrain: readonly Omit<Placement, "team">[];
  readonly limits: Limits;
  readonly scripts: Index<string, Script>;
}
