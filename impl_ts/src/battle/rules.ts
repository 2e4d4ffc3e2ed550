// A loaded config (RULES.md, "Definitions"). It never changes, so any number of battles can share it.
//
// It holds compiled code but never runs it, so it need not know what that code runs on: the type `B`.

import type { Instance, Sheet } from "../formulas/index.ts";
import type { Board, Point } from "./state.ts";

export type Code<B, T> = (battle: B, board: Board) => T;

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
export interface Script<B> {
  readonly effects: readonly Code<B, void>[];
  readonly condition: Code<B, boolean>;
}

export interface Ability<B> {
  readonly aim: "none" | "unit" | "point";
  readonly cost: number;
  readonly cooldown: number;
  readonly range: number | null;
  readonly windUp: number;
  readonly channel: number;
  readonly backSwing: number;
  readonly locked: boolean;
  readonly values: ReadonlyMap<string, Code<B, number>>;
  readonly condition: Code<B, boolean>;
  readonly effects: readonly Code<B, void>[];
}

export interface Listener<B> {
  readonly dealt: boolean;
  readonly priority: number;
  readonly uses: number | null;
  readonly condition: Code<B, boolean>;
  readonly effects: readonly Code<B, void>[];
}

/** What containers and areas have in common: a lifetime and callbacks. */
export interface Behaviour<B> {
  readonly duration: number | null;
  readonly clock: "ms" | "rounds";
  readonly interval: number | null;
  readonly values: ReadonlyMap<string, Code<B, number>>;
  readonly listeners: ReadonlyMap<string, Listener<B>>;
}

export interface ContainerType<B> {
  readonly kind: string;
  readonly reapply: "refresh" | "stack" | "independent";
  readonly maxStacks: number;
  readonly add: ReadonlyMap<string, Code<B, number>>;
  readonly ratio: ReadonlyMap<string, Code<B, number>>;
  readonly override: ReadonlyMap<string, Code<B, number>>;
  readonly form: string | null;
  readonly tags: readonly string[];
  readonly behaviour: Behaviour<B>;
}

export interface AreaType<B> {
  readonly radius: number | null;
  readonly behaviour: Behaviour<B>;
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

export interface Rules<B> {
  readonly sheet: Sheet;
  readonly abilities: Index<string, Ability<B>>;
  readonly containers: Index<string, ContainerType<B>>;
  readonly areas: Index<string, AreaType<B>>;
  readonly units: Index<string, UnitType>;
  readonly roster: readonly Placement[];
  readonly terrain: readonly Omit<Placement, "team">[];
  readonly limits: Limits;
  readonly scripts: Index<string, Script<B>>;
}
