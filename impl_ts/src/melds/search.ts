// Finds the melds in a hand (RULES.md, 7 and 13). Hands and melds are in card order.

import { type Card, COLOURS, compareCards, having, inOrder, NUMBERS, PATTERNS, WILD } from "./cards.ts";
import { combinations, item, range } from "./lists.ts";
import { type Scoring, SEQUENCES, SMALLEST_MELD } from "./scoring.ts";

const SMALL_HAND = 6;

/** The numbers of every sequence of four or more cards. */
const RUNS = SEQUENCES.flatMap(([, line]) =>
  combinations(range(0, line.length + 1), 2).map(([start, end]) => [...line.slice(start, end)]),
).filter((run) => run.length > SMALLEST_MELD);

export interface Meld {
  readonly cards: readonly Card[];
  readonly score: number;
}

/** Every meld in a small hand, in the bot's order. For a large hand, only the first best one. */
export function candidates(scoring: Scoring, hand: readonly Card[]): Meld[] {
  if (hand.length <= SMALL_HAND) {
    const melds: Meld[] = [];
    for (let size = SMALLEST_MELD; size <= hand.length; size++) {
      melds.push(...scored(scoring, combinations(hand, size)));
    }
    return melds;
  }
  const sets = [...longSets(hand)].filter((cards) => cards.length > SMALLEST_MELD);
  const melds = scored(scoring, sets);
  const ceilings = [...numberTriples(hand)].map((numbers) => ({
    numbers,
    ceiling: scoring.ceiling(numbers),
  }));
  for (const { numbers, ceiling } of ceilings.sort((a, b) => b.ceiling - a.ceiling)) {
    if (melds.some((meld) => meld.score > ceiling)) break;
    melds.push(...scored(scoring, triples([...numbers].map((number) => having(number, hand)))));
  }
  return [melds.reduce((best, meld) => (compareMelds(meld, best) < 0 ? meld : best))];
}

/** What the bot melds from: `candidates`, but every meld of a large hand if they all score the same. */
export function meldChoices(scoring: Scoring, hand: readonly Card[]): Meld[] {
  const best = candidates(scoring, hand);
  if (hand.length <= SMALL_HAND) return best;
  const alike: Meld[] = [];
  for (let size = SMALLEST_MELD; size <= hand.length; size++) {
    for (const cards of combinations(hand, size)) {
      const score = scoring.score(cards);
      if (score === item(best, 0).score) alike.push({ cards, score });
      else if (score !== null) return best;
    }
    if (item(alike, -1).cards.length < size) break; // Any longer meld would hold one of this size.
  }
  return alike;
}

/** Every meld in a small hand. A large one has too many, so it is cut into small ones. */
export function someMelds(scoring: Scoring, hand: readonly Card[]): Meld[] {
  const starts = range(0, hand.length).filter((start) => start % SMALL_HAND === 0);
  return starts.flatMap((start) => candidates(scoring, hand.slice(start, start + SMALL_HAND)));
}

export function bestScore(scoring: Scoring, hand: readonly Card[]): number {
  const scores = candidates(scoring, hand).map((meld) => meld.score);
  return scores.length > 0 ? Math.max(...scores) : 0;
}

function compareMelds(a: Meld, b: Meld): number {
  return (
    b.score - a.score ||
    a.cards.length - b.cards.length ||
    a.cards.reduce((order, card, index) => order || compareCards(card, item(b.cards, index)), 0)
  );
}

function scored(scoring: Scoring, sets: Iterable<readonly Card[]>): Meld[] {
  const melds: Meld[] = [];
  for (const cards of sets) {
    const score = scoring.score(cards);
    if (score !== null) melds.push({ cards, score });
  }
  return melds;
}

/**
 * Some sets of cards, among which is the best meld if it has four or more.
 *
 * Such a meld shares a colour, a pattern, both or neither: that is its pool. Within the pool, a further card
 * that keeps the number combination always adds to the score, unless it is a 7, whose bonus may be negative.
 */
function* longSets(hand: readonly Card[]): Iterable<Card[]> {
  const pools = ["", ...COLOURS].flatMap((colour) =>
    ["", ...PATTERNS].map((pattern) => having(colour, having(pattern, hand))),
  );
  for (const pool of pools) {
    if (pool.length <= SMALLEST_MELD) continue;
    const [wilds, sevens] = [having(WILD, pool), having("7", pool)];
    const others = pool.filter((card) => !sevens.includes(card));
    for (let count = 0; count <= sevens.length; count++) {
      yield inOrder([...others, ...sevens.slice(0, count)]);
    }
    yield wilds;
    for (const number of NUMBERS) yield [...having(number, pool), ...wilds];
    for (const cards of sevens.length > 0 ? [pool, others] : [pool]) {
      const first = new Map(cards.toReversed().map((card) => [card.charAt(0), card]));
      for (const run of RUNS) {
        const natural = run.map((number) => first.get(number)).filter((card) => card !== undefined);
        if (natural.length + wilds.length >= run.length) {
          yield [...natural, ...wilds.slice(0, run.length - natural.length)];
        }
      }
    }
  }
}

function* numberTriples(hand: readonly Card[]): Iterable<string> {
  const held = [...new Set(hand.map((card) => card.charAt(0)))];
  for (const [i, a] of held.entries()) {
    for (const [j, b] of held.slice(i).entries()) {
      for (const c of held.slice(i + j)) yield a + b + c;
    }
  }
}

/** Every way to take one card from each of three groups that keeps to card order. */
function* triples(groups: readonly Card[][]): Iterable<Card[]> {
  for (const a of item(groups, 0)) {
    for (const b of item(groups, 1)) {
      for (const c of item(groups, 2)) {
        if (compareCards(a, b) < 0 && compareCards(b, c) < 0) yield [a, b, c];
      }
    }
  }
}
