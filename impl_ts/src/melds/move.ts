// A player's decision, and the commands that spell one (RULES.md, 11).

import { InvalidInput } from "../errors.ts";
import { isIntegerIn } from "../rng.ts";
import { CARDS, type Card, inOrder } from "./cards.ts";
import { PILES } from "./config.ts";
import { EFFECT_CARDS } from "./effects.ts";

const MOST_MELDS = 30;

export interface Move {
  readonly pile: number;
  readonly onto: number;
  readonly card: Card;
  readonly meld: readonly Card[] | null;
  readonly dismiss: string;
  readonly reveal: boolean;
}

export function moveOf(fields: Partial<Move>): Move {
  const { pile = 0, onto = 0, card = "", meld = null, dismiss = "", reveal = false } = fields;
  return { pile, onto, card, meld, dismiss, reveal };
}

export const PASS = moveOf({});
export const REVEAL = moveOf({ reveal: true });

const SHAPES = ["pile", "onto pile", "card", "card pile", "meld", "dismiss"];

export function parse(command: unknown): Move {
  if (command === "pass") return PASS;
  if (command === "reveal") return REVEAL;
  if (!isWrittenMove(command)) {
    throw new InvalidInput("invalid_command", `not a command: ${JSON.stringify(command)}`);
  }
  return moveOf(command.meld ? { meld: inOrder(command.meld) } : command);
}

/** The command that `parse` reads as this move. */
export function spell({ pile, onto, card, meld, dismiss, reveal }: Move): unknown {
  if (reveal) return "reveal";
  if (meld) return { meld: [...meld] };
  const fields = Object.entries({ pile, onto, card, dismiss }).filter(([, value]) => value);
  return fields.length > 0 ? Object.fromEntries(fields) : "pass";
}

function isWrittenMove(command: unknown): command is Partial<Move> {
  if (typeof command !== "object" || command === null) return false;
  return SHAPES.includes(Object.keys(command).sort().join(" ")) && Object.entries(command).every(isField);
}

function isField([name, value]: [string, unknown]): boolean {
  switch (name) {
    case "pile":
      return isIntegerIn(value, 1, PILES.length);
    case "onto":
      return isIntegerIn(value, 1, MOST_MELDS);
    case "card":
      return typeof value === "string" && CARDS.includes(value);
    case "meld":
      return Array.isArray(value) && value.every((card) => isField(["card", card]));
    default:
      return name === "dismiss" && typeof value === "string" && EFFECT_CARDS.has(value);
  }
}
