// The suite `rng`, and MINSTD for other engines to draw from.

import { Refusal } from "./adapter.mjs";
import { integerIn, onlyField } from "./values.js";

const MODULUS = 2_147_483_647;
const MULTIPLIER = 48_271;

/** Any state that holds a generator. Drawing advances it in place. */
export interface Seeded {
  rng: number;
}

export function checkSeed(seed: unknown): void {
  if (integerIn(seed, 1, MODULUS - 1) === undefined) {
    throw new Refusal("invalid_seed", `the seed must be in 1..${MODULUS - 1}, not ${JSON.stringify(seed)}`);
  }
}

export function next(state: Seeded): number {
  // The product needs 47 bits, which a double holds exactly.
  state.rng = (state.rng * MULTIPLIER) % MODULUS;
  return state.rng;
}

export function shuffle<Item>(state: Seeded, items: Item[]): Item[] {
  for (let i = items.length - 1; i > 0; i--) {
    const j = next(state) % (i + 1);
    [items[i], items[j]] = [items[j], items[i]];
  }
  return items;
}

interface State extends Seeded {
  output: number | number[] | null;
}

export function start(_config: unknown, seed: number): State {
  return { rng: seed, output: null };
}

export function step(_config: unknown, state: State, command: unknown): State {
  const bound = integerIn(onlyField(command, "below"), 1, MODULUS - 1);
  const count = integerIn(onlyField(command, "shuffle"), 0, 1000);
  const draws = command === "next" ? 1 : integerIn(onlyField(command, "skip"), 1, 10_000);
  if (bound !== undefined) {
    state.output = next(state) % bound;
  } else if (count !== undefined) {
    state.output = shuffle(state, [...Array(count).keys()]);
  } else if (draws !== undefined) {
    for (let drawn = 0; drawn < draws; drawn++) state.output = next(state);
  } else {
    throw new Refusal("invalid_command", `not a command: ${JSON.stringify(command)}`);
  }
  return state;
}
