// Final scores, in half points, and the winners (RULES.md, 6, 9 and 10).

import type { Game, Player } from "./game.ts";
import { item, sum } from "./lists.ts";
import { COMBINATIONS } from "./scoring.ts";
import { claimant, TASKS } from "./tasks.ts";

const SOLO_TARGET = 120;

export interface Score {
  readonly melds: number;
  readonly penalty: number;
  readonly luck: number;
  readonly tasks: number;
  readonly total: number;
}

export interface Result {
  readonly scores: Score[];
  readonly winners: number[];
}

export function result(game: Game): Result {
  const melded = game.players.map((player) => player.melds.flat());
  const inPlay = TASKS.filter((task) => game.tasks.includes(task.name));
  const scores = game.players.map((player, index) => {
    const melds = sum(player.melds.map((meld) => game.meldScore(meld)));
    const penalty = game.laws.handPenalty ? player.hand.length * (player.hand.length + 1) : 0;
    const luck = luckOf(game, player);
    const won = inPlay.filter((task) => claimant(task, melded) === index + 1);
    const tasks = sum(won.map((task) => game.config.halfPoints[task.reward]));
    return { melds, penalty, luck, tasks, total: melds - penalty + luck + tasks };
  });
  return { scores, winners: winners(game, scores) };
}

function luckOf(game: Game, player: Player): number {
  const shown = new Set(player.melds.flatMap((meld) => game.scoring.combinations(meld))).size;
  const possible = game.config.wilds ? COMBINATIONS.length : COMBINATIONS.length - 1;
  const gained = game.laws.goodLuck ? shown : 0;
  const lost = game.laws.badLuck ? possible - shown : 0;
  return (gained - lost) * game.config.halfPoints.luck;
}

function winners(game: Game, scores: readonly Score[]): number[] {
  if (scores.length === 1) return item(scores, 0).total >= SOLO_TARGET ? [1] : [];
  let contenders = scores.map(({ total }, index) => ({ seat: index + 1, total }));
  if (game.laws.mostMeldsWin) {
    const most = Math.max(...game.players.map((player) => player.melds.length));
    contenders = contenders.filter(({ seat }) => game.player(seat).melds.length === most);
  }
  const totals = contenders.map(({ total }) => total);
  const eligible = game.laws.lowestWins ? totals.filter((total) => total >= 0) : [];
  const best = eligible.length > 0 ? Math.min(...eligible) : Math.max(...totals);
  return contenders.filter(({ total }) => total === best).map(({ seat }) => seat);
}
