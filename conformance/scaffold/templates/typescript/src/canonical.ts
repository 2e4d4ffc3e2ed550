// The suite `canonical`, and canonical JSON text for other engines' digests.

import { Refusal } from "./adapter.mjs";
import { onlyField } from "./values.js";

/** Returns the canonical text of a JSON value, or throws a RangeError if it has none. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (typeof value === "object" && value !== null) {
    // Joined by hand, since an object would list the key "9" before "10". `<` compares UTF-16 code units.
    const fields = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return `{${fields.map(([key, field]) => `${JSON.stringify(key)}:${canonical(field)}`).join(",")}}`;
  }
  if (value === null || ["boolean", "string"].includes(typeof value) || Number.isSafeInteger(value)) {
    return JSON.stringify(value);
  }
  throw new RangeError(`${value} has no canonical text`);
}

interface State {
  text: string | null;
}

export function start(): State {
  return { text: null };
}

export function step(_config: unknown, _state: State, command: unknown): State {
  const value = onlyField(command, "value");
  if (value === undefined) throw new Refusal("invalid_command", `not a command: ${JSON.stringify(command)}`);
  try {
    return { text: canonical(value) };
  } catch (error) {
    throw error instanceof RangeError ? new Refusal("invalid_command", error.message) : error;
  }
}
