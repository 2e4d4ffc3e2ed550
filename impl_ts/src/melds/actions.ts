// Each kind of decision: the moves that it allows, and what a move does (RULES.md, 3, 4 and 10).

import { type Card, compareCards } from "./cards.ts";
import { PILES } from "./config.ts";
import { overfullGroup } from "./effects.ts";
import { type Decision, type Game, type Step, stepOf } from "./game.ts";
import { item, range, remove, removeAt } from "./lists.ts";
import { type Move, moveOf, PASS, REVEAL } from "./move.ts";
import { SMALLEST_MELD } from "./scoring.ts";
import { candidates } from "./search.ts";

interface Action {
  options(game: Game, seat: number): Move[];
  perform(game: Game, step: Step, move: Move): void;
}

function actionOf({ action }: Step): Action | undefined {
  return action === "collect" || action === "close" ? undefined : ACTIONS[action];
}

/** The legal moves in the bot's order; none if there is nothing to decide. `meld` lists only passing. */
export function options(game: Game, step: Step): Move[] {
  return actionOf(step)?.options(game, step.seat) ?? [];
}

export function perform(game: Game, step: Step, move: Move): void {
  actionOf(step)?.perform(game, step, move);
}

export function isLegal(game: Game, step: Step, move: Move): boolean {
  const { meld } = move;
  if (step.action !== "meld" || meld === null) {
    return options(game, step).some((option) => JSON.stringify(option) === JSON.stringify(move));
  }
  const held = game.player(step.seat).hand.filter((card) => meld.includes(card));
  return held.length === meld.length && meld.length >= SMALLEST_MELD && game.scoring.score(meld) !== null;
}

function picks(game: Game): Move[] {
  return game.openPiles({ blind: game.laws.blind }).map((pile) => moveOf({ pile }));
}

function searches(game: Game): Move[] {
  return game.openPiles({ blind: false }).map((pile) => moveOf({ pile }));
}

function searchedCards(game: Game): Move[] {
  const allowed = lastPicked(game).filter((card) => !game.isBanned(card));
  return allowed.reverse().map((card) => moveOf({ card }));
}

function ownCards(game: Game, seat: number): Move[] {
  return game.player(seat).hand.map((card) => moveOf({ card }));
}

function previousCards(game: Game, seat: number): Move[] {
  return ownCards(game, game.seatAfter(seat, -1));
}

function stackings(game: Game, seat: number): Move[] {
  const open = picks(game);
  return game
    .player(seat)
    .melds.flatMap((_, index) => open.map(({ pile }) => moveOf({ pile, onto: index + 1 })));
}

function pilePairs(game: Game): Move[] {
  const filled = game.filledPiles();
  return picks(game).flatMap(({ pile }) =>
    filled.filter((onto) => onto !== pile).map((onto) => moveOf({ pile, onto })),
  );
}

function returns(game: Game, seat: number): Move[] {
  const filled = game.filledPiles();
  return game.player(seat).hand.flatMap((card) => filled.map((pile) => moveOf({ pile, card })));
}

function electricChoices(game: Game): Move[] {
  const reveal = game.effectDeck.length > 0 ? [REVEAL] : [];
  return [...reveal, PASS, ...game.effects.map((dismiss) => moveOf({ dismiss }))];
}

function evictions(game: Game): Move[] {
  return overfullGroup(game.effects).map((dismiss) => moveOf({ dismiss }));
}

function meldChoices(game: Game, seat: number): Move[] {
  // Any five cards hold three of one colour or one of each.
  return candidates(game.scoring, game.player(seat).hand.slice(0, 5)).length > 0 ? [PASS] : [];
}

function lastPicked(game: Game): Card[] {
  return game.pile(item(game.locked, -1));
}

function pick(game: Game, pile: number): Card {
  game.locked.push(pile);
  return nextCard(game, pile);
}

function nextCard(game: Game, pile: number): Card {
  return removeAt(game.pile(pile), game.laws.blind ? 0 : -1);
}

/** Puts the rest of a step first on the agenda, if any is left and possible. */
function carryOn(game: Game, step: Step): boolean {
  const goesOn = step.count > 1 && options(game, step).length > 0;
  if (goesOn) game.agenda.unshift({ ...step, count: step.count - 1 });
  return goesOn;
}

