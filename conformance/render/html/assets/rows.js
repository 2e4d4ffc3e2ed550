// The rows of one step: a row for each field, with whether it differs and whether the step changed it.

import { described, idsOf, nameOf, partsOf, topOf } from "./places.js";
import { sourcesOf } from "./sources.js";
import { clipped, exposed, hasParts, ofOneKind, same, spelled } from "./values.js";

/** @import { Json } from "./values.js" */
/** @import { Place } from "./places.js" */
/** @import { Lists, Step } from "./timeline.js" */

/**
 * @typedef {object} Row
 * @property {"differs" | "moved" | "allowed" | "removed" | "reordered" | "equal"} kind
 * @property {Place} place
 * @property {string} name The place in words, such as "hp of unit 114".
 * @property {boolean} changed Whether this step changed it on either side.
 */

/** The characters that fit one line of a cell. */
const ONE_LINE = 60;

/**
 * The rows of a step, with those that differ first.
 * @param {Step} step
 * @param {Lists} lists
 * @param {boolean} finely Whether even a small object or list is cut into its fields.
 */
export function rowsOf(step, lists, finely) {
  /** @type {Row[]} */
  const rows = [];

  /** @type {(kind: Row["kind"], place: Place, changed: boolean) => void} */
  function add(kind, place, changed) {
    const note = kind === "differs" && place.verdict?.note;
    rows.push({ kind, place, changed, name: note ? exposed(note) : nameOf(place.address, lists) });
  }

  /** @type {(place: Place, earlier: Place | undefined) => void} `earlier` is the place one step before. */
  function visit(place, earlier) {
    const { values, verdict } = place;
    const changed = !!step.before && step.sides.some((side) => !same(earlier?.values[side], values[side]));
    if (verdict?.moved) add("moved", place, !!step.before && String(earlier?.link) !== String(place.link));
    if (isOneRow(place, finely)) {
      add(verdict?.differs ? "differs" : same(values[0], values[1]) ? "equal" : "allowed", place, changed);
      return;
    }
    const { parts, removed, reordered } = partsSince(place, earlier, lists);
    if (reordered) add("reordered", place, true);
    for (const [part, source] of parts) visit(part, source);
    for (const gone of changed ? removed : []) add("removed", gone, true);
  }

  visit(topOf(step), step.before && topOf(step.before));
  return rows.sort((a, b) => urgency(a) - urgency(b));
}

/** @type {(place: Place, finely: boolean) => boolean} */
function isOneRow({ values: [ours, theirs], verdict, path }, finely) {
  const filled = [ours, theirs].some((value) => hasParts(value) && Object.keys(value).length);
  if (!filled) return true;
  if (ours === undefined || theirs === undefined) return !finely;
  if (!ofOneKind(ours, theirs) || (verdict?.differs && !verdict.parts)) return true;
  return path !== "" && !finely && same(ours, theirs) && isShort(ours);
}

/** @param {Json} value */
function isShort(value) {
  const parts = Object.values(value);
  if (Array.isArray(value) && !parts.some(hasParts)) return spelled(value) === clipped(spelled(value));
  return parts.length < ONE_LINE / 2 && spelled(value).length <= ONE_LINE;
}

/**
 * Each part of a place with its own place one step earlier, the earlier parts that are gone, and whether items
 * with ids have changed their order.
 * @param {Place} place
 * @param {Place | undefined} earlier
 * @param {Lists} lists
 */
function partsSince(place, earlier, lists) {
  const { field } = described(place.address, lists);
  const olds = earlier ? partsOf(earlier, lists) : [];
  let reordered = false;
  const bySide = place.values.map((after, side) => {
    const before = earlier?.values[side];
    const known = new Map(olds.map((old) => [old.link[side], old]));
    if (!Array.isArray(before) || !Array.isArray(after)) return ofOneKind(before, after) ? known : undefined;
    const sources = sourcesOf(before, after, field);
    const kept = sources.filter((source) => source !== undefined);
    reordered ||= !!idsOf(after, field) && kept.some((source, at) => source < (kept[at - 1] ?? 0));
    return new Map(sources.map((source, index) => [String(index), known.get(String(source))]));
  });
  const parts = partsOf(place, lists).map((part) => {
    const [ours, theirs] = part.link.map((key, side) => (key === null ? undefined : bySide[side]?.get(key)));
    return /** @type {const} */ ([part, ours ?? theirs]);
  });
  const staying = new Set(parts.map(([, source]) => source));
  return { parts, removed: olds.filter((old) => !staying.has(old)), reordered };
}

/**
 * The order of the rows. Of those that differ, an item that one side lacks and a field outside any list are
 * first, since a long list would crowd them out.
 * @param {Row} row
 */
function urgency({ kind, place: { path, values } }) {
  if (kind === "differs") return values.includes(undefined) || !/\/\d+(\/|$)/.test(path) ? 0 : 1;
  return { moved: 1, removed: 2, reordered: 2, allowed: 3, equal: 4 }[kind];
}
