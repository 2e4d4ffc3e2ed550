// From rows of text to a sorted program (RULES.md, "Layered attributes" and "Compilation").

import { InvalidInput } from "../errors.ts";
import type { Mode } from "./modes.ts";
import { type Code, codePoints, type Instruction, isName, MAX_NAME_LENGTH, parseFormula } from "./parser.ts";

const MAX_NAMES = 4096;

/** The names from which a layered attribute is computed. */
export interface Layers {
  readonly base: string;
  readonly addition: string;
  readonly ratio: string;
  readonly override: string;
  readonly switch: string;
}

export function layers(name: string): Layers {
  return {
    base: `基础${name}`,
    addition: `${name}增加`,
    ratio: `${name}增比`,
    override: `${name}绝对值`,
    switch: `设置${name}`,
  };
}

export interface Formula {
  readonly row: number;
  readonly name: string;
  readonly target: number;
  readonly code: Code;
  /** The registers that it reads, each once, from left to right. */
  readonly operands: readonly number[];
}

/** A compiled sheet. It never changes, so any number of instances can share it. */
export interface Sheet {
  readonly mode: Mode;
  /** Every name, in register order. */
  readonly registers: ReadonlyMap<string, number>;
  readonly inputs: readonly string[];
  /** By target, in sorted order. */
  readonly formulas: ReadonlyMap<number, Formula>;
  /** For each register, the targets of the formulas that read it. */
  readonly dependants: readonly (readonly number[])[];
  readonly layered: ReadonlyMap<string, Layers>;
  readonly switches: ReadonlySet<string>;
}

/** Gives the program as text: a line such as `r0 = r1 10 *` for each formula. */
export function listing(sheet: Sheet): string[] {
  return Array.from(
    sheet.formulas.values(),
    ({ target, code }) => `r${target} = ${code.map(spell).join(" ")}`,
  );
}

function spell(instruction: Instruction): string {
  if (typeof instruction === "number") return `r${instruction}`;
  return typeof instruction === "string" ? instruction : instruction.text;
}

/** Compiles `name = expression` rows, or refuses them with `syntax`, `duplicate`, `limit` or `cycle`. */
export function compileSheet(
  mode: Mode,
  formulas: readonly string[],
  layered: readonly string[] = [],
): Sheet {
  const registers = new Map<string, number>();
  const defined = new Map<string, number>();
  const written: Formula[] = [];
  for (const [row, text, reserved] of rows(formulas, layered)) {
    const parsed = parseFormula(mode, text, row, registers);
    for (const name of [parsed.name, ...reserved]) {
      if (defined.has(name))
        throw error("duplicate", row, `${name} is already defined in row ${defined.get(name)}`);
      defined.set(name, row);
    }
    if (registers.size > MAX_NAMES) throw error("limit", row, `a sheet has at most ${MAX_NAMES} names`);
    const operands = [...new Set(parsed.code.filter((item) => typeof item === "number"))];
    written.push({ row, ...parsed, operands });
  }

  const dependants = Array.from(registers, (): number[] => []);
  for (const { target, operands } of written) {
    for (const operand of operands) dependants[operand]?.push(target);
  }
  const placed = sort(written, dependants);
  if (placed.size < written.length) throw cycle(written.filter(({ target }) => !placed.has(target)));
  return {
    mode,
    registers,
    inputs: [...registers.keys()].filter((_, register) => !placed.has(register)),
    formulas: placed,
    dependants,
    layered: new Map(layered.map((name) => [name, layers(name)])),
    switches: new Set(layered.map((name) => layers(name).switch)),
  };
}

/** Yields each formula with its row, and the names that it reserves as inputs. */
function* rows(
  formulas: readonly string[],
  layered: readonly string[],
): Generator<[number, string, string[]]> {
  let row = 0;
  for (const text of formulas) {
    row++;
    if (/[^ \t]/.test(text)) yield [row, text, []];
  }
  for (const name of layered) {
    row++;
    const { base, addition, ratio, override, switch: on } = layers(name);
    if (!isName(name))
      throw error("syntax", row, `${JSON.stringify(name.slice(0, MAX_NAME_LENGTH))} is not a name`);
    if (codePoints(override) > MAX_NAME_LENGTH) {
      throw error("limit", row, `the names of its layers would be over ${MAX_NAME_LENGTH} characters`);
    }
    yield [row, `${name}公式 = (${base} + ${addition}) * (1 + ${ratio})`, [addition, ratio]];
    yield [row, `${name} = ${name}公式 * (1 - ${on}) + ${override} * ${on}`, [override, on]];
  }
}

/** Places the earliest-written ready formula until none is ready. */
function sort(written: readonly Formula[], dependants: Sheet["dependants"]): Map<number, Formula> {
  const position = new Map(written.map(({ target }, index) => [target, index]));
  const awaited = written.map(({ operands }) => operands.filter((operand) => position.has(operand)).length);
  const placed = new Map<number, Formula>();
  // With at most 4,096 formulas, searching for the first zero is quick enough to do without a heap.
  for (let ready = awaited.indexOf(0); ready >= 0; ready = awaited.indexOf(0)) {
    const formula = written[ready] as Formula;
    placed.set(formula.target, formula);
    awaited[ready] = -1;
    for (const dependant of dependants[formula.target] ?? [])
      (awaited[position.get(dependant) as number] as number)--;
  }
  return placed;
}

function cycle(unplaced: readonly Formula[]): InvalidInput {
  const byTarget = new Map(unplaced.map((formula) => [formula.target, formula]));
  const visited = new Set<Formula>();
  let formula = unplaced[0] as Formula;
  while (!visited.has(formula)) {
    visited.add(formula);
    formula = formula.operands.map((operand) => byTarget.get(operand)).find(Boolean) as Formula;
  }
  const walk = [...visited, formula];
  const path = walk.slice(walk.indexOf(formula)).map(({ name }) => name);
  return new InvalidInput("cycle", `row ${formula.row}: cycle ${path.join(" → ")}`, {
    row: formula.row,
    path,
  });
}

function error(code: string, row: number, reason: string): InvalidInput {
  return new InvalidInput(code, `row ${row}: ${reason}`, { row });
}
