// The layout of a state (RULES.md, "State"). Everything here is plain JSON.
// The value of a field is replaced, never changed in place, so states and events can share lists and objects.

export type Point = readonly [x: number, y: number];
/** In ten-thousandths. */
export type Values = Readonly<Record<string, number>>;
export const TABLES = ["units", "containers", "areas", "periodics", "projectiles"] as const;
export type Table = (typeof TABLES)[number];

/** The context of an effect. */
export interface Board {
  readonly caster: number | null;
  readonly target: number | null;
  readonly holder: number | null;
  readonly source: Point;
  readonly point: Point;
  readonly amount: number;
  readonly flags: readonly string[];
  readonly stacks: number;
  stored: Values;
}

export interface Cast {
  readonly type: "cast";
  readonly ability: string;
  readonly target: number | null;
  readonly point: Point | null;
}

export interface Move {
  readonly type: "move";
  readonly point: Point;
}

export type Order = Cast | Move | { readonly type: "stop" };

export interface Entity {
  readonly id: number;
}

export interface Stats {
  readonly attributes: Values & Readonly<Record<"maxHp" | "maxMana" | "defence" | "speed", number>>;
  readonly form: string;
  readonly tags: readonly string[];
}

export interface Unit extends Entity, Stats {
  readonly name: string;
  readonly team: number;
  readonly at: Point;
  readonly alive: boolean;
  readonly hp: number;
  readonly mana: number;
  /** Those that count, oldest first. */
  readonly containers: readonly number[];
  readonly areas: readonly number[];
  readonly carrier: number | null;
  readonly expires: number | null;
  readonly ready: Readonly<Record<string, number>>;
  readonly order: Cast | Move | null;
  readonly queue: readonly Order[];
  readonly phase: "idle" | "move" | "windUp" | "channel" | "backSwing";
  readonly phaseEnds: number | null;
  readonly nextStep: number | null;
}

/** The part of a container or an area that reapplying renews. */
export interface Lease {
  readonly caster: number | null;
  readonly stored: Values;
  readonly expires: number | null;
  readonly lastRound: number | null;
}

/** Whatever has callbacks: a container or an area. */
export interface Host extends Entity, Lease {
  readonly name: string;
  readonly nextPulse: number | null;
  readonly uses: Readonly<Record<string, number>>;
}

export interface Container extends Host {
  readonly holder: number;
  readonly item: number | null;
  readonly stacks: number;
  readonly add: Values;
  readonly ratio: Values;
  readonly override: Values;
}

export interface Area extends Host {
  readonly at: Point;
  readonly radius: number | null;
}

export interface Periodic extends Entity {
  readonly script: string;
  readonly board: Board;
  readonly interval: number;
  readonly left: number | null;
  readonly channel: number | null;
  readonly nextPulse: number;
}

export interface Projectile extends Entity {
  readonly script: string;
  readonly board: Board;
  readonly at: Point;
  readonly speed: number;
  readonly homing: number | null;
  readonly aim: Point | null;
  readonly radius: number;
  readonly cargo: number | null;
  readonly nextStep: number;
}

export interface Entities {
  units: Unit;
  containers: Container;
  areas: Area;
  periodics: Periodic;
  projectiles: Projectile;
}

export interface Event {
  readonly n: number;
  readonly time: number;
  readonly cause: number;
  readonly type: string;
  readonly id: number;
  readonly add?: Table;
  readonly set?: object;
  readonly drop?: Table;
  readonly note?: Readonly<Record<string, unknown>>;
}

export type State = { readonly [T in Table]: Readonly<Record<number, Entities[T]>> } & {
  readonly time: number;
  readonly round: number;
  readonly nextId: number;
  readonly nextEvent: number;
  readonly events: readonly Event[];
};

/** Gives the state before set-up. */
export function emptyState(): State {
  return {
    time: 0,
    round: 0,
    nextId: 1,
    nextEvent: 1,
    units: {},
    containers: {},
    areas: {},
    periodics: {},
    projectiles: {},
    events: [],
  };
}

/** Reads a member that a designer named: `constructor` must not find what every object inherits. */
export function own<T>(record: Readonly<Record<string, T>>, name: string): T | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
