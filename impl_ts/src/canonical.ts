// Canonical JSON text, which digests are made of, and the suite `canonical` (spec/canonical/RULES.md).

import { InvalidInput } from "./errors.ts";

/** Printable ASCII but for the quote and the backslash: most text, and none of it needs escaping. */
const PLAIN = /^[ !#-[\]-~]*$/;
/** With the `u` flag a well-formed pair is one code point, so only a lone half matches. */
const LONE_SURROGATE = /\p{Surrogate}/u;

/** A value that has no canonical text. `path` is its JSON Pointer. */
export class OutsideDomain extends Error {
  path = "";

  constructor(readonly what: string) {
    super(`${what} at the top level has no canonical text`);
  }

  under(key: string | number): this {
    this.path = `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}${this.path}`;
    this.message = `${this.what} at ${this.path} has no canonical text`;
    return this;
  }
}

/** Returns the RFC 8785 text of null, a boolean, a safe integer, a string, an array or a plain object. */
export function canonicalText(value: unknown): string {
  if (Number.isSafeInteger(value) || typeof value === "boolean" || value === null) return String(value);
  if (typeof value === "string") return stringText(value);
  if (Array.isArray(value)) return arrayText(value);
  if (isPlainObject(value)) return objectText(value);
  throw new OutsideDomain(String(value));
}

function stringText(text: string): string {
  if (PLAIN.test(text)) return `"${text}"`;
  if (LONE_SURROGATE.test(text)) throw new OutsideDomain("a lone surrogate");
  return JSON.stringify(text);
}

function arrayText(items: unknown[]): string {
  const parts: string[] = [];
  try {
    for (const item of items) parts.push(canonicalText(item));
  } catch (error) {
    throw error instanceof OutsideDomain ? error.under(parts.length) : error;
  }
  return `[${parts.join(",")}]`;
}

function objectText(members: Record<string, unknown>): string {
  const parts: string[] = [];
  // The default sort compares UTF-16 code units. A sorted copy of the object would not do: it lists "9" first.
  for (const key of Object.keys(members).sort()) {
    try {
      parts.push(`${stringText(key)}:${canonicalText(members[key])}`);
    } catch (error) {
      throw error instanceof OutsideDomain ? error.under(key) : error;
    }
  }
  return `{${parts.join(",")}}`;
}

function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export interface State {
  readonly text: string | null;
}

export function start(): State {
  return { text: null };
}

export function step(_config: unknown, _state: State, command: unknown): State {
  if (!isPlainObject(command) || Object.keys(command).length !== 1 || !("value" in command)) {
    throw new InvalidInput("invalid_command", `not a command: ${JSON.stringify(command)}`);
  }
  try {
    return { text: canonicalText(command.value) };
  } catch (error) {
    throw error instanceof OutsideDomain ? new InvalidInput("invalid_command", error.message) : error;
  }
}
