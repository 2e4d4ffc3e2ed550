// A game in progress, and what can be seen on its table. Seats, piles and melds are numbered from 1.

import type { Minstd } from "../rng.ts";
import { type Card, inOrder } from "./cards.ts";
import { type Config, PILES, scoringOf } from "./config.ts";
import { type Effect, type Laws, lawsOf } from "./effects.ts";
import { item, remove, removeAt } from "./lists.ts";
import type { Scoring } from "./scoring.ts";

export type Decision =
  Effect["action"] | "take" | "give" | "select" | "electric" | "evict" | "meld" | "gift" | "levy";

/** Something still to happen this turn. `count` is the cards left to take, or the piles to check. */
export interface Step {
  readonly action: Decision | "collect" | "close";
  readonly seat: number;
  readonly count: number;
}

export function stepOf(action: Step["action"], seat: number, count = 1): Step {
  return { action, seat, count };
}

export class Player {
  constructor(
    public hand: Card[],
    readonly melds: Card[][],
  ) {}

  gain(card: Card): void {
    this.hand = inOrder([...this.hand, card]);
  }
}

export class Game {
  round = 1;
  seat = 1;
  lastRound = false;
  locked: number[] = [];
  agenda: Step[] = [];
  laws!: Laws;
  scoring!: Scoring;

  constructor(
    readonly config: Config,
    readonly rng: Minstd,
    readonly piles: readonly Card[][],
    readonly players: readonly Player[],
    readonly tasks: readonly string[],
    readonly effects: string[],
    readonly effectDeck: string[],
  ) {
    this.applyEffectCards();
  }

  get over(): boolean {
    return this.agenda.length === 0;
  }

  player(seat: number): Player {
    return item(this.players, seat - 1);
  }

  seatAfter(seat: number, places: number): number {
    return ((seat - 1 + places + this.players.length) % this.players.length) + 1;
  }

  pile(number: number): Card[] {
    return item(this.piles, number - 1);
  }

  top(number: number): Card {
    return item(this.pile(number), -1);
  }

  filledPiles(): number[] {
    return PILES.filter((number) => this.pile(number).length > 0);
  }

  isBanned(card: Card): boolean {
    return this.laws.banned.some((letter) => card.includes(letter));
  }

  openPiles({ blind }: { blind: boolean }): number[] {
    return this.filledPiles().filter(
      (number) => !this.locked.includes(number) && (blind || !this.isBanned(this.top(number))),
    );
  }

  meldScore(cards: readonly Card[]): number {
    return this.scoring.score(cards) ?? 0;
  }

  reveal(): void {
    this.effects.push(removeAt(this.effectDeck, 0));
    this.applyEffectCards();
  }

  sendBack(name: string): void {
    remove(this.effects, name);
    this.effectDeck.push(name);
    this.applyEffectCards();
  }

  private applyEffectCards(): void {
    this.laws = lawsOf(this.effects, this.players.length);
    this.scoring = scoringOf(this.config, this.laws);
  }
}
