// Ashdeck, a small deck-battler. The numbered rules are those of spec/ashdeck/RULES.md.

import { canonicalText } from "./canonical.ts";
import { InvalidInput } from "./errors.ts";
import { Minstd } from "./rng.ts";

export { checkSeed } from "./rng.ts";

/** Every command, with the place in the hand that it plays. Looking one up is quicker than parsing it. */
const COMMANDS: ReadonlyMap<unknown, number | null> = new Map([
  ["e", null],
  ...Array.from({ length: 1000 }, (_, index): [string, number | null] => [`p${index}`, index]),
]);

export interface Card {
  readonly id: string;
  readonly cost: number;
  readonly damage: number;
  readonly block: number;
  readonly count: number;
}

export interface Params {
  readonly energyMax: number;
  readonly handSize: number;
  readonly playerHp: number;
  readonly enemyHp: number;
  readonly enemyAttack: number;
  readonly turnLimit: number;
}

export interface Config {
  readonly params: Params;
  readonly cards: readonly Card[];
}

export interface Rules extends Params {
  readonly cards: ReadonlyMap<string | undefined, Card>;
  readonly deck: readonly string[];
}

/** Plain JSON, so a game needs nothing more to be saved and restored. */
export interface Game {
  turn: number;
  energy: number;
  playerHp: number;
  enemyHp: number;
  block: number;
  dealt: number;
  played: number;
  over: boolean;
  won: boolean;
  readonly hand: string[];
  readonly draw: string[];
  readonly discard: string[];
  readonly rng: number;
}

export function load(config: Config): Rules {
  const cards = new Map<string, Card>();
  const deck: string[] = [];
  for (const card of config.cards) {
    if (cards.has(card.id)) {
      throw new InvalidInput("invalid_config", `two cards have the id ${JSON.stringify(card.id)}`);
    }
    cards.set(card.id, card);
    deck.push(...Array<string>(card.count).fill(card.id));
  }
  return { ...config.params, cards, deck };
}

/** Rule 1. */
export function start(rules: Rules, seed: number): Game {
  const generator = new Minstd(seed);
  const deck = [...rules.deck];
  generator.shuffle(deck);
  return {
    turn: 1,
    energy: rules.energyMax,
    playerHp: rules.playerHp,
    enemyHp: rules.enemyHp,
    block: 0,
    dealt: 0,
    played: 0,
    over: false,
    won: false,
    hand: deck.slice(0, rules.handSize),
    draw: deck.slice(rules.handSize),
    discard: [],
    rng: generator.state,
  };
}

/** Rules 7 and 2, then the command. Changes `game` and returns it. */
export function step(rules: Rules, game: Game, command: unknown): Game {
  const index = COMMANDS.get(command);
  if (index === undefined) {
    throw new InvalidInput("invalid_command", `not a command: ${JSON.stringify(command)}`);
  }
  if (game.over) return game;
  if (game.turn > rules.turnLimit) game.over = true;
  else if (index === null) endTurn(rules, game);
  else play(rules, game, index);
  return game;
}

/** Rules 3 and 4. */
function play(rules: Rules, game: Game, index: number): void {
  const card = rules.cards.get(game.hand[index]);
  if (card === undefined || card.cost > game.energy) return;
  game.hand.splice(index, 1);
  game.discard.push(card.id);
  game.energy -= card.cost;
  game.block += card.block;
  const damage = Math.min(card.damage, game.enemyHp);
  game.enemyHp -= damage;
  game.dealt += damage;
  game.played += 1;
  if (game.enemyHp === 0) {
    game.over = true;
    game.won = true;
  }
}

/** Rules 5 and 6. */
function endTurn(rules: Rules, game: Game): void {
  const absorbed = Math.min(game.block, rules.enemyAttack);
  game.block -= absorbed;
  game.playerHp -= rules.enemyAttack - absorbed;
  if (game.playerHp <= 0) {
    game.playerHp = 0;
    game.over = true;
    return;
  }
  game.hand.push(...game.draw.splice(0, rules.handSize - game.hand.length));
  game.turn += 1;
  game.block = 0;
  game.energy = rules.energyMax;
}

/** The commands that change the game. Past the turn limit all do the same, so one stands for them. */
export function moves(rules: Rules, game: Game): string[] {
  if (game.over) return [];
  const hand = game.turn <= rules.turnLimit ? game.hand : [];
  const costs = hand.map((card) => (rules.cards.get(card) as Card).cost);
  return [...costs.flatMap((cost, index) => (cost <= game.energy ? [`p${index}`] : [])), "e"];
}

export function digest(rules: Rules, game: Game): string {
  return canonicalText({
    block: game.block,
    cardCount: game.hand.length + game.draw.length + game.discard.length,
    damageConserved: game.dealt === rules.enemyHp - game.enemyHp,
    dealt: game.dealt,
    enemyHp: game.enemyHp,
    energy: game.energy,
    hand: game.hand,
    over: game.over,
    played: game.played,
    playerHp: game.playerHp,
    turn: game.turn,
    won: game.won,
  });
}
