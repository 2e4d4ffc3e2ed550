// Counts which statements, branches, comparisons and table entries of a Node adapter run.
// The harness names this file in the NODE_OPTIONS of a counting process, so it runs before the adapter is loaded.

import Module from "node:module";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { initialize, marked, withMarks } from "./marking.mjs";

/** A million lines of code have fewer points. Only the part in use takes up memory. */
const MOST_POINTS = 2 ** 24;
/** For one place that reads a table. One with more is a cache or a map, and its entries tell little. */
const MOST_ENTRIES = 500;

const ran = new Uint8Array(MOST_POINTS);
const count = new Int32Array(new SharedArrayBuffer(4));
const channels = [new MessageChannel(), new MessageChannel()];
/** @type {Map<number, object>} */
const described = new Map();
/** @type {object[]} */
const untold = [];
/** @type {Map<number, Map<unknown, number>>} For each place that reads a table, the point of each key. */
const entries = new Map();

/** @param {{ id: number, kind: string, value?: string }} point */
function describe(point) {
  described.set(point.id, point);
  if (point.kind !== "table") untold.push(point);
}

function receivePoints() {
  for (const { port1 } of channels) {
    for (let sent = receiveMessageOnPort(port1); sent; sent = receiveMessageOnPort(port1)) {
      sent.message.forEach(describe);
    }
  }
}

const counter = {
  /** The points that have run since the last call. */
  ran() {
    receivePoints();
    const used = ran.subarray(0, Atomics.load(count, 0));
    const points = [];
    for (let id = 0; id < used.length; id++) {
      if (used[id] && described.has(id)) points.push(id);
    }
    used.fill(0);
    return points;
  },

  /** The points of the files that have been loaded since the last call. */
  newPoints() {
    receivePoints();
    return untold.splice(0);
  },
};

/**
 * Records whether one number was less than another, equal, or greater.
 *
 * @param {number} less
 * @param {unknown} a
 * @param {unknown} b
 */
function order(less, a, b) {
  if (typeof a === "number" && typeof b === "number") ran[a < b ? less : a === b ? less + 1 : less + 2] = 1;
}

/**
 * Records that an entry of a table is read, and returns its key. Each is a point from when it first is.
 *
 * @param {number} place
 * @param {string} name
 * @param {unknown} table
 * @param {unknown} key
 */
function entry(place, name, table, key) {
  if (typeof key !== "string" && typeof key !== "number") return key;
  const known = entries.get(place) ?? new Map();
  if (!known.has(key) && known.size < MOST_ENTRIES) {
    const id = Atomics.add(count, 0, 1);
    entries.set(place, known.set(key, id));
    receivePoints();
    const row = Object(table)[key];
    const names = [key, row?.name, row?.id, Array.isArray(row) ? row[0] : row];
    const value = names.find((one) => typeof one === "string") ?? `${name}[${key}]`;
    if (described.has(place)) describe({ ...described.get(place), id, kind: "entry", value });
  }
  if (known.has(key)) ran[known.get(key)] = 1;
  return key;
}

/** @type {Record<string, (point: number, a: number, b: number) => unknown>} */
const calls = {
  __conformance_test(point, value) {
    ran[value ? point : point + 1] = 1;
    return value;
  },
  __conformance_lt: (point, a, b) => order(point, a, b) ?? a < b,
  __conformance_le: (point, a, b) => order(point, a, b) ?? a <= b,
  __conformance_gt: (point, a, b) => order(point, a, b) ?? a > b,
  __conformance_ge: (point, a, b) => order(point, a, b) ?? a >= b,
};
Object.assign(globalThis, calls, {
  __conformance_entry: entry,
  __conformance_ran: ran,
  [Symbol.for("conformance.counter")]: counter,
});

const [own, forHooks] = channels.map(({ port2 }) => ({ count, port: port2 }));
const { registerHooks, register, prototype } = Object(Module);
initialize(Object(own));
if (registerHooks) {
  /** @type {(url: string, context: object, next: (url: string, context: object) => never) => unknown} */
  const load = (url, context, next) => withMarks(url, next(url, context));
  registerHooks({ load });
} else {
  // Before Node 22.15, hooks run in another thread, and do not see what `require` loads.
  register("./marking.mjs", import.meta.url, { data: forHooks, transferList: [forHooks?.port] });
  const compile = prototype._compile;
  prototype._compile = function (/** @type {[string, string]} */ ...[source, file, ...rest]) {
    return compile.call(this, marked(file, source), file, ...rest);
  };
}
