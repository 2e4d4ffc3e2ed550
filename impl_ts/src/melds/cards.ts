// Cards (RULES.md, 1). A card is three letters: number, colour, pattern. No letter has two meanings, so
// `card.includes("R")` asks whether it is red and `card.includes("7")` whether it is a seven.

export type Card = string;

export const NUMBERS = "123456789";
export const WILD = "X";
export const COLOURS = "RGB";
export const PATTERNS = "DLP";

export const CARDS: readonly Card[] = [...NUMBERS, WILD].flatMap((n) =>
  [...COLOURS].flatMap((colour) => [...PATTERNS].map((pattern) => n + colour + pattern)),
);
const RANK: ReadonlyMap<Card, number> = new Map(CARDS.map((card, rank) => [card, rank]));

export function compareCards(a: Card, b: Card): number {
  return (RANK.get(a) ?? 0) - (RANK.get(b) ?? 0);
}

export function inOrder(cards: readonly Card[]): Card[] {
  return cards.toSorted(compareCards);
}

export function having(letter: string, cards: readonly Card[]): Card[] {
  return cards.filter((card) => card.includes(letter));
}

export function without(card: Card, cards: readonly Card[]): Card[] {
  return cards.filter((other) => other !== card);
}
