// One place in the two states of a step, and how to find it again at another step.
//
// A place's path is a JSON Pointer, whose indices shift as items come and go. Its address is the same, except
// that an item with an id is named by it, as in `/units/id=114/hp`, and that `+3` is the item at index 3 of
// the actual list.

import { exposed, hasParts, keysOf, partOf, pointerTo, same } from "./values.js";

/** @import { Json } from "./values.js" */
/** @import { Link, Lists, Step, Verdict } from "./timeline.js" */

/**
 * @typedef {{ values: Json[], verdict: Verdict | undefined }} Pair The two sides' values, and their verdict.
 * @typedef {Pair & { path: string, address: string, link: Link }} Place
 */

/**
 * The place that is the whole state.
 * @type {(step: Step) => Place}
 */
export const topOf = ({ values, verdict }) => ({ values, verdict, path: "", address: "", link: ["", ""] });

/**
 * Read an address: the innermost item that it names by id, the path from there, and the id field of the
 * list that it leads to, if it does.
 * @type {(address: string, lists: Lists) => { item: string, inside: string, field: string | undefined }}
 */
export function described(address, lists) {
  let [pattern, item, inside] = ["", "", ""];
  for (const key of keysOf(address)) {
    const [field, noun] = partOf(lists, pattern) ?? [];
    const byId = field !== undefined && key.startsWith(`${field}=`);
    pattern = pointerTo(pattern, byId || /^\+?\d+$/.test(key) ? "*" : key);
    [item, inside] = byId ? [`${noun} ${key.slice(field.length + 1)}`, ""] : [item, pointerTo(inside, key)];
  }
  return { item, inside, field: partOf(lists, pattern)?.[0] };
}

/**
 * A place in words, such as "hp of unit 114", if it lies in an item with an id.
 * @type {(address: string, lists: Lists) => string}
 */
export function nameOf(address, lists) {
  const { item, inside } = described(address, lists);
  return exposed(item && inside ? `${inside.slice(1)} of ${item}` : item);
}

/** @type {(item: Json, field: string) => string} */
const idKey = (item, field) => `${field}=${JSON.stringify(partOf(item, field))}`;

/**
 * The key in an address of each item of a list, if all the items have an id and no two the same.
 * @type {(list: Json, field: string | undefined) => string[] | undefined}
 */
export function idsOf(list, field) {
  if (field === undefined || !Array.isArray(list)) return undefined;
  if (list.some((item) => partOf(item, field) === undefined)) return undefined;
  const ids = list.map((item) => idKey(item, field));
  return new Set(ids).size === ids.length ? ids : undefined;
}

/** @type {(pair: Pair, key: string) => Link} */
const inPlace = ({ values: [ours, theirs] }, key) => [
  partOf(ours, key) === undefined ? null : key,
  partOf(theirs, key) === undefined ? null : key,
];

/** @type {(pair: Pair, link: Link) => string} */
const keyOf = ({ values }, [ours, theirs]) => ours ?? `${Array.isArray(values[1]) ? "+" : ""}${theirs}`;

/** @type {(pair: Pair, link: Link) => Pair} */
function pairWithin(pair, link) {
  const values = link.map((key, side) => partOf(pair.values[side], key));
  const { differs, parts } = pair.verdict ?? {};
  // The harness does not look into a value that one side lacks, so all that is in it differs too.
  if (differs && !parts) return { values, verdict: same(values[0], values[1]) ? undefined : { differs } };
  return { values, verdict: partOf(parts, keyOf(pair, link)) };
}

/**
 * The fields or items at a place, lined up as the harness compared them.
 * @type {(place: Place, lists: Lists) => Place[]}
 */
export function partsOf(place, lists) {
  const keys = new Set(place.values.flatMap((value) => (hasParts(value) ? Object.keys(value) : [])));
  const field = place.values.some(Array.isArray) ? described(place.address, lists).field : undefined;
  const ids = place.values.map((value) => idsOf(value, field));
  return (place.verdict?.links ?? [...keys].map((key) => inPlace(place, key))).map((link) => {
    const side = link[0] === null ? 1 : 0;
    return {
      ...pairWithin(place, link),
      path: pointerTo(place.path, link[side] ?? ""),
      address: pointerTo(place.address, ids[side]?.[Number(link[side])] ?? keyOf(place, link)),
      link,
    };
  });
}

/**
 * The address of the place that has this path at a step. What is already an address stays as it is.
 * @type {(step: Step, path: string, lists: Lists) => string}
 */
export function addressOf(step, path, lists) {
  let [place, keys] = [topOf(step), keysOf(path)];
  for (const key of keys) {
    const part = partsOf(place, lists).find(({ link }) => link[0] === key);
    if (!part) break;
    [place, keys] = [part, keys.slice(1)];
  }
  return keys.reduce(pointerTo, place.address);
}

/**
 * A function that gives what a step has at an address. It looks at nothing else, so that it is quick.
 * @type {(address: string, lists: Lists) => (step: Step) => Pair}
 */
export function finder(address, lists) {
  const keys = keysOf(address);
  const fields = keys.map((_, at) => described(keys.slice(0, at).reduce(pointerTo, ""), lists).field);
  /** @type {(pair: Pair, key: string, at: number) => Pair} */
  const descend = (pair, key, at) => pairWithin(pair, linkAt(pair, key, fields[at]));
  return (step) => keys.reduce(descend, step);
}

/** @type {(pair: Pair, key: string, field: string | undefined) => Link} */
function linkAt(pair, key, field) {
  if (!pair.values.some(Array.isArray)) return inPlace(pair, key);
  /** @type {(side: number) => Link | undefined} */
  const through = (side) => {
    const list = Array.isArray(pair.values[side]) ? pair.values[side] : [];
    const byId = field !== undefined && key.startsWith(`${field}=`);
    const index = String(byId ? list.findIndex((item) => idKey(item, field) === key) : Number(key));
    if (partOf(list, index) === undefined) return undefined;
    return pair.verdict?.links?.find((link) => link[side] === index) ?? inPlace(pair, index);
  };
  if (key.startsWith("+")) return through(1) ?? [null, null];
  const link = through(0) ?? through(1);
  // Past the end of the expected list, an index of the actual one may hold the partner of another item.
  return link && (link[0] === null || link[0] === key || key.includes("=")) ? link : [null, null];
}
