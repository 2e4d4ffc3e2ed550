// Task cards (RULES.md, 9).

import { type Card, COLOURS, having, NUMBERS, PATTERNS, WILD } from "./cards.ts";
import type { HalfPoints } from "./scoring.ts";

export const TASKS_DEALT: Readonly<Record<number, number>> = { 1: 0, 2: 5, 3: 4, 4: 3 };

export interface Task {
  readonly name: string;
  readonly goal: "most" | "fewest" | "equal";
  readonly letters: string;
  readonly reward: keyof HalfPoints;
}

/** The goal, the name of its reward in the score table, and the letters that each card counts. */
const DECK: readonly [Task["goal"], Task["reward"], Iterable<string>][] = [
  ["most", "mostColour", COLOURS],
  ["most", "mostPattern", PATTERNS],
  ["most", "mostNumber", NUMBERS],
  ["most", "mostWild", WILD],
  ["fewest", "fewestColour", COLOURS],
  ["fewest", "fewestPattern", PATTERNS],
  ["fewest", "fewestNumber", NUMBERS],
  ["equal", "twoEqualColour", ["RG", "RB", "GB"]],
  ["equal", "twoEqualPattern", ["DL", "DP", "LP"]],
  ["equal", "twoEqualNumber", ["12", "23", "34", "45", "56", "67", "78", "89", "91"]],
  ["equal", "threeEqualColour", [COLOURS]],
  ["equal", "threeEqualPattern", [PATTERNS]],
];
export const TASKS: readonly Task[] = DECK.flatMap(([goal, reward, cards]) =>
  [...cards].map((letters) => ({ name: `${goal}-${letters}`, goal, letters, reward })),
);

/** The seat that wins a task, given each seat's melded cards. */
export function claimant(task: Task, melded: readonly (readonly Card[])[]): number | undefined {
  const claims = melded.flatMap((cards, index) => {
    const [count = 0, ...unequal] = new Set([...task.letters].map((letter) => having(letter, cards).length));
    if (task.goal === "fewest") return [{ seat: index + 1, strength: -count }];
    return count > 0 && unequal.length === 0 ? [{ seat: index + 1, strength: count }] : [];
  });
  const best = Math.max(...claims.map((claim) => claim.strength));
  const [leader, ...tied] = claims.filter((claim) => claim.strength === best);
  return tied.length === 0 ? leader?.seat : undefined;
}
