// Combinations and the score of a meld (RULES.md, 5). Every score is in half points.

import { type Card, having, NUMBERS, WILD } from "./cards.ts";
import { maxBy, sum } from "./lists.ts";

export const HALF_POINTS = {
  sameWild: 20,
  sameWildExtra: 8,
  sameNumber: 14,
  sameNumberExtra: 8,
  evenSequence: 12,
  evenSequenceExtra: 4,
  oddSequence: 10,
  oddSequenceExtra: 4,
  sequence: 8,
  sequenceExtra: 2,
  sameColour: 6,
  sameColourExtra: 4,
  samePattern: 6,
  samePatternExtra: 4,
  threeColours: 4,
  threePatterns: 4,
  seven: 4,
  luck: 10,
  mostColour: 30,
  mostPattern: 30,
  mostNumber: 22,
  mostWild: 34,
  fewestColour: 12,
  fewestPattern: 12,
  fewestNumber: 14,
  twoEqualColour: 24,
  twoEqualPattern: 24,
  twoEqualNumber: 22,
  threeEqualColour: 30,
  threeEqualPattern: 30,
};
export type HalfPoints = Readonly<typeof HALF_POINTS>;

export const SEQUENCES = [
  ["evenSequence", "2468"],
  ["oddSequence", "13579"],
  ["sequence", NUMBERS],
] as const;
const COLOUR_FAMILY = ["sameColour", "threeColours"] as const;
const PATTERN_FAMILY = ["samePattern", "threePatterns"] as const;
export const COMBINATIONS = [
  "sameWild",
  "sameNumber",
  ...SEQUENCES.map(([name]) => name),
  ...COLOUR_FAMILY,
  ...PATTERN_FAMILY,
] as const;
export type Combination = (typeof COMBINATIONS)[number];
export const SMALLEST_MELD = 3;

/** All that a score depends on: the cards' numbers, and how many colours and patterns they have. */
type Shape = readonly [numbers: string, colours: number, patterns: number];

/** How melds score under one config and the effect cards in play. */
export class Scoring {
  /** The bot scores a thousand sets of cards a game, and they have few shapes. */
  private readonly scores = new Map<string, number | null>();

  constructor(
    private readonly halfPoints: HalfPoints,
    private readonly unrestricted: boolean,
    private readonly multiplier: number,
    private readonly seven: number,
  ) {}

  /** The best combination of each family that three or more cards satisfy. */
  combinations(cards: readonly Card[]): Combination[] {
    return this.shown(...shapeOf(cards));
  }

  /** The score of three or more cards, or null if they satisfy no combination. */
  score(cards: readonly Card[]): number | null {
    return this.scoreShape(...shapeOf(cards));
  }

  /** The most that three cards with these numbers could score. */
  ceiling(numbers: string): number {
    const best = (colours: number, patterns: number) => this.scoreShape(numbers, colours, patterns) ?? 0;
    return Math.max(best(1, 1), best(1, 3), best(3, 1), best(3, 3));
  }

  private scoreShape(numbers: string, colours: number, patterns: number): number | null {
    const key = numbers + colours + patterns;
    let score = this.scores.get(key);
    if (score === undefined) {
      const shown = this.shown(numbers, colours, patterns);
      score = shown.length > 0 ? this.total(shown, numbers) : null;
      this.scores.set(key, score);
    }
    return score;
  }

  private shown(numbers: string, colours: number, patterns: number): Combination[] {
    const best = maxBy(numberCombinations(numbers), (name) => this.worth(name, numbers.length));
    const shown = best ? [best] : [];
    for (const [[same, different], kinds] of [
      [COLOUR_FAMILY, colours],
      [PATTERN_FAMILY, patterns],
    ] as const) {
      if (kinds === 1) shown.push(same);
      else if (kinds === numbers.length) shown.push(different);
    }
    return shown;
  }

  private worth(name: Combination, size: number): number {
    if (name === "threeColours" || name === "threePatterns") return this.halfPoints[name];
    return this.halfPoints[name] + (size - SMALLEST_MELD) * this.halfPoints[`${name}Extra`];
  }

  private total(shown: readonly Combination[], numbers: string): number {
    let base = sum(shown.map((name) => this.worth(name, numbers.length)));
    if (this.unrestricted || shown.length === 3) base *= this.multiplier ** having("6", [...numbers]).length;
    return base + this.seven * having("7", [...numbers]).length;
  }
}

function shapeOf(cards: readonly Card[]): Shape {
  let [numbers, colours, patterns] = ["", "", ""];
  for (const card of cards) {
    numbers += card.charAt(0);
    if (!colours.includes(card.charAt(1))) colours += card.charAt(1);
    if (!patterns.includes(card.charAt(2))) patterns += card.charAt(2);
  }
  return [numbers, colours.length, patterns.length];
}

function numberCombinations(numbers: string): Combination[] {
  const natural = [...numbers].filter((number) => number !== WILD);
  if (natural.length === 0) return ["sameWild"];
  const distinct = new Set(natural).size;
  const fitting: Combination[] = distinct === 1 ? ["sameNumber"] : [];
  if (distinct < natural.length) return fitting;
  for (const [name, line] of SEQUENCES) {
    const places = natural.map((number) => line.indexOf(number));
    const [first, last] = [Math.min(...places), Math.max(...places)];
    if (first >= 0 && last - first < numbers.length && numbers.length <= line.length) fitting.push(name);
  }
  return fitting;
}
