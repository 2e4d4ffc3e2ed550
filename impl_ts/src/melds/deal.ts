// Set-up (RULES.md, 2).

import type { Minstd } from "../rng.ts";
import { type Card, having, inOrder, NUMBERS, WILD } from "./cards.ts";
import { type Config, cardsOf, effectCardsOf, PILES, type Position, taskCardsOf } from "./config.ts";
import { Game, Player } from "./game.ts";
import { item, range } from "./lists.ts";
import { TASKS_DEALT } from "./tasks.ts";

export function deal(config: Config, rng: Minstd): Game {
  const piles = PILES.map((): Card[] => []);
  const deck = cardsOf(config);
  for (const number of NUMBERS + WILD) {
    const cards = having(number, deck);
    rng.shuffle(cards);
    for (const [index, card] of cards.entries()) item(piles, index).push(card);
  }
  const [tasks, effects] = [taskCardsOf(config), effectCardsOf(config)];
  for (const stack of [...piles, tasks, effects]) rng.shuffle(stack);
  const players = range(0, config.players).map(() => new Player([], []));
  const dealt = tasks.slice(0, TASKS_DEALT[config.players]);
  return new Game(config, rng, piles, players, dealt, effects.slice(0, 1), effects.slice(1));
}

export function arrange(config: Config, rng: Minstd, position: Position): Game {
  const { hands = [], melds = [], tasks = [], effects = [], effectDeck = [], round = 1 } = position;
  const piles = PILES.map((number) => [...(position.piles?.[number - 1] ?? [])]);
  const players = range(0, config.players).map(
    (index) => new Player(inOrder(hands[index] ?? []), (melds[index] ?? []).map(inOrder)),
  );
  const game = new Game(config, rng, piles, players, [...tasks], [...effects], [...effectDeck]);
  game.round = round;
  return game;
}
