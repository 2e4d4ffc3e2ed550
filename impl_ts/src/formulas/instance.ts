// The values of one character, recomputed only where stale (RULES.md, "Evaluation").

import { InvalidInput } from "../errors.ts";
import { run } from "./expression.ts";
import type { Value } from "./modes.ts";
import type { Formula, Sheet } from "./sheet.ts";

/**
 * Values for a sheet, with every input at zero to begin with.
 * A write that is refused throws `InvalidInput` and changes nothing. `evaluations` counts the formulas run.
 */
export class Instance {
  evaluations = 0;
  #values: Value[];
  #stale: Uint8Array;

  constructor(readonly sheet: Sheet) {
    this.#values = new Array<Value>(sheet.registers.size).fill(0);
    this.#stale = new Uint8Array(sheet.registers.size);
    for (const target of sheet.formulas.keys()) this.#stale[target] = 1;
  }

  copy(): Instance {
    const twin = new Instance(this.sheet);
    twin.#values = this.#values.slice();
    twin.#stale = this.#stale.slice();
    return twin;
  }

  get(name: string): Value {
    const register = this.#register(name);
    if (this.#stale[register]) this.#refresh(register);
    return this.#values[register] as Value;
  }

  /** Gives every value, in register order. */
  values(): Map<string, Value> {
    return new Map(Array.from(this.sheet.registers.keys(), (name) => [name, this.get(name)]));
  }

  set(name: string, value: number): void {
    this.#write(name, this.#input(name), this.sheet.mode.fit(value));
  }

  add(name: string, amount: number): void {
    const register = this.#input(name);
    const { mode } = this.sheet;
    const value = this.#values[register] as number; // An input never holds an error value.
    const change = mode.fit(amount);
    this.#write(name, register, typeof change === "string" ? change : mode.add(value, change));
  }

  /** Pins a layered attribute to a value, or releases it with `null`. */
  override(name: string, value: number | null): void {
    const layers = this.sheet.layered.get(name);
    if (!layers) throw new InvalidInput("invalid_name", `${JSON.stringify(name)} is not a layered attribute`);
    if (value === null) {
      this.set(layers.switch, 0);
    } else {
      this.set(layers.override, value);
      this.set(layers.switch, this.sheet.mode.one);
    }
  }

  #register(name: string): number {
    const register = this.sheet.registers.get(name);
    if (register === undefined)
      throw new InvalidInput("invalid_name", `the sheet has no name ${JSON.stringify(name)}`);
    return register;
  }

  #input(name: string): number {
    const register = this.#register(name);
    if (this.sheet.formulas.has(register)) {
      throw new InvalidInput("invalid_name", `${name} is computed by a formula, so it cannot be written`);
    }
    return register;
  }

  #write(name: string, register: number, value: Value): void {
    const { mode, switches, dependants } = this.sheet;
    if (typeof value === "string") {
      throw new InvalidInput("invalid_value", `${name} would be out of range in ${mode.name} mode`);
    }
    if (switches.has(name) && value !== 0 && value !== mode.one) {
      throw new InvalidInput("invalid_value", `${name} is a switch, so it must be 0 or 1`);
    }
    if (value === this.#values[register]) return;
    this.#values[register] = value;
    const changed = [register];
    for (const source of changed) {
      for (const dependant of dependants[source] ?? []) {
        // Whatever depends on a stale formula is stale already.
        if (this.#stale[dependant]) continue;
        this.#stale[dependant] = 1;
        changed.push(dependant);
      }
    }
  }

  /** Evaluates a formula after its stale operands, without recursion: a chain can be thousands long. */
  #refresh(register: number): void {
    const { mode, formulas } = this.sheet;
    const path = [register];
    for (let target = path.pop(); target !== undefined; target = path.pop()) {
      const { operands, code } = formulas.get(target) as Formula;
      const needed = operands.find((operand) => this.#stale[operand]);
      if (needed === undefined) {
        this.#values[target] = run(mode, code, this.#values);
        this.#stale[target] = 0;
        this.evaluations++;
      } else {
        path.push(target, needed);
      }
    }
  }
}
