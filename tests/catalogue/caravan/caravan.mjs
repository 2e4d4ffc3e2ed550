// A correct port of caravan.py, for the catalogue to plant faults in.

import { serve } from "../../../conformance/adapter.mjs";

function start(_config, seed) {
  const counters = { day: 0, gold: 0, tile: 0, price: 0, ledger: 0, vault: 0, weight: 0, nextId: 0 };
  const piles = { dice: [], bids: [], order: [], spices: [], sold: [] };
  return { ...counters, ...piles, bag: {}, leader: null, rich: false, luck: seed };
}

function die(game) {
  game.luck = (Math.imul(game.luck, 1103515245) + 12345) & 0x7fffffff;
  return ((game.luck >> 16) % 6) + 1;
}

function step(config, game, command) {
  if (command === "rest") {
    game.day += 1;
    for (const spice of game.spices) spice.days -= 1;
    game.spices = game.spices.filter((spice) => spice.days > 0);
  } else if (command === "roll") {
    game.dice = [die(game), die(game)];
  } else if (command === "race") {
    game.order = config.camels.toSorted((a, b) => b.speed - a.speed).map((camel) => camel.name);
  } else if ("trade" in command) {
    game.gold += Math.floor(command.trade / config.tax);
  } else if ("move" in command) {
    game.tile = (((game.tile + command.move) % config.tiles) + config.tiles) % config.tiles;
  } else if ("tip" in command) {
    game.gold += Math.round((command.tip * config.rate) / 100);
  } else if ("bid" in command) {
    if (command.bid > game.price) game.leader = game.day;
    game.bids.push(command.bid);
    game.bids.sort((a, b) => a - b);
  } else if ("appraise" in command) {
    game.price = Math.floor((command.appraise * 115) / 100);
  } else if ("pack" in command) {
    game.spices.push({ id: game.nextId++, days: command.pack });
  } else if ("buy" in command) {
    const held = Object.hasOwn(game.bag, command.buy) ? game.bag[command.buy] : 0;
    game.bag = { ...game.bag, [command.buy]: held + command.count };
  } else if ("invest" in command) {
    game.ledger = Number((BigInt(command.invest) * BigInt(command.times)) % 1000003n);
    game.vault += command.invest;
  } else {
    game.weight = game.weight * 0.9 + command.weigh / 10;
  }
  game.rich = game.gold >= 100;
  return game;
}

await serve({ caravan: { start, step } });
