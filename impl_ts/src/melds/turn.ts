// Works through the agenda of a turn, and from one turn to the next (RULES.md, 3 and 6).

import { options, perform } from "./actions.ts";
import { FINAL_ROUND, PILES } from "./config.ts";
import { bans } from "./effects.ts";
import { type Game, type Step, stepOf } from "./game.ts";
import { item, removeAt } from "./lists.ts";
import type { Move } from "./move.ts";

export function beginTurn(game: Game): void {
  for (const ban of bans(game.effects)) {
    if (game.openPiles({ blind: game.laws.blind }).length === 0) game.sendBack(ban);
  }
  game.agenda = (["take", "meld", "close"] as const).map((action) => stepOf(action, game.seat));
}

/** Makes a legal move. */
export function play(game: Game, move: Move): void {
  perform(game, removeAt(game.agenda, 0), move);
  advance(game);
}

/** Does everything that needs no decision, until one is due or the game is over. */
export function advance(game: Game): void {
  while (game.agenda.length > 0 || passTurn(game)) {
    const step = item(game.agenda, 0);
    if (options(game, step).length > 0) return;
    game.agenda.shift();
    if (step.action === "collect") {
      collect(game, step);
    } else if (step.action === "close") {
      if (game.laws.gift) game.agenda.push(stepOf("gift", step.seat));
      if (game.laws.levy) game.agenda.push(stepOf("levy", step.seat));
      if (game.laws.recycle) game.agenda.push(stepOf("return", step.seat));
    }
  }
}

function collect(game: Game, step: Step): void {
  for (const number of PILES.slice(PILES.length - step.count)) {
    const pile = game.pile(number);
    if (pile.at(-1)?.includes("4") && !game.isBanned(game.top(number))) {
      game.player(step.seat).gain(removeAt(pile, -1));
      if (game.config.effects) {
        // The choice may change the bans, so the other piles wait for it.
        game.agenda.unshift(
          stepOf("electric", step.seat),
          stepOf("collect", step.seat, PILES.length - number),
        );
        return;
      }
    }
  }
}

/** Ends this turn and begins the next, if there is one. */
function passTurn(game: Game): boolean {
  game.locked = [];
  const exhausted = game.piles.some((pile) => pile.length === 0);
  const limitReached = game.players.some((player) => player.melds.length >= game.laws.meldLimit);
  if (exhausted || limitReached || game.round === FINAL_ROUND) game.lastRound = true;
  if (game.seat === game.players.length) {
    if (game.lastRound) return false;
    game.round += 1;
  }
  game.seat = game.seatAfter(game.seat, 1);
  beginTurn(game);
  return true;
}
