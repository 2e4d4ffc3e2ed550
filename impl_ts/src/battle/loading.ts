// From a config to `Rules` (RULES.md, "Definitions"). Fields are read in the order of the tables there.

import { compileSheet, FIXED, Instance, layers, type Sheet } from "../formulas/index.ts";
import { isName } from "../formulas/parser.ts";
import type { Amounts, Battle } from "./battle.ts";
import { POINTS, TWO_SIDED } from "./callbacks.ts";
import { readEffects } from "./effects.ts";
import { isObject, MAX_INTEGER, Node } from "./node.ts";
import {
  type Ability,
  type AreaType,
  type Behaviour,
  type ContainerType,
  Index,
  type Limits,
  type Listener,
  type Placement,
  type Rules,
  SOCKETED,
  type UnitType,
} from "./rules.ts";
import { calculated, formulaText, readExpression, Scope, UNIT_NUMBERS } from "./scope.ts";
import { own } from "./state.ts";

const BUILT_IN_ATTRIBUTES = ["maxHp", "maxMana", "attack", "defence", "speed"];
const KINDS = ["buff", "passive", "equipment", "soul", ...SOCKETED];

/** Checks and compiles a config, or refuses it with `invalid_config` and the path at fault. */
export function load(config: unknown): Rules<Battle> {
  return new Node("invalid_config", config).record(readRules);
}

function readRules(node: Node): Rules<Battle> {
  const sheet = readSheet(node.field("attributes", {}));
  const scope = new Scope(sheet);
  const list = (name: string) => node.field(name, []).items();
  const rules = {
    sheet,
    abilities: definitions(node.field("abilities", {}), scope, "ability", ability),
    containers: definitions(node.field("containers", {}), scope, "container", container),
    areas: definitions(node.field("areas", {}), scope, "area", area),
    units: definitions(node.field("units", {}), scope, "unit", unit),
    roster: list("roster").map((item) => item.record((fields) => recruit(scope, fields))),
    terrain: list("terrain").map((item) => item.record((fields) => terrain(scope, fields))),
    limits: node.field("limits", {}).record(limits),
    scripts: scope.scripts,
  };
  for (const [name, { kind }] of rules.containers) {
    scope.define(kind, name);
    if (!SOCKETED.includes(kind)) scope.define("unsocketed container", name);
  }
  scope.checkReferences();
  return rules;
}

function readSheet(node: Node): Sheet {
  const entries = node.entries();
  const names = new Set([...BUILT_IN_ATTRIBUTES, ...entries.map(([name]) => name)]);
  for (const [name, base] of entries) {
    if (UNIT_NUMBERS.has(name)) base.refuse(`${name} is a field of every unit, not an attribute`);
    for (const operand of readExpression(base).names) {
      if (!names.has(operand)) base.refuse(`there is no attribute named ${JSON.stringify(operand)}`);
    }
  }
  for (const name of names) {
    if (!isName(name)) node.refuse(`${JSON.stringify(name)} is not a name that a formula can use`);
  }
  const rows = entries.map(([name, base]) => `${layers(name).base} = ${formulaText(base)}`);
  return calculated(node, () => compileSheet(FIXED, rows, [...names]));
}

/** Reads each definition after its parent, so that a fault is reported where it was written. */
function definitions<T>(
  table: Node,
  scope: Scope,
  kind: string,
  read: (scope: Scope, node: Node) => T,
): Index<string, T> {
  const nodes = new Index(table.entries());
  const loaded = new Index<string, T>();
  for (const first of nodes.keys()) {
    const lineage = new Map<string, string | null>();
    for (let name: string | null = first; name !== null && !loaded.has(name); ) {
      const node: Node = nodes.at(name);
      const parent = node.optional("parent", (each) => each.name());
      lineage.set(name, parent);
      if (parent && !nodes.has(parent))
        node.field("parent").refuse(`there is no ${kind} named ${JSON.stringify(parent)}`);
      if (parent && lineage.has(parent))
        node.field("parent").refuse(`inheritance cycle through ${JSON.stringify(parent)}`);
      name = parent;
    }
    for (const [name, parent] of [...lineage].reverse()) {
      const node = nodes.at(name);
      if (parent) node.value = merge(nodes.at(parent).value, node.value);
      const definition = node.record((fields) => read(scope, fields));
      loaded.set(name, definition);
      scope.define(kind, name);
    }
  }
  return loaded;
}

function merge(inherited: unknown, value: unknown): unknown {
  if (!isObject(inherited) || !isObject(value)) return value;
  const merged = Object.entries(value).map(([name, member]) => [name, merge(own(inherited, name), member)]);
  return { ...inherited, ...Object.fromEntries(merged) };
}

