// Where each item of a list stood one step earlier, so that an item which only shifts is not a change.

import { idsOf } from "./places.js";
import { ofOneKind, partOf, same } from "./values.js";

/** @import { Json } from "./values.js" */

/** Lining up takes a comparison for each pair of items, and this many take about a tenth of a second. */
const MOST_PAIRS = 250_000;

/**
 * For each item of `after`, its index in `before`, or `undefined` if it is new. Items are known by the id in
 * `field`, or else by their index while the list keeps its length, as a board does, or else by their content.
 * @type {(before: Json[], after: Json[], field: string | undefined) => (number | undefined)[]}
 */
export function sourcesOf(before, after, field) {
  const [earlier, ids] = [idsOf(before, field), idsOf(after, field)];
  if (earlier && ids) {
    const indices = new Map(earlier.map((id, index) => [id, index]));
    return ids.map((id) => indices.get(id));
  }
  if (before.length === after.length) return [...after.keys()];
  const shorter = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < shorter && same(before[start], after[start])) start++;
  while (start + end < shorter && same(before.at(-1 - end), after.at(-1 - end))) end++;
  const middle = byContent(before.slice(start, before.length - end), after.slice(start, after.length - end));
  return after.map((_, index) => {
    if (index < start) return index;
    if (index >= after.length - end) return index + before.length - after.length;
    const source = middle[index - start];
    return source === undefined ? undefined : start + source;
  });
}

/**
 * Pair items off in order, so that the pairs have the most in common.
 * @type {(before: Json[], after: Json[]) => (number | undefined)[]}
 */
function byContent(before, after) {
  if (before.length * after.length > MOST_PAIRS) return [...before.keys()];
  const width = after.length + 1;
  const scores = new Float64Array((before.length + 1) * width);
  /** @type {(i: number, j: number) => number} The best score for the items from these indices on. */
  const best = (i, j) => scores[i * width + j] ?? 0;
  /** @type {(i: number, j: number) => number} */
  const paired = (i, j) => likeness(before[i], after[j]) + best(i + 1, j + 1);
  for (let i = before.length - 1; i >= 0; i--) {
    for (let j = after.length - 1; j >= 0; j--) {
      scores[i * width + j] = Math.max(paired(i, j), best(i + 1, j), best(i, j + 1));
    }
  }
  const sources = [];
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (best(i, j) === paired(i, j)) sources[j++] = i++;
    else if (best(i, j) === best(i + 1, j)) i++;
    else j++;
  }
  return sources;
}

/**
 * 1 for equal values. Otherwise half the share of their fields that are equal, so that a whole match wins.
 * @type {(a: Json, b: Json) => number}
 */
function likeness(a, b) {
  if (same(a, b)) return 1;
  const keys = ofOneKind(a, b) ? Object.keys(a) : [];
  return keys.filter((key) => same(a[key], partOf(b, key))).length / (2 * keys.length || 1);
}
