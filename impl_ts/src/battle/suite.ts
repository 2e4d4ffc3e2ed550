// The battle as a state machine (RULES.md, "Set-up" and "Commands").

import { canonicalText } from "../canonical.ts";
import { InvalidInput } from "../errors.ts";
import { createArea } from "./areas.ts";
import { Battle, Rejected } from "./battle.ts";
import { newBoard } from "./boards.ts";
import { broadcast } from "./callbacks.ts";
import { runUntil } from "./clock.ts";
import { readCommand } from "./commands.ts";
import type { Rules } from "./rules.ts";
import { emptyState, type State } from "./state.ts";
import { spawn } from "./units.ts";

/** Gives the state after set-up. A battle draws no random numbers, so it needs no seed. */
export function start(rules: Rules<Battle>): State {
  const battle = new Battle(rules, emptyState());
  try {
    spawn(battle, rules.roster);
    for (const { name, at } of rules.terrain) createArea(battle, name, at, newBoard(null, at));
    broadcast(battle, "battleStart");
  } catch (failure) {
    if (!(failure instanceof Rejected)) throw failure;
    throw new InvalidInput("invalid_config", `set-up fails (${failure.message})`, { path: "" });
  }
  return battle.state();
}

/** Gives the state after a command, or throws `Rejected`. The state that is passed in never changes. */
export function execute(rules: Rules<Battle>, state: State, command: unknown): State {
  const battle = new Battle(rules, state);
  readCommand(command)(battle);
  runUntil(battle, battle.time);
  return battle.state();
}

/** Like `execute`, but a rejected command gives the same state back. */
export function step(rules: Rules<Battle>, state: State, command: unknown): State {
  try {
    return execute(rules, state, command);
  } catch (failure) {
    if (failure instanceof Rejected) return state;
    throw failure;
  }
}

export function digest(_rules: Rules<Battle>, { events: _events, ...rest }: State): string {
  return canonicalText(rest);
}
