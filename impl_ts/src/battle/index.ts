// Skills, buffs and areas as data (spec/battle/RULES.md).
//
//   const rules = load(config);
//   let state = start(rules);
//   state = execute(rules, state, { cast: { unit: 1, ability: "blizzard", point: [500, 0] } });
//   seen = follow(seen, state.events); // On a client that has no config.
//
// A state is plain JSON and never changes, so saving one is keeping it.

export { Rejected } from "./battle.ts";
export { moves } from "./choices.ts";
export { follow } from "./client.ts";
export { load } from "./loading.ts";
export type { Rules } from "./rules.ts";
export { type Event, emptyState, type State } from "./state.ts";
export { digest, execute, start, step } from "./suite.ts";
