// MINSTD, the generator that the games draw from, and the suite `rng` (spec/rng/RULES.md).

import { InvalidInput } from "./errors.ts";

export const MODULUS = 2_147_483_647;
export const MULTIPLIER = 48_271;

export function isIntegerIn(value: unknown, lowest: number, highest: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= lowest && value <= highest;
}

export function checkSeed(seed: unknown): void {
  if (!isIntegerIn(seed, 1, MODULUS - 1)) {
    const message = `the seed must be an integer in 1..${MODULUS - 1}, not ${JSON.stringify(seed)}`;
    throw new InvalidInput("invalid_seed", message);
  }
}

export class Minstd {
  constructor(public state: number) {}

  next(): number {
    // The product stays below 2^47, so a double holds it exactly.
    this.state = (this.state * MULTIPLIER) % MODULUS;
    return this.state;
  }

  below(bound: number): number {
    return this.next() % bound;
  }

  shuffle(items: unknown[]): void {
    for (let i = items.length - 1; i > 0; i--) {
      const j = this.next() % (i + 1);
      [items[i], items[j]] = [items[j], items[i]];
    }
  }
}

export interface State {
  readonly rng: number;
  readonly output: number | number[] | null;
}

export function start(_config: unknown, seed: number): State {
  return { rng: seed, output: null };
}

export function step(_config: unknown, state: State, command: unknown): State {
  const generator = new Minstd(state.rng);
  const output = outputOf(generator, command);
  return { rng: generator.state, output };
}

function outputOf(generator: Minstd, command: unknown): number | number[] {
  if (command === "next") return generator.next();
  const [entry, ...others] = typeof command === "object" && command !== null ? Object.entries(command) : [];
  if (entry && others.length === 0) {
    const [name, n] = entry;
    if (name === "below" && isIntegerIn(n, 1, MODULUS - 1)) return generator.below(n);
    if (name === "shuffle" && isIntegerIn(n, 0, 1000)) {
      const items = Array.from({ length: n }, (_, index) => index);
      generator.shuffle(items);
      return items;
    }
    if (name === "skip" && isIntegerIn(n, 1, 10_000)) {
      for (let drawn = 1; drawn < n; drawn++) generator.next();
      return generator.next();
    }
  }
  throw new InvalidInput("invalid_command", `not a command: ${JSON.stringify(command)}`);
}
