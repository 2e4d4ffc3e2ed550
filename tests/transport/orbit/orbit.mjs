// A ship that turns and drifts.

import { Refusal } from "./adapter.mjs";

export function start(_config, seed) {
  if (seed % 5 === 0) throw new Refusal("invalid_seed");
  return { heading: 0, x: 0 };
}

export function step(config, state, command) {
  if (command === "stop") return { ...state, x: 0 };
  const heading = state.heading + command.turn / 10;
  return { heading, x: state.x + config.speed * Math.sin(heading) };
}
