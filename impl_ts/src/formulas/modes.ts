// The three kinds of arithmetic (RULES.md, "Numbers").

import { InvalidInput } from "../errors.ts";

export type ErrorValue = "div0" | "overflow";
export type Value = number | ErrorValue;

export const NUMBER = String.raw`[0-9]+(?:\.[0-9]+)?|\.[0-9]+`;
export const SCALE = 10_000;
const MAX_NUMBER_LENGTH = 1100; // Room for the exact decimal of any binary64.
const DECIMALS = 4;
const DECIMAL = new RegExp(`^-?(?:${NUMBER})$`);

/** Arithmetic on one type of number. A result is a number or an error value, which is a string. */
export abstract class Mode {
  constructor(
    readonly name: string,
    readonly one: number,
  ) {}

  /** Reads a decimal string, or refuses it with `invalid_value`. */
  parse(text: string): number {
    if (text.length > MAX_NUMBER_LENGTH) {
      throw new InvalidInput("invalid_value", `a number has at most ${MAX_NUMBER_LENGTH} characters`);
    }
    if (!DECIMAL.test(text)) {
      throw new InvalidInput(
        "invalid_value",
        `${JSON.stringify(text)} is not a decimal number such as -12.5`,
      );
    }
    const value = this.fit(this.read(text));
    if (typeof value === "string") {
      throw new InvalidInput("invalid_value", `${text} is out of range in ${this.name} mode`);
    }
    return value;
  }

  /** Gives the exact decimal of a number, or the name of an error value. */
  format(value: Value): string {
    if (typeof value === "string") return value;
    const [digits, places] = this.decimal(Math.abs(value));
    const unit = 10n ** BigInt(places);
    const fraction = String(digits % unit).padStart(places, "0");
    return `${value < 0 ? "-" : ""}${digits / unit}${`.${fraction}`.replace(/\.?0*$/, "")}`;
  }

  add(left: number, right: number): Value {
    return this.fit(left + right);
  }

  subtract(left: number, right: number): Value {
    return this.fit(left - right);
  }

  abstract multiply(left: number, right: number): Value;

  abstract divide(left: number, right: number): Value;

  /** Rounds a number to this mode, or gives `overflow`. */
  abstract fit(number: number): Value;

  /** Gives the form that a number has in a state. */
  abstract encode(number: number): number | string;

  /** Inverts `encode`. */
  abstract decode(saved: number | string): number;

  protected abstract read(text: string): number;

  /** The magnitude is exactly `digits / 10 ** places`. */
  protected abstract decimal(magnitude: number): [digits: bigint, places: number];
}

class Fixed extends Mode {
  multiply(left: number, right: number): Value {
    return this.fit(truncated(left, right, SCALE));
  }

  divide(left: number, right: number): Value {
    return right === 0 ? "div0" : this.fit(truncated(left, SCALE, right));
  }

  fit(number: number): Value {
    // Adding zero turns a negative zero into zero.
    return Number.isSafeInteger(number) ? number + 0 : "overflow";
  }

  encode(number: number): number {
    return number;
  }

  decode(saved: number | string): number {
    return Number(saved);
  }

  protected read(text: string): number {
    const [whole = "", fraction = ""] = text.split(".");
    if (fraction.length > DECIMALS) {
      throw new InvalidInput("invalid_value", `${text} has more than the ${DECIMALS} decimals of fixed mode`);
    }
    return Number(whole + fraction.padEnd(DECIMALS, "0"));
  }

  protected decimal(magnitude: number): [bigint, number] {
    return [BigInt(magnitude), DECIMALS];
  }
}

/** The exact `left * right / divisor`, truncated toward zero. */
function truncated(left: number, right: number, divisor: number): number {
  const product = left * right;
  // Below 2^53 the product is exact, and rounding cannot carry the quotient up to the next integer.
  if (Number.isSafeInteger(product)) return Math.trunc(product / divisor);
  return Number((BigInt(left) * BigInt(right)) / BigInt(divisor));
}

class Binary extends Mode {
  constructor(private readonly bits: 32 | 64) {
    super(`binary${bits}`, 1);
  }

  multiply(left: number, right: number): Value {
    return this.fit(left * right);
  }

  divide(left: number, right: number): Value {
    return right === 0 ? "div0" : this.fit(left / right);
  }

  fit(number: number): Value {
    const rounded = this.bits === 32 ? Math.fround(number) : number;
    return Number.isFinite(rounded) ? rounded + 0 : "overflow";
  }

  encode(number: number): string {
    const view = new DataView(new ArrayBuffer(8));
    view[`setFloat${this.bits}`](0, number);
    const digits = view.getBigUint64(0).toString(16).padStart(16, "0");
    return digits.slice(0, this.bits / 4);
  }

  decode(saved: number | string): number {
    const view = new DataView(new ArrayBuffer(8));
    view.setBigUint64(0, BigInt(`0x${String(saved).padEnd(16, "0")}`));
    return view[`getFloat${this.bits}`](0);
  }

  protected read(text: string): number {
    return Number(text);
  }

  protected decimal(magnitude: number): [bigint, number] {
    let numerator = magnitude;
    let places = 0;
    for (; !Number.isInteger(numerator); places++) numerator *= 2;
    return [BigInt(numerator) * 5n ** BigInt(places), places];
  }
}

export const FIXED: Mode = new Fixed("fixed", SCALE);
export const BINARY64: Mode = new Binary(64);
export const BINARY32: Mode = new Binary(32);
export const MODES = { fixed: FIXED, binary64: BINARY64, binary32: BINARY32 } as const;
