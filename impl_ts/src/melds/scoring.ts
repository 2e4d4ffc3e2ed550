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

/** How melds score under one config and the effect cards in play. */
export class Scoring {
  constructor(
    private readonly halfPoints: HalfPoints,
    private readonly unrestricted: boolean,
    private readonly multiplier: number,
    private readonly seven: number,
  ) {}

  /** The best combination of each family that three or more cards satisfy. */
  combinations(cards: readonly Card[]): Combination[] {
    const found = this.best(numberCombinations(cards.map((card) => card.charAt(0))), cards.length);
    for (const [index, [same, different]] of [COLOUR_FAMILY, PATTERN_FAMILY].entries()) {
      const distinct = countDistinct(cards.map((card) => card.charAt(index + 1)));
      if (distinct === 1) found.push(same);
      else if (distinct === cards.length) found.push(different);
    }
    return found;
  }

  /** The score of three or more cards, or null if they satisfy no combination. */
  score(cards: readonly Card[]): number | null {
    const found = this.combinations(cards);
    return found.length > 0 ? this.total(found, cards) : null;
  }

  /** The most that three cards with these numbers could score. */
  ceiling(numbers: readonly string[]): number {
    const families = [numberCombinations(numbers), COLOUR_FAMILY, PATTERN_FAMILY];
    const found = families.flatMap((family) => this.best(family, SMALLEST_MELD));
    return this.total(found, numbers);
  }

  private best(fitting: readonly Combination[], size: number): Combination[] {
    const best = maxBy(fitting, (name) => this.worth(name, size));
    return best ? [best] : [];
  }

  private worth(name: Combination, size: number): number {
    if (name === "threeColours" || name === "threePatterns") return this.halfPoints[name];
    return this.halfPoints[name] + (size - SMALLEST_MELD) * this.halfPoints[`${name}Extra`];
  }

  private total(found: readonly Combination[], cards: readonly Card[]): number {
    let base = sum(found.map((name) => this.worth(name, cards.length)));
    if (this.unrestricted || found.length === 3) base *= this.multiplier ** having("6", cards).length;
    return base + this.seven * having("7", cards).length;
  }
}

function numberCombinations(numbers: readonly string[]): Combination[] {
  const natural = numbers.filter((number) => number !== WILD);
  if (natural.length === 0) return ["sameWild"];
  const distinct = countDistinct(natural);
  const fitting: Combination[] = distinct === 1 ? ["sameNumber"] : [];
  if (distinct < natural.length) return fitting;
  for (const [name, line] of SEQUENCES) {
    const places = natural.map((number) => line.indexOf(number));
    const [first, last] = [Math.min(...places), Math.max(...places)];
    if (first >= 0 && last - first < numbers.length && numbers.length <= line.length) fitting.push(name);
  }
  return fitting;
}

function countDistinct(letters: readonly string[]): number {
  return letters.filter((letter, index) => letters.indexOf(letter) === index).length;
}
