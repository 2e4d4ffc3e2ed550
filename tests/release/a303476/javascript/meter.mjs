// A level between 0 and a top. With UNFINISHED set, it has no floor.

export function start(config) {
  return stateOf(config, 0, 0, [0], []);
}

export function step(config, state, command) {
  const floor = process.env.UNFINISHED ? -Infinity : 0;
  const level = Math.max(floor, Math.min(config.top, state.level + { up: 1, down: -1, tick: 0 }[command]));
  const seen = [...new Set([level, ...state.seen])];
  return stateOf(config, level, state.ticks + (command === "tick" ? 1 : 0), seen, [command]);
}

function stateOf(config, level, ticks, seen, calls) {
  const share = Math.fround(level / config.top);
  return { level, ticks, share, seen, sum: `${level}/${ticks}`, calls, language: "js", label: "Meter" };
}
