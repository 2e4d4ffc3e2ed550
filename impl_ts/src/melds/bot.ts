// The bot (RULES.md, 7). Its random picks come from the game's own generator.

import { options } from "./actions.ts";
import { type Card, inOrder, WILD, without } from "./cards.ts";
import type { Game } from "./game.ts";
import { item, maxBy, range } from "./lists.ts";
import { type Move, moveOf } from "./move.ts";
import type { Scoring } from "./scoring.ts";
import { bestScore, candidates, meldChoices } from "./search.ts";

export function decide(game: Game): Move {
  const step = item(game.agenda, 0);
  const [moves, { hand, melds }, scoring] = [options(game, step), game.player(step.seat), game.scoring];
  const anyOf = (matches: (move: Move) => boolean) => any(game, moves.filter(matches));

  switch (step.action) {
    case "take":
    case "draw":
    case "pickup":
    case "search":
      if (game.laws.blind && step.action !== "search") return any(game, moves);
      return choose(game, moves, (move) => gain(scoring, hand, game.top(move.pile)));
    case "trade":
      if (game.laws.blind) return any(game, moves);
      return choose(game, moves, (move) => tradeGain(scoring, inOrder([...hand, game.top(move.pile)])));
    case "select":
    case "levy":
      return choose(game, moves, (move) => gain(scoring, hand, move.card));
    case "give":
    case "gift":
      return moveOf({ card: spareCard(game, hand) });
    case "return": {
      const card = spareCard(game, hand);
      return anyOf((move) => move.card === card);
    }
    case "stack":
      return stack(game, moves, melds);
    case "move": {
      const source = any(game, [...new Set(moves.map((move) => move.pile))]);
      return anyOf((move) => move.pile === source);
    }
    case "meld":
      return moveOf({ meld: choose(game, meldChoices(scoring, hand), (meld) => meld.score).cards });
    default:
      // Revealing is listed first for `electric`, and the oldest card for `evict`.
      return item(moves, 0);
  }
}

function any<T>(game: Game, choices: readonly T[]): T {
  return item(choices, choices.length > 1 ? game.rng.below(choices.length) : 0);
}

function choose<T>(game: Game, choices: readonly T[], value: (choice: T, index: number) => number): T {
  const values = choices.map(value);
  const best = Math.max(...values);
  return Math.min(...values) === best ? any(game, choices) : item(choices, values.indexOf(best));
}

function gain(scoring: Scoring, hand: readonly Card[], card: Card): number {
  if (hand.length !== 1) return bestScore(scoring, inOrder([...hand, card]));
  const held = item(hand, 0);
  const near = (held + card).includes(WILD) || Math.abs(Number(held[0]) - Number(card[0])) <= 2;
  return Number(near) + Number(held[1] === card[1]) + Number(held[2] === card[2]);
}

/** The best score of a meld that leaves a card over. */
function tradeGain(scoring: Scoring, hand: readonly Card[]): number {
  const melds = candidates(scoring, hand).filter((meld) => meld.cards.length < hand.length);
  return Math.max(...(melds.length > 0 ? melds.map((meld) => meld.score) : remainders(scoring, hand)));
}

/** The best score left after giving up each card in turn. */
function remainders(scoring: Scoring, hand: readonly Card[]): number[] {
  const best = maxBy(candidates(scoring, hand), (meld) => meld.score);
  if (!best) return hand.map(() => 0);
  return hand.map((card) =>
    best.cards.includes(card) ? bestScore(scoring, without(card, hand)) : best.score,
  );
}

function spareCard(game: Game, hand: readonly Card[]): Card {
  const values = remainders(game.scoring, hand);
  return choose(game, hand, (_, index) => item(values, index));
}

function stack(game: Game, moves: readonly Move[], melds: readonly Card[][]): Move {
  if (!game.laws.blind) {
    const values = moves.map((move) => game.meldScore([...item(melds, move.onto - 1), game.top(move.pile)]));
    const best = Math.max(...values);
    if (Math.min(...values) !== best) return item(moves, values.indexOf(best));
  }
  const onto = choose(game, range(1, melds.length + 1), (number) => -game.meldScore(item(melds, number - 1)));
  const ontoWeakest = moves.filter((move) => move.onto === onto);
  return any(game, ontoWeakest);
}
