// The config, and the reasons to refuse one (RULES.md, 11).

import { InvalidInput } from "../errors.ts";
import { isIntegerIn } from "../rng.ts";
import { CARDS, type Card, WILD } from "./cards.ts";
import { EFFECT_CARDS, type Laws, overfullGroup } from "./effects.ts";
import { range } from "./lists.ts";
import { HALF_POINTS, type HalfPoints, Scoring, SMALLEST_MELD } from "./scoring.ts";
import { TASKS } from "./tasks.ts";

const OPTIONS = ["wilds", "tasks", "effects", "unrestricted"] as const;
const MOST_PLAYERS = 4;
const MOST_HALF_POINTS = 200;
export const PILES: readonly number[] = range(1, 10);
export const FINAL_ROUND = 100;

export interface Position {
  readonly piles?: Card[][];
  readonly hands?: Card[][];
  readonly melds?: Card[][][];
  readonly round?: number;
  readonly tasks?: string[];
  readonly effects?: string[];
  readonly effectDeck?: string[];
}

export interface Config extends Readonly<Record<(typeof OPTIONS)[number], boolean>> {
  readonly players: number;
  readonly halfPoints: HalfPoints;
  readonly position?: Position;
  readonly scorings: Map<string, Scoring>;
}

export interface WrittenConfig extends Partial<Omit<Config, "halfPoints" | "scorings">> {
  readonly players: number;
  readonly halfPoints?: Partial<HalfPoints>;
}

/** Shared by all the games of a config, so that the scores it remembers are too. */
export function scoringOf({ halfPoints, unrestricted, scorings }: Config, laws: Laws): Scoring {
  const bonuses = [laws.multiplier, laws.seven ?? halfPoints.seven] as const;
  const scoring = scorings.get(bonuses.join()) ?? new Scoring(halfPoints, unrestricted, ...bonuses);
  scorings.set(bonuses.join(), scoring);
  return scoring;
}

export function cardsOf(config: Config): Card[] {
  return CARDS.filter((card) => config.wilds || !card.includes(WILD));
}

export function taskCardsOf(config: Config): string[] {
  const inUse = config.tasks && config.players > 1;
  return TASKS.filter((task) => inUse && (config.wilds || task.letters !== WILD)).map((task) => task.name);
}

export function effectCardsOf(config: Config): string[] {
  return config.effects ? [...EFFECT_CARDS.keys()] : [];
}

export function load(written: WrittenConfig): Config {
  checkNames("setting", Object.keys(written), ["players", ...OPTIONS, "halfPoints", "position"]);
  checkInteger("players", written.players, 1, MOST_PLAYERS);
  const halfPoints = { ...HALF_POINTS, ...written.halfPoints };
  const defaults = { wilds: false, tasks: false, effects: false, unrestricted: false };
  const config: Config = { ...defaults, ...written, halfPoints, scorings: new Map() };
  for (const name of OPTIONS) {
    if (typeof config[name] !== "boolean") {
      refuse(`${name} must be true or false, not ${JSON.stringify(config[name])}`);
    }
  }
  checkNames("score", Object.keys(halfPoints), Object.keys(HALF_POINTS));
  for (const [name, value] of Object.entries(halfPoints)) {
    checkInteger(name, value, name === "seven" ? -MOST_HALF_POINTS : 1, MOST_HALF_POINTS);
  }
  if (config.position) checkPosition(config, config.position);
  return config;
}

function checkPosition(config: Config, position: Position): void {
  const { piles = [], hands = [], melds = [], tasks = [], effects = [], effectDeck = [] } = position;
  checkInteger("round", position.round ?? 1, 1, FINAL_ROUND);
  if (piles.length > PILES.length || Math.max(hands.length, melds.length) > config.players) {
    refuse("the position has too many piles or seats");
  }
  if (melds.flat().some((meld) => meld.length < SMALLEST_MELD)) refuse("a meld needs at least three cards");
  checkNames("card", [piles, hands, melds].flat(3), cardsOf(config));
  checkNames("task", tasks, taskCardsOf(config));
  checkNames("effect card", [...effects, ...effectDeck], effectCardsOf(config));
  const group = overfullGroup(effects);
  if (group.length > 0) refuse(`too many bans of one group are in play: ${group.join(", ")}`);
}

function checkNames(kind: string, names: readonly string[], known: readonly string[]): void {
  for (const [index, name] of names.entries()) {
    if (!known.includes(name)) refuse(`this game has no ${kind} ${JSON.stringify(name)}`);
    if (names.indexOf(name) < index) refuse(`the ${kind} ${JSON.stringify(name)} appears twice`);
  }
}

function checkInteger(name: string, value: unknown, lowest: number, highest: number): void {
  if (!isIntegerIn(value, lowest, highest)) {
    refuse(`${name} must be an integer in ${lowest}..${highest}, not ${JSON.stringify(value)}`);
  }
}

function refuse(message: string): never {
  throw new InvalidInput("invalid_config", message);
}
