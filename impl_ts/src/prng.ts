// Four generators that games commonly use, and the suite `prng` (spec/prng/RULES.md).

import { InvalidInput } from "./errors.ts";
import { isIntegerIn } from "./rng.ts";

const MASK_64 = 2n ** 64n - 1n;

/** An unsigned value: a number if it has 32 bits, a bigint if it has 64. */
export type Word = number | bigint;

export interface Generator {
  next(): Word;
  words(): Word[];
}

export class Mulberry32 implements Generator {
  constructor(private state: number) {}

  next(): number {
    // Left unwrapped, as it often is, this sum passes 2^53 after about five million draws.
    this.state = (this.state + 0x6d2b79f5) >>> 0;
    let z = this.state;
    z = Math.imul(z ^ (z >>> 15), z | 1);
    z ^= z + Math.imul(z ^ (z >>> 7), z | 61);
    return (z ^ (z >>> 14)) >>> 0;
  }

  words(): number[] {
    return [this.state];
  }
}

export class SplitMix64 implements Generator {
  constructor(private state: bigint) {}

  next(): bigint {
    this.state = (this.state + 0x9e3779b97f4a7c15n) & MASK_64;
    let z = this.state;
    z = ((z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n) & MASK_64;
    z = ((z ^ (z >> 27n)) * 0x94d049bb133111ebn) & MASK_64;
    return z ^ (z >> 31n);
  }

  words(): bigint[] {
    return [this.state];
  }
}

export class Pcg32 implements Generator {
  constructor(
    private state: bigint,
    private readonly increment: bigint,
  ) {}

  static seeded(initState: bigint, initSequence: bigint): Pcg32 {
    const increment = ((initSequence << 1n) | 1n) & MASK_64;
    const generator = new Pcg32((initState + increment) & MASK_64, increment);
    generator.next();
    return generator;
  }

  next(): number {
    const old = this.state;
    this.state = (old * 6364136223846793005n + this.increment) & MASK_64;
    return rotateLeft(Number(BigInt.asUintN(32, (old ^ (old >> 18n)) >> 27n)), 32 - Number(old >> 59n));
  }

  words(): bigint[] {
    return [this.state, this.increment];
  }
}

export class Xoshiro128StarStar implements Generator {
  constructor(
    private s0: number,
    private s1: number,
    private s2: number,
    private s3: number,
  ) {}

  next(): number {
    const output = Math.imul(rotateLeft(Math.imul(this.s1, 5), 7), 9) >>> 0;
    const shifted = this.s1 << 9;
    this.s2 ^= this.s0;
    this.s3 ^= this.s1;
    this.s1 ^= this.s2;
    this.s0 ^= this.s3;
    this.s2 ^= shifted;
    this.s3 = rotateLeft(this.s3, 11);
    return output;
  }

  words(): number[] {
    return [this.s0, this.s1, this.s2, this.s3].map((word) => word >>> 0);
  }
}

function rotateLeft(word: number, bits: number): number {
  return ((word << bits) | (word >>> (32 - bits))) >>> 0;
}

type FourWords = [number, number, number, number];

export type Config =
  | { readonly algorithm: "mulberry32"; readonly state: number }
  | { readonly algorithm: "splitmix64"; readonly state: string }
  | { readonly algorithm: "pcg32"; readonly initState: string; readonly initSequence: string }
  | { readonly algorithm: "xoshiro128starstar"; readonly state: FourWords };

export interface Run {
  readonly generator: Generator;
  output: Word | null;
}

export function start(config: Config): Run {
  return { generator: seeded(config), output: null };
}

export function step(_config: Config, run: Run, command: unknown): Run {
  for (let left = draws(command); left > 0; left--) run.output = run.generator.next();
  return run;
}

function seeded(config: Config): Generator {
  switch (config.algorithm) {
    case "mulberry32":
      return new Mulberry32(config.state);
    case "splitmix64":
      return new SplitMix64(uint64(config.state));
    case "pcg32":
      return Pcg32.seeded(uint64(config.initState), uint64(config.initSequence));
    case "xoshiro128starstar":
      if (config.state.every((word) => word === 0)) {
        throw new InvalidInput("invalid_config", "xoshiro128** never leaves a state of four zeros");
      }
      return new Xoshiro128StarStar(...config.state);
  }
}

function uint64(digits: string): bigint {
  if (BigInt(digits) > MASK_64) throw new InvalidInput("invalid_config", `${digits} does not fit in 64 bits`);
  return BigInt(digits);
}

function draws(command: unknown): number {
  if (command === "next") return 1;
  if (typeof command === "object" && command !== null && "skip" in command) {
    if (Object.keys(command).length === 1 && isIntegerIn(command.skip, 1, 10_000)) return command.skip;
  }
  throw new InvalidInput("invalid_command", `not a command: ${JSON.stringify(command)}`);
}

export interface Saved {
  readonly words: (number | string)[];
  readonly output: number | string | null;
}

/** 64-bit values are written as strings, since many JSON readers round them. */
export function save({ generator, output }: Run): Saved {
  const written = (word: Word) => (typeof word === "bigint" ? String(word) : word);
  return { words: generator.words().map(written), output: output === null ? null : written(output) };
}

export function restore(config: Config, { words, output }: Saved): Run {
  const read = (word: number | string) => (typeof word === "string" ? BigInt(word) : word);
  const kind = seeded(config).constructor as new (...words: Word[]) => Generator;
  return { generator: new kind(...words.map(read)), output: output === null ? null : read(output) };
}
