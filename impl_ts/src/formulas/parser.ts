// From text to reverse Polish notation (RULES.md, "Language").

import { InvalidInput } from "../errors.ts";
import { type Mode, NUMBER } from "./modes.ts";

export const MAX_NAME_LENGTH = 64;
const MAX_TOKENS = 1024;
const MAX_BRACKETS = 64;

const PRECEDENCE = { "+": 1, "-": 1, "*": 2, "/": 2, neg: 3 } as const;
const NAME =
  String.raw`[0-9A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0370-\u052f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3` +
  String.raw`\u{20000}-\u{323af}]+`;
const TOKEN = new RegExp(String.raw`([ \t]*)(?:(${NUMBER})|(${NAME})|([^ \t])|$)`, "uy");

type Operator = keyof typeof PRECEDENCE;

interface Constant {
  readonly value: number;
  readonly text: string;
}

/** A register to push, a constant to push, or an operator. */
export type Instruction = number | Constant | Operator;
export type Code = readonly Instruction[];

interface Token {
  readonly kind: "number" | "name" | "symbol" | "end";
  readonly text: string;
  readonly column: number;
}

/** Lengths and columns count code points, where `length` counts UTF-16 units. */
export function codePoints(text: string): number {
  return [...text].length;
}

export function isName(text: string): boolean {
  const token = scan(text)();
  return token.kind === "name" && token.text === text;
}

/** Parses `name = expression`, giving each new name the next number in `registers`. */
export function parseFormula(
  mode: Mode,
  text: string,
  row: number,
  registers: Map<string, number>,
): { name: string; target: number; code: Code } {
  const next = scan(text);
  const name = next();
  if (name.kind !== "name") throw unexpected(name, row, "a name");
  const target = register(name, row, registers);
  const equals = next();
  if (equals.text !== "=") throw unexpected(equals, row, "'='");
  return { name: name.text, target, code: parse(mode, next, row, registers) };
}

export function parseExpression(mode: Mode, text: string, registers: Map<string, number>): Code {
  return parse(mode, scan(text), 1, registers);
}

function scan(source: string): () => Token {
  const pattern = new RegExp(TOKEN);
  let consumed = 0;
  return () => {
    const [, spaces = "", number, name, symbol] = pattern.exec(source) ?? [];
    const text = number ?? name ?? symbol ?? "";
    const column = consumed + spaces.length + 1;
    consumed += spaces.length + codePoints(text);
    return { kind: number ? "number" : name ? "name" : symbol ? "symbol" : "end", text, column };
  };
}

/** The shunting-yard algorithm, which needs no recursion and meets errors from left to right. */
function parse(mode: Mode, next: () => Token, row: number, registers: Map<string, number>): Code {
  const code: Instruction[] = [];
  const waiting: (Operator | "(")[] = [];
  const release = (precedence: number): void => {
    for (
      let top = waiting.at(-1);
      top && top !== "(" && PRECEDENCE[top] >= precedence;
      top = waiting.at(-1)
    ) {
      code.push(top);
      waiting.pop();
    }
  };
  let brackets = 0;
  let afterOperand = false;
  for (let count = 1; ; count++) {
    const token = next();
    const { kind, text } = token;
    if (count > MAX_TOKENS && kind !== "end") {
      throw error("limit", token, row, `an expression has at most ${MAX_TOKENS} tokens`);
    }
    if (afterOperand) {
      if (text === "+" || text === "-" || text === "*" || text === "/") {
        release(PRECEDENCE[text]);
        waiting.push(text);
        afterOperand = false;
      } else if (text === ")" && brackets > 0) {
        release(0);
        waiting.pop();
        brackets--;
      } else if (kind === "end" && brackets === 0) {
        release(0);
        return code;
      } else {
        throw unexpected(token, row, brackets > 0 ? "an operator or ')'" : "an operator");
      }
    } else if (kind === "name") {
      code.push(register(token, row, registers));
      afterOperand = true;
    } else if (kind === "number") {
      code.push(constant(mode, token, row));
      afterOperand = true;
    } else if (text === "-") {
      waiting.push("neg");
    } else if (text === "(") {
      waiting.push("(");
      brackets++;
      if (brackets > MAX_BRACKETS)
        throw error("limit", token, row, `brackets nest at most ${MAX_BRACKETS} deep`);
    } else {
      throw unexpected(token, row, "a number, a name or '('");
    }
  }
}

function register(token: Token, row: number, registers: Map<string, number>): number {
  if (codePoints(token.text) > MAX_NAME_LENGTH) {
    throw error("limit", token, row, `a name has at most ${MAX_NAME_LENGTH} characters`);
  }
  const number = registers.get(token.text) ?? registers.size;
  registers.set(token.text, number);
  return number;
}

function constant(mode: Mode, token: Token, row: number): Constant {
  try {
    return { value: mode.parse(token.text), text: token.text };
  } catch (cause) {
    throw cause instanceof InvalidInput ? error("limit", token, row, cause.message) : cause;
  }
}

function unexpected(token: Token, row: number, expected: string): InvalidInput {
  const found = token.kind === "end" ? "the end" : JSON.stringify(token.text.slice(0, MAX_NAME_LENGTH));
  return error("syntax", token, row, `expected ${expected}, found ${found}`);
}

function error(code: string, { column }: Token, row: number, reason: string): InvalidInput {
  return new InvalidInput(code, `row ${row}, column ${column}: ${reason}`, { row, column });
}
