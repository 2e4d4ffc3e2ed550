import { Refusal } from "./adapter.mjs";
import { canonical } from "./canonical.js";

interface State {
  total: number;
  pastTotals: number[];
}

export function start(_config: unknown, seed: number): State {
  return { total: seed, pastTotals: [] };
}

export function step(config: { stepLimit: number }, state: State, command: number): State {
  if (command > config.stepLimit) throw new Refusal("too_far", "past the limit", command);
  state.pastTotals.push(state.total);
  state.total += command;
  return state;
}

export function digest(_config: unknown, state: State): string {
  return canonical(state.pastTotals);
}

export function moves(config: { stepLimit: number }, state: State): number[] {
  return state.pastTotals.length < 30 ? [-1, config.stepLimit] : [];
}
