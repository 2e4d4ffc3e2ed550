// Reading JSON so that every complaint has a path (RULES.md, "Refusals").

import { InvalidInput } from "../errors.ts";
import { own, type Point } from "./state.ts";

export const MAX_INTEGER = 1_000_000_000;
const MAX_COORDINATE = 1_000_000;

export function isObject(value: unknown): value is Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A value in a config or a command, with its JSON Pointer. */
export class Node {
  readonly #known: string[] = [];

  constructor(
    readonly code: string,
    public value: unknown,
    readonly path = "",
  ) {}

  refuse(reason: string): never {
    throw new InvalidInput(this.code, `${this.path || "the top level"}: ${reason}`, { path: this.path });
  }

  /** Gives a member of an object. One that is absent or null has the default value. */
  field(name: string, fallback: unknown = null): Node {
    this.#known.push(name);
    return this.#child(name, own(this.#members(), name) ?? fallback);
  }

  optional<T>(name: string, read: (node: Node) => T): T | null {
    const node = this.field(name);
    return node.value === null ? null : read(node);
  }

  /** Reads an object, and refuses any member that `read` did not ask for. */
  record<T>(read: (node: Node) => T): T {
    this.#members();
    const result = read(this);
    for (const [name, node] of this.entries()) {
      if (!this.#known.includes(name))
        node.refuse(`unknown field; expected one of ${this.#known.join(", ")}`);
    }
    return result;
  }

  /** Reads an object whose only member says what it is. */
  variant<T>(kinds: Readonly<Record<string, T>>): [T, Node] {
    const [entry, ...others] = this.entries();
    if (!entry || others.length > 0) this.refuse(`expected exactly one of ${Object.keys(kinds).join(", ")}`);
    const [name, node] = entry;
    return [
      own(kinds, name) ?? node.refuse(`unknown kind; expected one of ${Object.keys(kinds).join(", ")}`),
      node,
    ];
  }

  /** Gives an object's members in an order that every language can reproduce. */
  entries(): [string, Node][] {
    const members = this.#members();
    const names = Object.keys(members).sort();
    return names.map((name) => [name, this.#child(name, members[name])]);
  }

  items(): Node[] {
    if (!Array.isArray(this.value)) this.refuse("expected a list");
    return this.value.map((item, index) => this.#child(String(index), item));
  }

  integer(lowest = 0, highest = MAX_INTEGER): number {
    const { value } = this;
    if (typeof value !== "number" || !Number.isInteger(value) || value < lowest || value > highest) {
      this.refuse(`expected a whole number from ${lowest} to ${highest}`);
    }
    return value;
  }

  positive(): number {
    return this.integer(1);
  }

  boolean(): boolean {
    return typeof this.value === "boolean" ? this.value : this.refuse("expected true or false");
  }

  name(): string {
    return typeof this.value === "string" && this.value ? this.value : this.refuse("expected a name");
  }

  names(): string[] {
    return this.items().map((item) => item.name());
  }

  choice<const S extends string>(options: readonly S[]): S {
    return (
      options.find((option) => option === this.value) ?? this.refuse(`expected one of ${options.join(", ")}`)
    );
  }

  point(): Point {
    if (!Array.isArray(this.value) || this.value.length !== 2) this.refuse("expected [x, y]");
    return this.items().map((item) => item.integer(-MAX_COORDINATE, MAX_COORDINATE)) as [number, number];
  }

  #members(): Readonly<Record<string, unknown>> {
    return isObject(this.value) ? this.value : this.refuse("expected an object");
  }

  #child(key: string, value: unknown): Node {
    return new Node(this.code, value, `${this.path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`);
  }
}
