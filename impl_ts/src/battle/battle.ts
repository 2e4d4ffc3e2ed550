// A battle while one command runs (RULES.md, "Events" and "Limits").
//
// It works on a copy of the state, so a command that fails leaves nothing behind. Objects change only through
// `create`, `update` and `delete`, each of which emits the event that says so.

import type { Value } from "../formulas/index.ts";
import { type Code, Index, type Rules } from "./rules.ts";
import {
  type Area,
  type Board,
  type Container,
  type Entities,
  type Entity,
  type Event,
  type Periodic,
  type Projectile,
  type State,
  TABLES,
  type Table,
  type Unit,
} from "./state.ts";

/** Gives ten-thousandths. */
export type Amount = Code<Battle, number>;
export type Amounts = ReadonlyMap<string, Amount>;
export type Condition = Code<Battle, boolean>;
export type Effect = Code<Battle, void>;

/** A command that changes nothing. `reason` is as in RULES.md, and the message may add a fault to it. */
export class Rejected extends Error {
  constructor(
    readonly reason: string,
    fault = "",
  ) {
    super(fault ? `${reason}: ${fault}` : reason);
  }
}

/** Rejects the command on an error value. `origin` is its attribute, or the path of its amount. */
export function checked(value: Value, origin: string): number {
  if (typeof value === "string") throw new Rejected("formula", `${origin} gives ${value}`);
  return value;
}

/** What a callback is told. `unit` is whom it concerns, if anyone, and `other` is the other party. */
export interface Signal {
  readonly point: string;
  readonly unit?: number | null;
  readonly other?: number | null;
  amount?: number;
  readonly flags?: readonly string[];
  readonly dealt?: boolean;
}

export class Battle {
  time: number;
  round: number;
  nextId: number;
  readonly units: Index<number, Unit>;
  readonly containers: Index<number, Container>;
  readonly areas: Index<number, Area>;
  readonly periodics: Index<number, Periodic>;
  readonly projectiles: Index<number, Projectile>;

  cause = 0;
  /** One for each callback that is running, innermost last. */
  readonly signals: Signal[] = [];
  /** The area that is being removed. */
  closing: number | null = null;
  readonly #firstEvent: number;
  readonly #events: Event[] = [];
  #effects = 0;

  constructor(
    readonly rules: Rules<Battle>,
    state: State,
  ) {
    this.time = state.time;
    this.round = state.round;
    this.nextId = state.nextId;
    this.units = byId(state.units);
    this.containers = byId(state.containers);
    this.areas = byId(state.areas);
    this.periodics = byId(state.periodics);
    this.projectiles = byId(state.projectiles);
    this.#firstEvent = state.nextEvent;
  }

  state(): State {
    return {
      time: this.time,
      round: this.round,
      nextId: this.nextId,
      nextEvent: this.#firstEvent + this.#events.length,
      units: Object.fromEntries(this.units),
      containers: Object.fromEntries(this.containers),
      areas: Object.fromEntries(this.areas),
      periodics: Object.fromEntries(this.periodics),
      projectiles: Object.fromEntries(this.projectiles),
      events: this.#events,
    };
  }

  table<T extends Table>(name: T): Index<number, Entities[T]> {
    return this[name] as Index<number, Entities[T]>;
  }

  living(unitId: number | null): Unit | null {
    const unit = unitId === null ? null : this.units.get(unitId);
    return unit?.alive ? unit : null;
  }

  /** Runs a list of effects on its own copy of the board. */
  run(effects: readonly Effect[], board: Board): void {
    const copy = { ...board };
    for (const effect of effects) {
      if (++this.#effects > this.rules.limits.effects) throw new Rejected("effects");
      effect(this, copy);
    }
  }

  log(type: string, id = 0, content: Pick<Event, "add" | "set" | "drop" | "note"> = {}): void {
    if (this.#events.length === this.rules.limits.events) throw new Rejected("events");
    const n = this.#firstEvent + this.#events.length;
    this.#events.push({ n, time: this.time, cause: this.cause, type, id, ...content });
  }

  /** Adds an object whose id is `nextId`. */
  create<T extends Table>(type: string, table: T, entity: Entities[T]): void {
    const objects = TABLES.reduce((sum, name) => sum + this[name].size, 0);
    if (objects === this.rules.limits.objects) throw new Rejected("objects");
    this.table(table).set(entity.id, entity);
    this.nextId++;
    this.log(type, entity.id, { add: table, set: { ...entity } });
  }

  update<E extends Entity>(type: string, entity: E, set: Partial<E>, note?: Event["note"]): void {
    Object.assign(entity, set);
    this.log(type, entity.id, note ? { set, note } : { set });
  }

  delete(type: string, table: Table, entity: Entity): void {
    this[table].delete(entity.id);
    this.log(type, entity.id, { drop: table });
  }
}

/** Copies a table in ascending order of id, which is how JavaScript lists integer keys. */
function byId<E extends Entity>(table: Readonly<Record<number, E>>): Index<number, E> {
  return new Index(Object.values(table).map((entity) => [entity.id, { ...entity }]));
}
