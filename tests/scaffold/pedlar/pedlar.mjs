// A faithful port of pedlar.py, in which the tests plant faults.

import { serve } from "./adapter.mjs";

const modulo = (a, b) => ((a % b) + b) % b;
const roundToEven = (x) => (modulo(x, 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));

function start(config, seed) {
  return { town: 0, purse: config.purse, weather: seed, orders: [] };
}

function step(config, state, command) {
  if (command === "rest") {
    state.weather = (Math.imul(state.weather, 1103515245) + 12345) & 0x7fffffff;
  } else if (command.plan) {
    for (const part of command.plan) step(config, state, part);
  } else {
    const [verb, n] = command;
    if (verb === "travel") state.town = modulo(state.town + n, config.towns);
    if (verb === "trade") state.purse += n;
    if (verb === "share") state.purse = Math.floor(state.purse / n);
    if (verb === "toll") state.purse -= roundToEven(n / 4);
    if (verb === "order") {
      state.orders.push({ ticket: state.orders.length, price: n });
      state.orders.sort((a, b) => b.price - a.price);
    }
  }
  return state;
}

await serve({ pedlar: { start, step } });
