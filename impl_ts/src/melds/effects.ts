// The numbers' effects (RULES.md, 4), and the effect cards that change the laws of play (RULES.md, 10).

import { COLOURS, NUMBERS, PATTERNS } from "./cards.ts";

export interface Effect {
  readonly action: "draw" | "trade" | "search" | "stack" | "pickup" | "move" | "return";
  readonly count: number;
  readonly everyone: boolean;
  readonly smallestHand: number;
  readonly increments: boolean;
}
type Effects = Readonly<Record<string, Effect>>;

function effect(action: Effect["action"], details: Partial<Effect> = {}): Effect {
  return { action, count: 1, everyone: false, smallestHand: 0, increments: true, ...details };
}

const EFFECTS: Effects = {
  1: effect("draw"),
  2: effect("trade", { smallestHand: 3 }),
  3: effect("search"),
  5: effect("stack"),
  8: effect("draw", { everyone: true }),
  9: effect("pickup", { count: 2 }),
};

const BASE_GAME = {
  effects: EFFECTS,
  banned: [] as readonly string[],
  silent: false,
  increment: 0,
  executions: 1,
  blind: false,
  gift: false,
  levy: false,
  recycle: false,
  handPenalty: true,
  badLuck: false,
  goodLuck: false,
  lowestWins: false,
  mostMeldsWin: false,
  meldLimit: Number.POSITIVE_INFINITY,
  refill: false,
  shuffles: true,
  multiplier: 2,
  seven: null as number | null,
};

/** What the effect cards in play add up to. */
export type Laws = Readonly<typeof BASE_GAME>;

interface EffectCard {
  readonly laws?: Partial<Laws>;
  readonly effects?: Effects;
  readonly bans?: string;
  readonly solo?: false;
}

/** The letters of each group of bans, and how many of the group may be in play. */
const BAN_LIMITS = [
  [COLOURS, 1],
  [PATTERNS, 1],
  [NUMBERS, 2],
] as const;

export const EFFECT_CARDS: ReadonlyMap<string, EffectCard> = new Map<string, EffectCard>([
  ...BAN_LIMITS.flatMap(([group]) =>
    [...group].map((letter) => [`ban-${letter}`, { bans: letter }] as const),
  ),
  ["silence", { laws: { silent: true } }],
  ["increment", { laws: { increment: 1 } }],
  ["repeat", { laws: { executions: 2 } }],
  ["blind-draw", { laws: { blind: true } }],
  ["gift", { laws: { gift: true }, solo: false }],
  ["levy", { laws: { levy: true }, solo: false }],
  ["recycle", { laws: { recycle: true } }],
  ["kindness", { laws: { handPenalty: false } }],
  ["bad-luck", { laws: { badLuck: true } }],
  ["good-luck", { laws: { goodLuck: true } }],
  ["reversal", { laws: { lowestWins: true } }],
  ["tycoon", { laws: { mostMeldsWin: true } }],
  ["tick-tock", { laws: { meldLimit: 6 } }],
  ["refill", { laws: { refill: true } }],
  ["variant-1", { effects: { 1: effect("draw", { count: 2 }) } }],
  ["variant-2", { effects: { 2: effect("return", { increments: false }) } }],
  ["variant-3", { laws: { shuffles: false } }],
  ["variant-5", { effects: { 5: effect("move") } }],
  ["variant-6", { laws: { multiplier: 1 } }],
  ["variant-7", { laws: { seven: -2 } }],
  ["variant-8", { effects: { 8: effect("return", { everyone: true, increments: false }) } }],
  ["variant-9", { effects: { 9: effect("pickup", { count: 3 }) } }],
]);

export function lawsOf(inPlay: readonly string[], players: number): Laws {
  const cards = inPlay
    .flatMap((name) => EFFECT_CARDS.get(name) ?? [])
    .filter((card) => players > 1 || card.solo !== false);
  const effects = Object.assign({}, EFFECTS, ...cards.map((card) => card.effects));
  const banned = cards.flatMap((card) => card.bans ?? []);
  return Object.assign({ ...BASE_GAME, effects, banned }, ...cards.map((card) => card.laws));
}

export function bans(inPlay: readonly string[], letters = COLOURS + PATTERNS + NUMBERS): string[] {
  return inPlay.filter((name) => [...letters].some((letter) => EFFECT_CARDS.get(name)?.bans === letter));
}

/** The bans of a group that is over its limit, oldest first, or none. */
export function overfullGroup(inPlay: readonly string[]): string[] {
  for (const [letters, limit] of BAN_LIMITS) {
    const group = bans(inPlay, letters);
    if (group.length > limit) return group;
  }
  return [];
}
