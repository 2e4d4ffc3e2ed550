// A sample of the commands that a battle accepts (RULES.md, "Commands").
//
// There are far too many to list, so a few of each kind are offered, and which few changes with every event.
// None is run here, so one may still break a limit (RULES.md, "Limits").

import { Battle, Rejected } from "./battle.ts";
import { nextTimer } from "./clock.ts";
import { counts } from "./containers.ts";
import { obstacle } from "./orders.ts";
import { type Rules, SOCKETED } from "./rules.ts";
import type { Container, Order, Point, State, Unit } from "./state.ts";

type Command = Record<string, unknown>;

const FEW = 3;
const WAITS_MS = [50, 250, 1000];
const LONGEST_WAIT_MS = 60_000;
const STRIDES: readonly Point[] = [
  [130, 0],
  [-70, 90],
  [0, -400],
  [-1, -1],
  [333, 777],
];
const EDGE = 1_000_000;
const STOP: Order = { type: "stop" };

/** A battle has no end, so the list is never empty. */
export function moves(rules: Rules<Battle>, state: State): Command[] {
  const battle = new Battle(rules, state);
  const turn = state.nextEvent;
  const living = [...battle.units.values()].filter((unit) => unit.alive);
  const [actors, targets] = [few(living, turn), few(living, Math.floor(turn / 2))];
  const items = [...battle.containers.values()].filter((each) => kind(battle, each.name) === "equipment");
  const worn = items.filter((item) => counts(battle, item)).map((item) => item.id);
  const spare = items.filter((item) => !counts(battle, item)).map((item) => item.id);
  const installable = actors.flatMap((unit) => installs(battle, unit, items));
  return [
    ...waits(battle).map((wait) => ({ advance: wait })),
    { nextRound: {} },
    ...actors.flatMap((unit) => [...orders(battle, unit, targets, turn)]),
    ...few(installable, turn),
    ...few(spare, turn).map((id) => ({ equip: id })),
    ...few(worn, turn).map((id) => ({ unequip: id })),
    ...few([...battle.containers.keys(), ...battle.areas.keys()], turn).map((id) => ({ remove: id })),
  ];
}

function few<T>(choices: readonly T[], turn: number): T[] {
  return choices.slice(0, FEW).map((_, index) => choices[(turn + index) % choices.length] as T);
}

/** Some usual waits, and those that end on the next timer and just short of it. */
function waits(battle: Battle): number[] {
  const due = nextTimer(battle, battle.time + LONGEST_WAIT_MS);
  const edges = due === null ? [] : [due - battle.time, Math.max(0, due - battle.time - 1)];
  return [...new Set([...WAITS_MS, ...edges])].sort((a, b) => a - b);
}

function* orders(battle: Battle, unit: Unit, targets: readonly Unit[], turn: number): Iterable<Command> {
  const [x, y] = STRIDES[(turn + unit.id) % STRIDES.length] as Point;
  const places: Point[] = [[unit.at[0] + x, unit.at[1] + y], ...targets.map((target) => target.at)];
  const points = [...new Map(places.map(onTheMap).map((point) => [String(point), point])).values()];
  const walks = points.slice(0, 2).map((point): Order => ({ type: "move", point }));
  for (const wishes of [[...casts(battle, unit, targets, points)], walks, [STOP]]) {
    for (const queued of unit.order ? [false, true] : [false]) {
      const allowed = wishes.filter((order) => allows(battle, unit, order, queued));
      yield* few(allowed, turn).map((order) => spelled(unit, order, { queued }));
    }
    // Checks change little, so units take turns to make them.
    if (turn % FEW === unit.id % FEW) {
      yield* few(wishes, turn)
        .slice(0, 1)
        .map((order) => spelled(unit, order, { check: true }));
    }
  }
}

function* casts(
  battle: Battle,
  unit: Unit,
  targets: readonly Unit[],
  points: readonly Point[],
): Iterable<Order> {
  for (const ability of battle.rules.units.at(unit.name).abilities) {
    const { aim } = battle.rules.abilities.at(ability);
    for (const target of aim === "unit" ? targets.map((each) => each.id) : [null]) {
      for (const point of aim === "point" ? points : [null]) yield { type: "cast", ability, target, point };
    }
  }
}

function allows(battle: Battle, unit: Unit, order: Order, queued: boolean): boolean {
  try {
    return obstacle(battle, unit, order, queued) === null;
  } catch (failure) {
    if (failure instanceof Rejected) return false;
    throw failure;
  }
}

function spelled(
  unit: Unit,
  { type, ...order }: Order,
  flags: { queued?: boolean; check?: boolean },
): Command {
  const fields = Object.entries({ ...order, unit: unit.id, ...flags });
  return { [type]: Object.fromEntries(fields.filter(([, value]) => value)) };
}

function installs(battle: Battle, unit: Unit, items: readonly Container[]): Command[] {
  const held = items.filter((item) => item.holder === unit.id).map((item) => item.id);
  // Sorted, so that the list does not depend on the order of the config's keys.
  return [...battle.rules.containers.keys()].sort().flatMap((container) => {
    const install = { unit: unit.id, container };
    if (!SOCKETED.includes(kind(battle, container))) return [{ install }];
    return held.length > 0 ? [{ install: { ...install, item: held.at(-1) } }] : [];
  });
}

function kind(battle: Battle, container: string): string {
  return battle.rules.containers.at(container).kind;
}

function onTheMap([x, y]: Point): Point {
  return [Math.max(-EDGE, Math.min(EDGE, x)), Math.max(-EDGE, Math.min(EDGE, y))];
}
