// A game as JSON, and back (RULES.md, 12). Neither shares a list with the other.

import { Minstd } from "../rng.ts";
import type { Config } from "./config.ts";
import { Game, Player } from "./game.ts";
import { result } from "./result.ts";

export type State = ReturnType<typeof save>;

export function save(game: Game) {
  return {
    rng: game.rng.state,
    round: game.round,
    seat: game.seat,
    lastRound: game.lastRound,
    agenda: game.agenda.map((step) => ({ ...step })),
    piles: game.piles.map((pile) => [...pile]),
    locked: [...game.locked],
    players: game.players.map(({ hand, melds }) => ({
      hand: [...hand],
      melds: melds.map((meld) => ({ cards: [...meld], score: game.meldScore(meld) })),
    })),
    tasks: [...game.tasks],
    effects: [...game.effects],
    effectDeck: [...game.effectDeck],
    result: game.over ? result(game) : null,
  };
}

export function restore(config: Config, state: State): Game {
  const piles = state.piles.map((pile) => [...pile]);
  const players = state.players.map(({ hand, melds }) => {
    const melded = melds.map((meld) => [...meld.cards]);
    return new Player([...hand], melded);
  });
  const { rng, tasks, effects, effectDeck } = state;
  const game = new Game(config, new Minstd(rng), piles, players, [...tasks], [...effects], [...effectDeck]);
  game.round = state.round;
  game.seat = state.seat;
  game.lastRound = state.lastRound;
  game.agenda = state.agenda.map((step) => ({ ...step }));
  game.locked = [...state.locked];
  return game;
}
