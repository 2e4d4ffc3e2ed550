// The stack machine that runs compiled code, and expressions that stand outside any sheet.

import type { Mode, Value } from "./modes.ts";
import { type Code, parseExpression } from "./parser.ts";

export function run(mode: Mode, code: Code, registers: readonly Value[]): Value {
  // The parser emits only code that reads existing registers and never pops an empty stack.
  const stack: number[] = [];
  for (const instruction of code) {
    let value: Value;
    if (typeof instruction === "number") {
      value = registers[instruction] as Value;
    } else if (typeof instruction !== "string") {
      value = instruction.value;
    } else {
      const right = stack.pop() as number;
      const left = instruction === "neg" ? 0 : (stack.pop() as number);
      if (instruction === "+") value = mode.add(left, right);
      else if (instruction === "*") value = mode.multiply(left, right);
      else if (instruction === "/") value = mode.divide(left, right);
      else value = mode.subtract(left, right);
    }
    // A left operand is complete before its right one begins, so the first error met is the one that wins.
    if (typeof value === "string") return value;
    stack.push(value);
  }
  return stack.pop() as number;
}

/** One compiled expression. `names` are those that it reads, in order of first appearance. */
export class Expression {
  constructor(
    readonly mode: Mode,
    readonly names: readonly string[],
    readonly code: Code,
  ) {}

  /** Evaluates it, calling `lookup` once for each of `names`. */
  evaluate(lookup: (name: string) => Value): Value {
    const registers = this.names.map((name) => lookup(name));
    return run(this.mode, this.code, registers);
  }
}

/** Compiles an expression, or refuses it with `syntax` or `limit`. */
export function compileExpression(mode: Mode, text: string): Expression {
  const registers = new Map<string, number>();
  const code = parseExpression(mode, text, registers);
  return new Expression(mode, [...registers.keys()], code);
}