function take(game: Game, step: Step, move: Move): void {
  const [card, player, laws] = [pick(game, move.pile), game.player(step.seat), game.laws];
  player.gain(card);
  const effect = laws.effects[card.charAt(0)];
  if (!effect) return;
  const collect = stepOf("collect", step.seat, PILES.length);
  if (laws.silent) {
    game.agenda.unshift(collect);
  } else if (player.hand.length >= effect.smallestHand) {
    const count = effect.count + (effect.increments ? laws.increment : 0);
    const takers = range(0, effect.everyone ? game.players.length : 1);
    const steps = takers.map((places) => stepOf(effect.action, game.seatAfter(step.seat, places), count));
    if (steps.some((each) => options(game, each).length > 0)) {
      game.agenda.unshift(...range(0, laws.executions).flatMap(() => steps), collect);
    }
  }
}

function draw(game: Game, step: Step, move: Move): void {
  game.player(step.seat).gain(pick(game, move.pile));
  carryOn(game, step);
}

function trade(game: Game, step: Step, move: Move): void {
  game.player(step.seat).gain(pick(game, move.pile));
  if (!carryOn(game, step)) game.agenda.unshift(stepOf("give", step.seat));
}

function give(game: Game, step: Step, move: Move): void {
  remove(game.player(step.seat).hand, move.card);
  lastPicked(game).push(move.card);
}

function search(game: Game, step: Step, move: Move): void {
  game.locked.push(move.pile);
  game.agenda.unshift({ ...step, action: "select" });
}

function select(game: Game, step: Step, move: Move): void {
  const pile = lastPicked(game);
  remove(pile, move.card);
  game.player(step.seat).gain(move.card);
  if (!carryOn(game, step) && game.laws.shuffles) game.rng.shuffle(pile);
}

function stack(game: Game, step: Step, move: Move): void {
  const meld = item(game.player(step.seat).melds, move.onto - 1);
  meld.push(pick(game, move.pile));
  meld.sort(compareCards);
  carryOn(game, step);
}

function pickup(game: Game, step: Step, move: Move): void {
  game.locked.push(move.pile);
  for (let taken = 0; taken < step.count; taken++) {
    if (game.pile(move.pile).length > 0 && (game.laws.blind || !game.isBanned(game.top(move.pile)))) {
      game.player(step.seat).gain(nextCard(game, move.pile));
    }
  }
}

function moveCard(game: Game, step: Step, move: Move): void {
  game.pile(move.onto).push(pick(game, move.pile));
  carryOn(game, step);
}

function returnCard(game: Game, step: Step, move: Move): void {
  remove(game.player(step.seat).hand, move.card);
  game.pile(move.pile).unshift(move.card);
}

function changeEffectCards(game: Game, step: Step, move: Move): void {
  if (move.reveal) {
    game.reveal();
    game.agenda.unshift(stepOf("evict", step.seat));
  } else if (move.dismiss) {
    game.sendBack(move.dismiss);
  }
}

function meld(game: Game, step: Step, { meld: cards }: Move): void {
  if (!cards) return;
  const player = game.player(step.seat);
  player.hand = player.hand.filter((card) => !cards.includes(card));
  player.melds.push([...cards]);
  if (game.laws.refill) game.agenda.unshift(step);
}

function gift(game: Game, step: Step, move: Move): void {
  remove(game.player(step.seat).hand, move.card);
  game.player(game.seatAfter(step.seat, 1)).gain(move.card);
}

function levy(game: Game, step: Step, move: Move): void {
  remove(game.player(game.seatAfter(step.seat, -1)).hand, move.card);
  game.player(step.seat).gain(move.card);
}

const ACTIONS: Readonly<Record<Decision, Action>> = {
  take: { options: picks, perform: take },
  draw: { options: picks, perform: draw },
  trade: { options: picks, perform: trade },
  give: { options: ownCards, perform: give },
  search: { options: searches, perform: search },
  select: { options: searchedCards, perform: select },
  stack: { options: stackings, perform: stack },
  pickup: { options: picks, perform: pickup },
  move: { options: pilePairs, perform: moveCard },
  return: { options: returns, perform: returnCard },
  electric: { options: electricChoices, perform: changeEffectCards },
  evict: { options: evictions, perform: changeEffectCards },
  meld: { options: meldChoices, perform: meld },
  gift: { options: ownCards, perform: gift },
  levy: { options: previousCards, perform: levy },
};
