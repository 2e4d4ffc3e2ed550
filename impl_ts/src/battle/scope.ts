// The names that a definition may use, and the amounts and conditions made from them.
// RULES.md, "Amounts" and "Conditions".

import { InvalidInput } from "../errors.ts";
import { compileExpression, type Expression, FIXED, SCALE, type Sheet } from "../formulas/index.ts";
import { type Amount, type Battle, type Condition, checked } from "./battle.ts";
import { ROLES, type Role, unitOf } from "./boards.ts";
import { areasOf } from "./callbacks.ts";
import { MAX_INTEGER, type Node } from "./node.ts";
import { Index, type Script } from "./rules.ts";
import { own, type Unit } from "./state.ts";

export const UNIT_NUMBERS: ReadonlyMap<string, (unit: Unit) => number> = new Map([
  ["hp", (unit: Unit) => unit.hp * SCALE],
  ["mana", (unit: Unit) => unit.mana * SCALE],
  ["x", (unit: Unit) => unit.at[0] * SCALE],
  ["y", (unit: Unit) => unit.at[1] * SCALE],
]);
const BOARD_NUMBERS: Readonly<Record<string, Amount>> = {
  amount: (_, board) => board.amount * SCALE,
  stacks: (_, board) => board.stacks * SCALE,
  round: (battle) => battle.round * SCALE,
};

export function formulaText(node: Node): string {
  if (typeof node.value === "string") return node.value;
  if (typeof node.value === "number" && !Number.isInteger(node.value)) {
    node.refuse(`write a fraction as a formula, in quotes: "${node.value}"`);
  }
  return String(node.integer(-MAX_INTEGER));
}

/** Runs a step of the formula calculator, and reports what it refuses at this node. */
export function calculated<T>(node: Node, attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof InvalidInput)) throw error;
    node.refuse(error.message.replace(/^row \d+[,:] /, ""));
  }
}

export function readExpression(node: Node): Expression {
  const text = formulaText(node);
  return calculated(node, () => compileExpression(FIXED, text));
}

/** What loading has seen. A name may be used before it is defined, so references are checked last. */
export class Scope {
  readonly scripts = new Index<string, Script<Battle>>();
  depth = 0;
  readonly #defined = new Set<string>();
  readonly #references: [node: Node, kind: string, name: string][] = [];

  constructor(readonly sheet: Sheet) {}

  define(kind: string, name: string): void {
    this.#defined.add(`${kind}:${name}`);
  }

  reference(kind: string, node: Node): string {
    this.#references.push([node, kind, node.name()]);
    return node.name();
  }

  checkReferences(): void {
    for (const [node, kind, name] of this.#references) {
      if (!this.#defined.has(`${kind}:${name}`))
        node.refuse(`there is no ${kind} named ${JSON.stringify(name)}`);
    }
  }

  defineValue(name: string, node: Node): string {
    if (this.#builtIn(name)) node.refuse(`${name} already means something in formulas`);
    this.define("value", name);
    return name;
  }

  amount(node: Node): Amount {
    const expression = readExpression(node);
    const readers = new Index(
      expression.names.map((name) => [name, this.#builtIn(name) ?? this.#stored(name, node)]),
    );
    return (battle, board) =>
      checked(
        expression.evaluate((name) => readers.at(name)(battle, board)),
        node.path,
      );
  }

  condition(node: Node): Condition {
    return node.record((fields) => this.#condition(fields));
  }

  #condition(node: Node): Condition {
    const who = node.field("who", "target").choice(ROLES);
    const team = node.optional("team", (each) => each.choice(["ally", "enemy"]));
    const tag = node.optional("tag", (each) => each.name());
    const withoutTag = node.optional("withoutTag", (each) => each.name());
    const inside = node.optional("inside", (each) => this.reference("area", each));
    const flag = node.optional("flag", (each) => each.name());
    const withoutFlag = node.optional("withoutFlag", (each) => each.name());
    const positive = node.optional("positive", (each) => this.amount(each));

    const unitPasses: Condition = (battle, board) => {
      const unit = unitOf(battle, board, who);
      return (
        unit !== null &&
        (!team || team === (unitOf(battle, board, "caster")?.team === unit.team ? "ally" : "enemy")) &&
        (!tag || unit.tags.includes(tag)) &&
        (!withoutTag || !unit.tags.includes(withoutTag)) &&
        (!inside || areasOf(battle, unit).some((area) => area.name === inside))
      );
    };

    const aboutUnit = team || tag || withoutTag || inside;
    return (battle, board) =>
      (!aboutUnit || unitPasses(battle, board)) &&
      (!flag || board.flags.includes(flag)) &&
      (!withoutFlag || !board.flags.includes(withoutFlag)) &&
      (!positive || positive(battle, board) > 0);
  }

  #builtIn(name: string): Amount | undefined {
    const role = ROLES.find((each) => name.startsWith(`${each}_`));
    if (!role) return own(BOARD_NUMBERS, name);
    const field = name.slice(role.length + 1);
    const read = UNIT_NUMBERS.get(field);
    if (read) return ofUnit(role, read);
    return this.sheet.layered.has(field)
      ? ofUnit(role, (unit) => unit.attributes[field] as number)
      : undefined;
  }

  #stored(name: string, node: Node): Amount {
    this.#references.push([node, "value", name]);
    return (_, board) => own(board.stored, name) ?? 0;
  }
}

function ofUnit(role: Role, read: (unit: Unit) => number): Amount {
  return (battle, board) => {
    const unit = unitOf(battle, board, role);
    return unit ? read(unit) : 0;
  };
}