function ability(scope: Scope, node: Node): Ability<Battle> {
  return {
    aim: node.field("aim", "none").choice(["none", "unit", "point"]),
    cost: node.field("cost", 0).integer(),
    cooldown: node.field("cooldown", 0).integer(),
    range: node.optional("range", (each) => each.integer()),
    windUp: node.field("windUp", 0).integer(),
    channel: node.field("channel", 0).integer(),
    backSwing: node.field("backSwing", 0).integer(),
    locked: node.field("locked", false).boolean(),
    values: values(scope, node.field("values", {})),
    condition: scope.condition(node.field("if", {})),
    effects: readEffects(node.field("effects", []), scope),
  };
}

function container(scope: Scope, node: Node): ContainerType<Battle> {
  const layer = (name: string) => byAttribute(scope, node.field(name, {}), (each) => scope.amount(each));
  return {
    kind: node.field("kind", "buff").choice(KINDS),
    reapply: node.field("reapply", "refresh").choice(["refresh", "stack", "independent"]),
    maxStacks: node.field("maxStacks", MAX_INTEGER).positive(),
    add: layer("add"),
    ratio: layer("ratio"),
    override: layer("override"),
    form: node.optional("form", (each) => each.name()),
    tags: node.field("tags", []).names(),
    behaviour: behaviour(scope, node),
  };
}

function area(scope: Scope, node: Node): AreaType<Battle> {
  return { radius: node.optional("radius", (each) => each.integer()), behaviour: behaviour(scope, node) };
}

function behaviour(scope: Scope, node: Node): Behaviour<Battle> {
  return {
    duration: node.optional("duration", (each) => each.positive()),
    clock: node.field("clock", "ms").choice(["ms", "rounds"]),
    interval: node.optional("interval", (each) => each.positive()),
    values: values(scope, node.field("values", {})),
    listeners: node.field("on", {}).record((fields) => listeners(scope, fields)),
  };
}

function listeners(scope: Scope, node: Node): Map<string, Listener<Battle>> {
  const found = new Map<string, Listener<Battle>>();
  for (const point of POINTS) {
    node.optional(point, (each) => each.record((fields) => found.set(point, listener(scope, point, fields))));
  }
  return found;
}

function listener(scope: Scope, point: string, node: Node): Listener<Battle> {
  return {
    dealt: TWO_SIDED.includes(point) && node.field("dealt", false).boolean(),
    priority: node.field("priority", 0).integer(-MAX_INTEGER),
    uses: node.optional("uses", (each) => each.positive()),
    condition: scope.condition(node.field("if", {})),
    effects: readEffects(node.field("effects", []), scope),
  };
}

function unit(scope: Scope, node: Node): UnitType {
  const references = (name: string, kind: string) =>
    Array.from(node.field(name, []).items(), (item) => scope.reference(kind, item));
  const attributes = byAttribute(scope, node.field("attributes", {}), constant);
  const bare = new Instance(scope.sheet);
  for (const [name, value] of attributes) bare.set(layers(name).addition, value);
  bare.values();
  return {
    attributes,
    bare,
    hp: node.optional("hp", (each) => each.positive()),
    mana: node.optional("mana", (each) => each.integer()),
    form: node.optional("form", (each) => each.name()),
    tags: node.field("tags", []).names(),
    abilities: references("abilities", "ability"),
    containers: references("containers", "unsocketed container"),
  };
}

function recruit(scope: Scope, node: Node): Placement {
  const name = scope.reference("unit", node.field("unit"));
  return { name, at: node.field("at", [0, 0]).point(), team: node.field("team", 0).integer() };
}

function terrain(scope: Scope, node: Node): Omit<Placement, "team"> {
  return { name: scope.reference("area", node.field("area")), at: node.field("at", [0, 0]).point() };
}

function limits(node: Node): Limits {
  const lowered = (name: string, highest: number) => node.optional(name, (each) => each.integer(1, highest));
  return {
    effects: lowered("effects", 500) ?? 100_000,
    events: lowered("events", 500) ?? 100_000,
    objects: lowered("objects", 100) ?? 1000,
  };
}

function values(scope: Scope, node: Node): Amounts {
  return new Map(node.entries().map(([name, each]) => [scope.defineValue(name, each), scope.amount(each)]));
}

function byAttribute<T>(scope: Scope, node: Node, read: (node: Node) => T): Map<string, T> {
  const entries = node.entries().map(([name, each]): [string, T] => {
    if (!scope.sheet.layered.has(name)) each.refuse(`there is no attribute named ${JSON.stringify(name)}`);
    return [name, read(each)];
  });
  return new Map(entries);
}

function constant(node: Node): number {
  const text = formulaText(node);
  return calculated(node, () => FIXED.parse(text));
}
