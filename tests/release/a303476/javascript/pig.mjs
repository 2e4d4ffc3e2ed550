// Pig, as spec/pig/RULES.md gives it.

export function start(_config, seed) {
  return { rng: seed, scores: [0, 0], player: 0, pot: 0, winner: null };
}

export function step(config, state, command) {
  if (state.winner !== null) return state;
  const { player } = state;
  if (command === "roll") {
    state.rng = (state.rng * 48271) % 2147483647;
    const die = (state.rng % config.sides) + 1;
    if (die > 1) return { ...state, pot: state.pot + die };
  } else {
    state.scores[player] += state.pot;
    if (state.scores[player] >= config.target) state.winner = player;
  }
  return { ...state, pot: 0, player: 1 - player };
}

export function moves(_config, state) {
  return state.winner === null ? ["roll", "hold"] : [];
}
