// Unpacking the steps of a replay. timeline.py and patches.py describe the data.

import { hasParts, parsed, partOf } from "./values.js";

/** @import { Json } from "./values.js" */

/**
 * @typedef {{ first: number, last: number, count: number, differing: number[], data: string }} Chunk
 * @typedef {[kind: "differs" | "extra" | "moved" | "allowed", path: string, note: string, actual?: Json]} Mark
 * @typedef {Record<string, [field: string, noun: string]>} Lists
 *
 * @typedef {object} Step
 * @property {Json} step Its number.
 * @property {Json} command
 * @property {Json} before The state that it began from.
 * @property {Json} state The expected state, or the only one.
 * @property {Json} actual
 * @property {number[]} sides Which of the two sides have a state.
 * @property {Mark[]} marks Empty unless the states differ.
 */

const CHUNKS_KEPT_UNPACKED = 4;

/**
 * For a list whose items have come, gone or moved, the index that each had before.
 * @type {WeakMap<object, (number | undefined)[]>}
 */
export const SOURCES = new WeakMap();

/**
 * What has not changed is shared with `before`, so `===` tells what has.
 * @type {(before: Json, patch: Json) => Json}
 */
function patched(before, patch) {
  if (!hasParts(patch)) return patch;
  if (!Array.isArray(patch)) {
    return Object.keys(patch).length
      ? changed(Array.isArray(before) ? [...before] : { ...before }, patch)
      : before;
  }
  if (patch.length < 2) return patch[0];
  /** @type {[number | null, number][]} */
  const runs = patch[0];
  const sources = runs.flatMap(([first, count]) =>
    Array.from({ length: count }, (_, offset) => (first === null ? undefined : first + offset)),
  );
  const list = sources.map((source) => (source === undefined ? undefined : before[source]));
  SOURCES.set(list, sources);
  return changed(list, patch[1]);
}

/** @type {(copy: Json, patches: Record<string, Json>) => Json} */
function changed(copy, patches) {
  for (const key in patches) {
    const value = patched(partOf(copy, key), patches[key]);
    if (value === undefined) delete copy[key];
    else if (Object.hasOwn(copy, key)) copy[key] = value;
    // An assignment would lose a new field that is named __proto__.
    else Object.defineProperty(copy, key, { value, writable: true, enumerable: true, configurable: true });
  }
  return copy;
}

/** @type {(chunk: Chunk) => Promise<Step[]>} */
async function unpacked(chunk) {
  const binary = atob(chunk.data);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { base, steps } = parsed(await new Response(stream).text());
  let [state] = base;
  return steps.map((/** @type {Json} */ fields) => {
    const before = state;
    state = patched(before, fields.state);
    const actual = "actual" in fields ? patched(state, fields.actual) : state;
    const sides = "side" in fields ? [fields.side] : [0, 1];
    return {
      step: fields.step,
      command: fields.command,
      before,
      state,
      actual,
      sides,
      marks: fields.marks ?? [],
    };
  });
}

/** Steps are found by their index here, which is not their number where the replay is cut or skips ticks. */
export class Timeline {
  /** @type {Map<Chunk, Promise<Step[]>>} */
  #unpacked = new Map();
  #chunks;

  /** @param {Chunk[]} chunks */
  constructor(chunks) {
    this.length = 0;
    this.#chunks = chunks.map((chunk) => {
      this.length += chunk.count;
      return { ...chunk, start: this.length - chunk.count };
    });
    /** The indices of the steps at which the states differ. */
    this.differing = this.#chunks.flatMap((chunk) => chunk.differing.map((offset) => chunk.start + offset));
  }

  /** @param {number} index */
  async at(index) {
    const chunk = this.#chunks.findLast(({ start }) => start <= index);
    return chunk && (await this.#steps(chunk))[index - chunk.start];
  }

  /**
   * The index of the step with this number, or else of the nearest before it.
   * @param {number} number
   */
  async indexOf(number) {
    const chunk = this.#chunks.findLast(({ first }) => first <= number);
    if (!chunk) return 0;
    const steps = await this.#steps(chunk);
    return chunk.start + steps.findLastIndex(({ step }) => Number(JSON.stringify(step)) <= number);
  }

  async *[Symbol.asyncIterator]() {
    for (const chunk of this.#chunks) yield* await (this.#unpacked.get(chunk) ?? unpacked(chunk));
  }

  /** @param {Chunk} chunk */
  #steps(chunk) {
    const steps = this.#unpacked.get(chunk) ?? unpacked(chunk);
    this.#unpacked.delete(chunk);
    this.#unpacked.set(chunk, steps);
    for (const stale of [...this.#unpacked.keys()].slice(0, -CHUNKS_KEPT_UNPACKED))
      this.#unpacked.delete(stale);
    return steps;
  }
}
