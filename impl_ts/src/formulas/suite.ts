// The calculator as a state machine (RULES.md, "The suite").

import { InvalidInput } from "../errors.ts";
import { compileExpression } from "./expression.ts";
import { Instance } from "./instance.ts";
import { MODES } from "./modes.ts";
import { compileSheet, listing, type Sheet } from "./sheet.ts";

interface Config {
  readonly mode?: keyof typeof MODES;
  readonly formulas: readonly string[];
  readonly layered?: readonly string[];
}

type Command =
  | { set: string; value: string }
  | { add: string; value: string }
  | { override: string; value: string | null }
  | { get: string }
  | { evaluate: string }
  | "listing";

interface State {
  readonly instance: Instance;
  output: string | string[] | null;
}

interface Saved {
  readonly values: Readonly<Record<string, number | string>>;
  readonly output: State["output"];
}

export function load({ mode = "fixed", formulas, layered }: Config): Sheet {
  return compileSheet(MODES[mode], formulas, layered);
}

export function start(sheet: Sheet): State {
  return { instance: new Instance(sheet), output: null };
}

export function step(sheet: Sheet, state: State, command: Command): State {
  const { instance } = state;
  const { mode } = sheet;
  try {
    if (command === "listing") {
      state.output = listing(sheet);
    } else if ("set" in command) {
      instance.set(command.set, mode.parse(command.value));
    } else if ("add" in command) {
      instance.add(command.add, mode.parse(command.value));
    } else if ("override" in command) {
      instance.override(command.override, command.value === null ? null : mode.parse(command.value));
    } else if ("get" in command) {
      state.output = mode.format(instance.get(command.get));
    } else {
      state.output = mode.format(
        compileExpression(mode, command.evaluate).evaluate((name) => instance.get(name)),
      );
    }
  } catch (error) {
    // A rejected command changes nothing.
    if (!(error instanceof InvalidInput)) throw error;
  }
  return state;
}

export function save({ instance, output }: State): Saved {
  const { mode } = instance.sheet;
  // Reading a copy leaves stale formulas stale, so that a traced case exercises them as a game would.
  const entries = Array.from(instance.copy().values(), ([name, value]) => [
    name,
    typeof value === "string" ? value : mode.encode(value),
  ]);
  // Unlike assignment, `fromEntries` makes `__proto__` an ordinary key.
  return { values: Object.fromEntries(entries), output };
}

export function restore(sheet: Sheet, { values, output }: Saved): State {
  const instance = new Instance(sheet);
  for (const name of sheet.inputs) instance.set(name, sheet.mode.decode(values[name] as number | string));
  return { instance, output };
}
