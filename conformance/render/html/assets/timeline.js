// Unpacking the steps of a replay. timeline.py and patches.py describe the data.

import { hasParts, parsed, partOf } from "./values.js";

/** @import { Json } from "./values.js" */

/**
 * @typedef {{ first: number, last: number, count: number, differing: number[], data: string }} Chunk
 * @typedef {Record<string, [field: string, noun: string]>} Lists By path, the lists whose items have ids.
 * @typedef {[expected: string | null, actual: string | null]} Link The key of one part on each side.
 * @typedef {{ pieces: string[], remark: string }} MarkedText Plain and marked pieces, in turn.
 *
 * @typedef {object} Verdict How the harness judged one place in two states.
 * @property {true} [differs]
 * @property {string} [note] The difference in words, such as "unit 96 is missing".
 * @property {MarkedText[]} [texts] For two strings, each with the characters that differ.
 * @property {string} [moved] For an item with another place in its list, the sentence that says so.
 * @property {Link[]} [links] For two lists that are not lined up by index, which items belong together.
 * @property {Record<string, Verdict>} [parts] By key. An item that only the actual list has is at `+index`.
 *
 * @typedef {object} Step
 * @property {Json} number The step or the tick. The steps of one tick share it.
 * @property {Json} command
 * @property {Json[]} values The expected state and the actual one. A lone state stands for both.
 * @property {number[]} sides Which of the two sides have a state.
 * @property {Verdict | undefined} verdict
 * @property {Step | undefined} before
 */

/** The current chunk, its neighbours, and one to jump back to. */
const CHUNKS_KEPT_UNPACKED = 4;

/**
 * Apply a patch. What has not changed is shared with `before`, which saves memory and comparing.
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
  const list = runs.flatMap(([first, count]) =>
    first === null ? Array.from({ length: count }) : before.slice(first, first + count),
  );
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
  /** @type {Step[]} */
  const steps = [];
  for (const fields of parsed(await new Response(stream).text())) {
    const before = steps.at(-1);
    const state = patched(before?.values[0], fields.state);
    const values = [state, "actual" in fields ? patched(state, fields.actual) : state];
    const sides = "side" in fields ? [fields.side] : [0, 1];
    const { number, command, verdict } = fields;
    steps.push({ number, command, values, sides, verdict, before });
  }
  return steps.slice(-chunk.count);
}

/** The steps of a replay by index, which is not their number where the replay is cut or goes by ticks. */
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
   * The index of the last step with this number or a lower one, or -1.
   * @param {number} number
   */
  async lastAt(number) {
    const chunk = this.#chunks.findLast(({ first }) => first <= number);
    if (!chunk) return -1;
    const steps = await this.#steps(chunk);
    return chunk.start + steps.findLastIndex((step) => Number(JSON.stringify(step.number)) <= number);
  }

  /**
   * The index to show for a number: of a tick's several steps, the first that differs, or else the last.
   * @param {number} number
   */
  async indexOf(number) {
    const [before, last] = [await this.lastAt(number - 1), await this.lastAt(number)];
    return this.differing.find((index) => before < index && index <= last) ?? Math.max(0, last);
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
