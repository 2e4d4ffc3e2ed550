// The suite `melds`: a nine-pile set-collection board game (spec/melds/RULES.md).

import { Minstd } from "../rng.ts";
import { isLegal, options } from "./actions.ts";
import { decide } from "./bot.ts";
import type { Config } from "./config.ts";
import { arrange, deal } from "./deal.ts";
import type { Game } from "./game.ts";
import { moveOf, parse, spell } from "./move.ts";
import { someMelds } from "./search.ts";
import { advance, beginTurn, play } from "./turn.ts";

export { checkSeed } from "../rng.ts";
export { load } from "./config.ts";
export { restore, save } from "./state.ts";

export function start(config: Config, seed: number): Game {
  const rng = new Minstd(seed);
  const game = config.position ? arrange(config, rng, config.position) : deal(config, rng);
  beginTurn(game);
  advance(game);
  return game;
}

/** Applies a command to the game in place. An illegal move changes nothing. */
export function step(_config: Config, game: Game, command: unknown): Game {
  const move = command === "bot" ? null : parse(command);
  const [due] = game.agenda;
  if (!due) return game;
  if (!move) play(game, decide(game));
  else if (isLegal(game, due, move)) play(game, move);
  return game;
}

/** The legal commands, with only some of the melds of a large hand. `bot` finds the best of those. */
export function moves(_config: Config, game: Game): unknown[] {
  const [due] = game.agenda;
  if (!due) return [];
  const melds = due.action === "meld" ? someMelds(game.scoring, game.player(due.seat).hand) : [];
  const legal = [...options(game, due), ...melds.map(({ cards }) => moveOf({ meld: cards }))];
  return ["bot", ...legal.map(spell)];
}
